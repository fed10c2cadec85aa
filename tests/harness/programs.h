/// Runs the product and its oracles as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mirscope::test {

struct ProgramResult {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// Looks the program up on PATH and runs it without a shell. Throws where it cannot be started.
ProgramResult runProgram(const std::vector<std::string> &command, const std::string &input = "");

/// Runs the `mirscope` of this build.
ProgramResult runMirscope(std::vector<std::string> arguments, const std::string &input = "");

/// Runs a bash script in `folder`, where `mirscope` is that of this build.
ProgramResult runScript(const std::filesystem::path &folder, const std::string &script);

/// Runs `llc-22`, or the `llc` of another release.
ProgramResult runLlc(std::vector<std::string> arguments, const std::string &input = "",
                     unsigned release = 22);

/// Whether `llc-22 -run-pass` takes this name.
bool llcKnowsPass(const std::string &name);

} // namespace mirscope::test
