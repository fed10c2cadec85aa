/// What the worker is given on its standard input, and its answers to questions.
#pragma once

#include "driver/ir_reference.h"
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
  std::set<std::string, std::less<>> needed;
  bool verify = true;
  bool printsEverything = false;
  bool outputOnly = false;
  /// Record the input and run no pass.
  bool viewOnly = false;
  /// Refuse input that the CPU cannot run, which `llc` would try.
  bool refuseSlips = false;
  /// Run only the IR passes, and send an `IrReference` for each function in place of a trace.
  enum class Evaluates : std::uint8_t { No, Yes, WithValues } evaluates = Evaluates::No;
};

std::string pack(Job job);
std::string pack(const TargetQuestion &question);
std::string pack(const TargetAnswer &answer);
std::string pack(const IrReference &reference);

Job unpackJob(std::string_view bytes);
TargetQuestion unpackQuestion(std::string_view bytes);
TargetAnswer unpackAnswer(std::string_view bytes);
IrReference unpackReference(std::string_view bytes);

} // namespace mirscope
