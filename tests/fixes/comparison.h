/// Runs a fix as a user would, and compares its MIR with that of a real `llc`.
#pragma once

#include "harness/files.h"
#include "harness/programs.h"
#include "trace/trace.h"

#include <gtest/gtest.h>

namespace mirscope::test {

using Flags = std::vector<std::string>;
/// The lines of each function's body, without indentation or blank lines.
using Bodies = std::map<std::string, std::vector<std::string>>;

Bodies bodiesOf(std::string_view mir);
std::string textOf(const std::filesystem::path &file);

/// A file of `tests/fixes/inputs`.
std::filesystem::path fixInput(const std::string &fix, const std::string &name);
/// The `.mir` and `.ll` files there.
std::vector<std::filesystem::path> fixInputs(const std::string &fix);

/// `-mtriple=amdgcn -mcpu=CPU`, and then the rest.
Flags onCpu(const std::string &cpu, const Flags &rest = {});

struct FixResult : ProgramResult {
  /// What `--emit` wrote.
  std::string emitted;

  Bodies bodies() const { return bodiesOf(emitted); }
  bool says(std::string_view words) const;
};

/// An empty `input` is the bundled sample. `options` are mirscope's own.
FixResult runFix(const std::string &fix, const std::string &mode,
                 const std::filesystem::path &input, const Flags &flags = {},
                 const Flags &options = {});

/// Has a run for each mode, `mode` first.
Trace traceOfFix(const std::string &fix, const std::string &mode,
                 const std::filesystem::path &input, const Flags &flags = {});

ProgramResult runStock(const std::filesystem::path &input, Flags flags, unsigned release = 22);

/// Names the first line that differs.
::testing::AssertionResult sameBodies(const Bodies &actual, const Bodies &expected);

/// Both are given the same flags.
::testing::AssertionResult equalsStock(const std::string &fix, const std::string &mode,
                                       const std::filesystem::path &input, const Flags &flags,
                                       unsigned release = 22);

/// The opcode of each instruction of a body.
std::vector<std::string> opcodesOf(const std::vector<std::string> &body);

} // namespace mirscope::test
