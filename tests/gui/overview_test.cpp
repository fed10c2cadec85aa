#include "driver.h"
#include "harness/programs.h"
#include "support/files.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

std::filesystem::path manyFunctions(const Scratch &scratch) {
  std::string code = readFile(sample("scc_frame_index.real.ll"));
  for (const char *name : {"_Z5alphai", "_Z4betai", "_Z5gammai"})
    code += std::string("define i32 @") + name + "(i32 %a) {\n  ret i32 %a\n}\n";
  return scratch.write("k.ll", code + R"(define void @wide() {
  call void asm sideeffect "", "~{v70}"()
  ret void
}
)");
}

TEST(ReviewAPatch, AClickOnANewFindingOpensBothSidesAtItsPass) {
  RealWindow window({sourceFile("tests/fixes/inputs/agpr-copy"), "--llc-a", "llc-22", "--llc-b",
                     "llc-16", "--", "-mtriple=amdgcn", "-mcpu=gfx908", "-run-pass=postrapseudos"});
  EXPECT_TRUE(window.shows("of which 2 differ. Findings: 2 new")) << window.screen();
  EXPECT_FALSE(window.shows("exact_writes"));
  window.click("Only those that differ");
  EXPECT_TRUE(window.shows("exact_writes")) << window.screen();
  window.click("wrong_lane");
  EXPECT_EQ(window.state("overview"), "");
  EXPECT_EQ(window.state("function"), "wrong_lane");
  EXPECT_EQ(window.state("pass"), "postrapseudos");
  EXPECT_EQ(window.state("run"), "run 2");
  EXPECT_EQ(window.state("beside"), "run 1");
  EXPECT_TRUE(window.shows("The copy to a21 supplies the wrong value")) << window.screen();
  window.press("F");
  const Scratch scratch;
  window.click("Comparison as Markdown…");
  window.type((scratch / "review.md").string());
  window.press("Enter");
  EXPECT_THAT(readFile(scratch / "review.md"), testing::HasSubstr("new in B: wrong"));
  window.click("wide_tuple");
  EXPECT_EQ(window.state("function"), "wide_tuple");
}

TEST(ReviewAPatch, AClickOnAFigureOpensThePassFromWhichItDiffers) {
  RealWindow window({sample("sink_pressure.real.ll"), "--flags-a=-disable-machine-sink"});
  window.click("58 → 62");
  EXPECT_EQ(window.state("pass"), "machine-sink");
  window.click("overview");
  window.click("0 → 164");
  EXPECT_EQ(window.state("pass"), "greedy,2");
}

TEST(Overview, AFileOfManyFunctionsOpensOnATableThatSortsFiltersAndLeadsToAFinding) {
  const Scratch scratch;
  HeadlessWindow window(Request{.input = manyFunctions(scratch)});
  ASSERT_EQ(window.state("overview"), "yes");
  EXPECT_LT(window.find("alpha(int)").y, window.find("wide").y);
  window.click("VGPRs");
  EXPECT_LT(window.find("wide").y, window.find("alpha(int)").y);
  EXPECT_NEAR(window.find("71").y, window.find("wide").y, 2);
  window.click("overview:filter");
  window.type("PICK");
  EXPECT_FALSE(window.shows("alpha(int)"));
  EXPECT_TRUE(window.shows("WRONG")) << window.screen();
  window.click("pick_buffer");
  EXPECT_EQ(window.state("overview"), "");
  EXPECT_EQ(window.state("pass"), "prologepilog");
}

TEST(Overview, IsLeftByAStepAndSkippedWhereAFunctionIsNamed) {
  const Scratch scratch;
  {
    HeadlessWindow window(Request{.input = manyFunctions(scratch)});
    window.press("Shift+F10");
    EXPECT_EQ(window.state("overview"), "");
  }
  const HeadlessWindow window(Request{.input = manyFunctions(scratch), .function = "_Z4betai"});
  EXPECT_TRUE(window.shows("beta(int)")) << window.screen();
  EXPECT_EQ(window.state("overview"), "");
}

TEST(Overview, OfAFolderOpensAFunctionAtItsBiggestJump) {
  const Scratch scratch;
  manyFunctions(scratch);
  scratch.write("sink.ll", readFile(sample("sink_pressure.real.ll")));
  RealWindow window({scratch.path()});
  EXPECT_TRUE(window.shows("6 functions in 2 compiles.")) << window.screen();
  window.click("fold");
  EXPECT_EQ(window.state("pass"), "machine-sink");
}

TEST(FindingsPanel, ReducesAFindingToATest) {
  const Scratch scratch;
  HeadlessWindow window(
      Request{.input = sourceFile("tests/cases/spill_above_restore.before.mir"),
              .flags = {{"-mtriple=amdgcn", "-mcpu=gfx90a", "-run-pass=greedy"}}});
  window.press("F5");
  window.click("Reduce to a test…");
  window.type((scratch / "small.mir").string());
  window.press("Enter");
  EXPECT_THAT(window.state("status"), testing::HasSubstr("still shows it"))
      << window.state("error");
  EXPECT_EQ(runMirscope({"check", scratch / "small.mir"}).status, 1);
}

} // namespace
} // namespace mirscope::test
