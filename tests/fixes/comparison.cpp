#include "comparison.h"

#include "mir/syntax.h"
#include "support/text.h"
#include "trace/format/trace_file.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace mirscope::test {

namespace {

/// LLVM prints metadata that has no number by its address, which differs from run to run.
std::string withoutAddresses(std::string_view line) {
  std::string text(line);
  for (auto at = text.find("<0x"); at != std::string::npos; at = text.find("<0x", at))
    text.erase(at, text.find('>', at) - at);
  return text;
}

} // namespace

Bodies bodiesOf(std::string_view mir) {
  Bodies bodies;
  std::string name;
  bool inBody = false;
  for (std::string_view line : split(mir, '\n')) {
    if (trim(line).empty())
      continue;
    if (!line.starts_with(' '))
      inBody = line.starts_with("body:");
    else if (inBody)
      bodies[name].push_back(withoutAddresses(trim(line)));
    if (consume(line, "name:"))
      name = trim(line);
  }
  return bodies;
}

std::string textOf(const std::filesystem::path &file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::filesystem::path fixInput(const std::string &fix, const std::string &name) {
  return sourceFile("tests/fixes/inputs") / fix / name;
}

std::vector<std::filesystem::path> fixInputs(const std::string &fix) {
  std::vector<std::filesystem::path> inputs;
  for (const auto &entry : std::filesystem::directory_iterator(fixInput(fix, "")))
    if (entry.path().extension() != ".out")
      inputs.push_back(entry.path());
  std::ranges::sort(inputs);
  return inputs;
}

Flags onCpu(const std::string &cpu, const Flags &rest) {
  Flags flags{"-mtriple=amdgcn", "-mcpu=" + cpu};
  flags.insert(flags.end(), rest.begin(), rest.end());
  return flags;
}

bool FixResult::says(std::string_view words) const {
  return contains(out, words) || contains(err, words);
}

namespace {

Flags fixCommand(const std::string &fix, const std::string &mode,
                 const std::filesystem::path &input, const Flags &options, const Flags &flags) {
  Flags command{"fix", fix};
  if (!input.empty())
    command.push_back(input);
  command.insert(command.end(), {"--mode", mode});
  command.insert(command.end(), options.begin(), options.end());
  command.emplace_back("--");
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

} // namespace

FixResult runFix(const std::string &fix, const std::string &mode,
                 const std::filesystem::path &input, const Flags &flags, const Flags &options) {
  const Scratch scratch;
  Flags own = options;
  own.insert(own.end(), {"--emit", scratch / "out"});
  FixResult result{runMirscope(fixCommand(fix, mode, input, own, flags)), ""};
  result.emitted = textOf(scratch / "out");
  return result;
}

Trace traceOfFix(const std::string &fix, const std::string &mode,
                 const std::filesystem::path &input, const Flags &flags) {
  const Scratch scratch;
  const std::filesystem::path trace = scratch / "fix.mirtrace";
  const ProgramResult result = runMirscope(fixCommand(fix, mode, input, {"-o", trace}, flags));
  EXPECT_EQ(result.status, 0) << result.err;
  return readTrace(trace);
}

ProgramResult runStock(const std::filesystem::path &input, Flags flags, unsigned release) {
  flags.insert(flags.end(), {input, "-o", "-"});
  return runLlc(flags, "", release);
}

::testing::AssertionResult sameBodies(const Bodies &actual, const Bodies &expected) {
  if (expected.empty() || actual.size() != expected.size())
    return ::testing::AssertionFailure()
           << actual.size() << " functions, where " << expected.size() << " were expected";
  std::size_t differing = 0;
  std::string first;
  for (const auto &[name, wanted] : expected) {
    const auto &got = actual.at(name);
    const auto [ours, theirs] = std::ranges::mismatch(got, wanted);
    if ((ours == got.end() && theirs == wanted.end()) || differing++ > 0)
      continue;
    first = name + ", line " + std::to_string(ours - got.begin() + 1) +
            "\n  got:      " + (ours == got.end() ? "the end" : *ours) +
            "\n  expected: " + (theirs == wanted.end() ? "the end" : *theirs);
  }
  if (differing == 0)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << differing << " of " << expected.size() << " functions differ, first " << first;
}

::testing::AssertionResult equalsStock(const std::string &fix, const std::string &mode,
                                       const std::filesystem::path &input, const Flags &flags,
                                       unsigned release) {
  const ProgramResult stock = runStock(input, flags, release);
  if (stock.status != 0)
    return ::testing::AssertionFailure()
           << "llc failed on " << input << ": " << stock.err.substr(0, 2000);
  const FixResult ours = runFix(fix, mode, input, flags);
  if (ours.status != 0)
    return ::testing::AssertionFailure()
           << fix << " failed on " << input << ": " << ours.err.substr(0, 2000);
  return sameBodies(ours.bodies(), bodiesOf(stock.out)) << "\n  in " << input;
}

std::vector<std::string> opcodesOf(const std::vector<std::string> &body) {
  std::vector<std::string> opcodes;
  for (const std::string &line : body)
    if (!line.starts_with("bb.") && !line.starts_with("successors:") &&
        !line.starts_with("liveins:"))
      opcodes.emplace_back(parseInstruction(line).opcode);
  return opcodes;
}

} // namespace mirscope::test
