#include "harness/programs.h"
#include "subjects.h"
#include "support/error.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Does what lit does with the one RUN line, with the real `llc` and `FileCheck`.
ProgramResult runLitTest(const std::string &test) {
  const Scratch scratch;
  const std::string file = scratch.write("test", test);
  const std::size_t start = test.find("RUN: ") + std::string_view("RUN: ").size();
  std::string command = "set -o pipefail;";
  const std::string line = test.substr(start, test.find('\n') - start);
  for (const std::string_view word : split(line, ' '))
    command.append(" ")
        .append(word == "%s" ? file : word)
        .append(word == "llc" || word == "FileCheck" ? "-22" : "");
  return runProgram({"bash", "-c", command});
}

exports::Exported passingTest(const Trace &trace, const exports::Scope &scope) {
  exports::Exported test = exported(trace, "lit", scope);
  const ProgramResult result = runLitTest(test.bytes);
  EXPECT_EQ(result.status, 0) << scope.pass.value_or("") << ": " << result.err.substr(0, 1500);
  return test;
}

TEST(Lit, TestOfEveryChangedMachinePassPassesUnderLlcAndFileCheck) {
  const FunctionTrace &function = miscompiledTrace().run().functions.front();
  unsigned tests = 0;
  for (std::size_t i = 1; i < function.passes.size(); ++i) {
    const PassRun &pass = *function.passes[i];
    if (pass.changed && pass.mir && pass.kind == PassKind::Machine) {
      passingTest(miscompiledTrace(), {.pass = function.label(idAt<PassIndex>(i))});
      ++tests;
    }
  }
  EXPECT_GT(tests, 10U);
}

TEST(Lit, TestFailsOnceTheResultIsAnother) {
  std::string test = passingTest(miscompiledTrace(), {.pass = "prologepilog"}).bytes;
  EXPECT_THAT(test, HasSubstr("-run-pass=prologepilog"));
  test.replace(test.find("prologepilog"), std::string_view("prologepilog").size(), "none");
  EXPECT_THAT(runLitTest(test).err, HasSubstr("CHECK-NEXT"));
}

TEST(Lit, TestOfTheRewriterStartsBeforeTheAllocatorAndSaysWhy) {
  const exports::Exported test = passingTest(miscompiledTrace(), {.pass = "virtregrewriter,0"});
  EXPECT_THAT(test.bytes, HasSubstr("-start-before=greedy -stop-after=virtregrewriter "));
  ASSERT_EQ(test.notes.size(), 1U);
  EXPECT_THAT(test.notes[0], HasSubstr("MIR cannot hold the assignments"));
  EXPECT_THAT(test.bytes, HasSubstr(test.notes[0]));
}

TEST(Lit, TestHoldsOneFunctionWhoseNameIsNoCommandOrPattern) {
  const std::string test =
      passingTest(hostileTrace(), {.function = hostileName, .pass = "postrapseudos"}).bytes;
  EXPECT_THAT(test, Not(HasSubstr("bystander")));
  EXPECT_LT(test.find("# END.\n"), test.find("RUN: false"));
}

TEST(Lit, TestOfAFixIsWrittenOnlyWhereLlcAgreesWithTheMode) {
  const Trace &trace = fixTrace("agpr-copy");
  EXPECT_THAT(passingTest(trace, {}).bytes, HasSubstr("-run-pass=postrapseudos"));
  EXPECT_THAT([&] { exported(trace, "lit", {.run = RunIndex{1}}); },
              testing::ThrowsMessage<UserError>(HasSubstr("--mode on")));
}

TEST(LitExport, TextOfTheInputBecomesNoDirective) {
  const std::string test = passingTest(load({.input = fault("asm_holds_run.ll")}), {}).bytes;
  EXPECT_THAT(test.substr(test.find('\n')), AllOf(HasSubstr("echo text"), Not(HasSubstr("RUN:"))));
}

TEST(LitExport, IsWrittenWhereOnlyKillFlagsDifferFromThePipeline) {
  const Trace trace = load({.input = fault("nested_if.ll")});
  EXPECT_THAT(passingTest(trace, {.pass = "si-lower-control-flow"}).notes,
              testing::ElementsAre(HasSubstr("kill")));
}

} // namespace
} // namespace mirscope::test
