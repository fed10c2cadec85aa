/// What the worker is given on its standard input, and its answers to questions.
#pragma once

#include "driver/queries.h"

namespace mirscope {

/// The worker's only argument.
namespace task {
inline constexpr std::string_view record = "record";
inline constexpr std::string_view describeTarget = "describe-target";
inline constexpr std::string_view disassemble = "disassemble";
} // namespace task

struct Job {
  /// The worker fills in the compiler.
  RunHeader header;
  /// The input as `llc` would have been told it, which its MIR output repeats.
  std::string path;
  std::optional<std::string> function;
  bool verify = true;
  bool printsEverything = false;
  /// Record the input and run no pass.
  bool viewOnly = false;
  /// Refuse input that the CPU cannot run, which `llc` would try.
  bool refuseSlips = false;
};

std::string pack(Job job);
std::string pack(const TargetQuestion &question);
std::string pack(const TargetAnswer &answer);

Job unpackJob(std::string_view bytes);
TargetQuestion unpackQuestion(std::string_view bytes);
TargetAnswer unpackAnswer(std::string_view bytes);

} // namespace mirscope
