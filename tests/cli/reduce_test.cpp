#include "checked.h"
#include "harness/files.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string fillerCode(const std::string &name, unsigned count) {
  std::string code = fmt::format("  %{}0 = load i32, ptr addrspace(1) %g\n", name);
  for (unsigned i = 1; i < count; ++i)
    code += fmt::format("  %{0}{1} = {2} i32 %{0}{3}, {4}\n", name, i,
                        std::array{"mul", "xor", "add", "udiv"}.at(i % 4), i - 1, (2 * i) + 3);
  return code + fmt::format("  store volatile i32 %{}{}, ptr addrspace(1) %g\n", name, count - 1);
}

/// The sample among other instructions and functions, in over 500 lines.
std::string buriedSample() {
  std::string code = readFile(sample("scc_frame_index.real.ll"));
  code = replaceAll(code, "%other) {\n", "%other, ptr addrspace(1) %g) {\n" + fillerCode("x", 100));
  code = replaceAll(code, "  ret void\n", fillerCode("y", 100) + "  ret void\n");
  for (unsigned i = 0; i < 10; ++i)
    code += fmt::format("define void @other{}(ptr addrspace(1) %g) {{\n{}  ret void\n}}\n", i,
                        fillerCode("z", 28));
  return code;
}

void expectTheSccFinding(const std::filesystem::path &test) {
  const Checked checked = runCheck({test});
  ASSERT_EQ(checked.status, 1) << readFile(test);
  EXPECT_EQ(checked.first("pass"), "prologepilog");
  EXPECT_THAT(checked.first("message"), HasSubstr("overwrites $scc"));
  EXPECT_THAT(readFile(test), Not(ContainsRegex("undef|poison|null|unreachable|IMPLICIT_DEF")));
}

TEST(Reduce, ShrinksABuriedFindingToAFewDefinedLines) {
  const Scratch scratch;
  const auto input = scratch.write("k.ll", buriedSample());
  ASSERT_GT(split(readFile(input), '\n').size(), 500U);
  const ProgramResult result = runMirscope({"reduce", input, "-o", scratch / "small.ll"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_LT(split(readFile(scratch / "small.ll"), '\n').size(), 25U);
  expectTheSccFinding(scratch / "small.ll");
}

TEST(Reduce, TakesTheMirBeforeThePass) {
  const Scratch scratch;
  runMirscope({"reduce", sample("scc_frame_index.real.ll"), "--mir", "-o", scratch / "small.mir"});
  EXPECT_THAT(readFile(scratch / "small.mir"), HasSubstr("-run-pass=prologepilog"));
  expectTheSccFinding(scratch / "small.mir");
}

TEST(Reduce, KeepsTheBestSoFarAtTheTimeLimitOrAnInterruptAndLeavesNothingElse) {
  const Scratch scratch;
  scratch.write("k.ll", buriedSample());
  const ProgramResult result = runScript(scratch.path(), R"(mkdir tmp; export TMPDIR=$PWD/tmp
    mirscope reduce k.ll -o limited.ll --time-limit 0
    set -m; mirscope reduce k.ll -o interrupted.ll &
    while ! test -e interrupted.ll; do sleep 0.05; done; kill -INT %1; wait %1; echo $?; ls tmp)");
  EXPECT_EQ(result.out, "130\n");
  EXPECT_THAT(result.err, HasSubstr("cut short"));
  expectTheSccFinding(scratch / "limited.ll");
  expectTheSccFinding(scratch / "interrupted.ll");
}

TEST(Reduce, KeepsAFailureOfTheCompiler) {
  const Scratch scratch;
  const auto input = scratch.write(
      "k.ll",
      "define void @f(ptr addrspace(1) %g, <2 x i16> %a, ptr addrspace(1) %out) {\n" +
          fillerCode("x", 12) +
          "  %d = call i32 @llvm.amdgcn.udot2(<2 x i16> %a, <2 x i16> %a, i32 %x11, i1 false)\n"
          "  store i32 %d, ptr addrspace(1) %out\n  ret void\n}\n");
  const auto small = scratch / "small.ll";
  EXPECT_EQ(
      runMirscope({"reduce", input, "-o", small, "--", "-mtriple=amdgcn", "-mcpu=gfx900"}).status,
      0);
  EXPECT_THAT(readFile(small), Not(HasSubstr("udiv")));
  EXPECT_THAT(runLlc({"-mtriple=amdgcn", "-mcpu=gfx900", small, "-o", "-"}).err,
              HasSubstr("Cannot select"));
  EXPECT_EQ(runCheck({small}).status, 3);
}

TEST(Reduce, RefusesAnInputThatShowsNothingAndItsOwnInputAsOutput) {
  const Scratch scratch;
  const ProgramResult clean =
      runMirscope({"reduce", sample("sink_pressure.real.ll"), "-o", scratch / "small.ll"});
  EXPECT_EQ(clean.status, 2);
  EXPECT_THAT(clean.err, HasSubstr("no finding and no crash"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "small.ll"));
  const auto input = scratch.write("k.ll", buriedSample());
  EXPECT_EQ(runMirscope({"reduce", input, "-o", input}).status, 2);
  EXPECT_EQ(readFile(input), buriedSample());
}

} // namespace
} // namespace mirscope::test
