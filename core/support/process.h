/// Runs a program without a shell, and streams what it prints.
///
///   ProcessExit exit = runProcess({.program = "llc-16", .arguments = {"--version"},
///                                  .onOutput = [&](std::string_view bytes) { text += bytes; }});
///
/// The child never outlives the call, nor this process if that is killed. Linux only.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace mirscope {

struct Process {
  /// A bare name is looked up on PATH.
  std::filesystem::path program;
  std::vector<std::string> arguments;
  /// `NAME=value`, which count before those of this process.
  std::vector<std::string> environment;
  /// All of its standard input.
  std::string_view input;
  /// Given standard output and standard error in pieces of any size, on the calling thread. They
  /// are optional, and may throw.
  std::function<void(std::string_view bytes)> onOutput;
  std::function<void(std::string_view bytes)> onError;
  std::stop_token stop;
  /// How long it may go without printing. The worker's standard error does not count.
  std::optional<std::chrono::milliseconds> silenceLimit;
  /// The standard output of our own worker is a `Ring`, not a pipe.
  bool isWorker = false;
};

struct ProcessExit {
  enum class Kind : std::uint8_t { Exited, Signalled, Stopped, TimedOut };
  Kind kind = Kind::Exited;
  /// The exit status, or the signal.
  int code = 0;

  bool succeeded() const { return kind == Kind::Exited && code == 0; }
  /// `exited with status 1`, `crashed (Segmentation fault)`, `was stopped` or `timed out`.
  std::string describe() const;
};

/// Throws a `UserError` where the program cannot be started.
ProcessExit runProcess(const Process &process);

} // namespace mirscope
