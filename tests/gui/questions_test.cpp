#include "driver.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

void searchFor(Driver &window, const std::string &text) {
  window.press("Ctrl+F");
  window.type(text);
  window.press("Enter");
  window.press("Escape");
}

TEST(WhyDoesItSpill, TheChartMarksMachineSinkAndThePeakIsTheLoads) {
  RealWindow window({sample("sink_pressure.real.ll")});
  EXPECT_TRUE(window.shows("It spills 40 dwords: the allocator met 97 VGPRs")) << window.screen();
  window.click("chart:jump");
  EXPECT_EQ(window.state("pass"), "machine-sink");
  window.press("F4");
  EXPECT_EQ(window.state("panel"), "peak");
  EXPECT_THAT(window.state("instruction"), HasSubstr("DS_READ"));
  EXPECT_TRUE(window.shows("97 VGPRs are live, 33 over the limit of 64")) << window.screen();
  EXPECT_TRUE(window.shows("96 dwords from 24 DS_READ")) << window.screen();
  window.click("96 dwords from 24 DS_READ");
  EXPECT_TRUE(window.shows("96 dwords lengthened by")) << window.screen();
}

TEST(WhyDoesItSpill, AfterAllocationF4GoesBackToWhatTheAllocatorMet) {
  RealWindow window({sample("sink_pressure.real.ll")});
  window.press("F4");
  EXPECT_TRUE(
      window.shows("97 VGPRs are live, 33 over the limit of 64, set by amdgpu-waves-per-eu"))
      << window.screen();
  EXPECT_TRUE(window.shows("as the allocator met it")) << window.screen();
}

TEST(WhatLimitsOccupancy, TheSizeOfDynamicLdsIsTypedIntoThePeakTab) {
  RealWindow window({fault("dynamic_lds.ll")});
  window.press("F4");
  EXPECT_TRUE(window.shows("at most 3 waves of 8")) << window.screen();
  window.click("peak:lds");
  window.type("32768");
  EXPECT_TRUE(window.shows("runs 2 waves of 8, limited by LDS")) << window.screen();
}

TEST(WhatDidThisStepDo, AHalfDoneEditIsSaidInPlaceOfTheColumns) {
  const Scratch scratch;
  const auto input = scratch.write(
      "k.mir", R"(# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=phi-node-elimination %s
---
name: k
tracksRegLiveness: true
body: |
  bb.0:
    %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
  bb.1:
    %1:vgpr_32 = PHI %0, %bb.0
    S_ENDPGM 0, implicit %1
...
)");
  RealWindow window({input});
  EXPECT_FALSE(window.shows("half done"));
  window.press("F11");
  EXPECT_TRUE(window.shows("half done")) << window.screen();
}

TEST(DebugInstructions, AreShownWithTheirVariableOnRequest) {
  RealWindow window({fault("debug_values.ll")});
  EXPECT_FALSE(window.shows("DBG_VALUE"));
  window.press("Shift+E");
  EXPECT_TRUE(window.shows("doubled")) << window.screen();
}

TEST(WhoPutThisHere, TheHistoryOfAMoveInTheLoopReachesTheThirdGreedy) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.press("A");
  searchFor(window, "v_accvgpr_read");
  EXPECT_THAT(window.state("instruction"), HasSubstr("V_ACCVGPR_"));
  window.press("H");
  EXPECT_TRUE(window.shows("Born in greedy,2 (SplitEditor::")) << window.screen();
  window.click("history:greedy,2");
  EXPECT_EQ(window.state("pass"), "greedy,2");
  EXPECT_THAT(window.state("instruction"), HasSubstr("COPY"));
  window.click("history:assembly");
  EXPECT_TRUE(window.shows("The MIR that each line was printed for")) << window.screen();
  EXPECT_THAT(window.state("instruction"), HasSubstr("V_ACCVGPR_"));
}

TEST(WhatDidTheAllocatorDecide, ThreeClicksGoFromAMoveInTheLoopToItsSplit) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.click("a224");
  window.click("History");
  window.click("history:cause");
  EXPECT_EQ(window.state("pass"), "greedy,2");
  EXPECT_THAT(window.state("instruction"), HasSubstr("= COPY"));
  EXPECT_TRUE(window.shows("finds no free register, and is split")) << window.screen();
  EXPECT_TRUE(window.shows("step " + window.state("step") + " of")) << window.screen();
}

TEST(WhatDidTheAllocatorDecide, ThreeClicksGoFromASpillToItsDecision) {
  RealWindow window({sample("sink_pressure.real.ll")});
  window.command("greedy,2");
  window.click("SI_SPILL_V128_SAVE");
  window.click("History");
  window.click("history:cause");
  EXPECT_EQ(window.state("pass"), "greedy,2");
  EXPECT_THAT(window.state("instruction"), HasSubstr("SI_SPILL_"));
  EXPECT_TRUE(window.shows("and is spilled to slot")) << window.screen();
  window.click("story:1");
  EXPECT_TRUE(window.shows("Amber on the map")) << window.screen();
}

TEST(WhatDidTheSchedulerDecide, ARegionHasItsPressureAndAnInstructionItsPickAndDependences) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.command("machine-scheduler");
  EXPECT_TRUE(window.shows("bb.0, initial: kept")) << window.screen();
  window.click("bb.0, initial: kept");
  EXPECT_TRUE(window.shows("SGPR 10 → 11")) << window.screen();
  searchFor(window, "S_CMP_LT_I32");
  window.click("Instruction");
  EXPECT_TRUE(window.shows("PICKS")) << window.screen();
  EXPECT_TRUE(window.shows("Comes after")) << window.screen();
}

TEST(WhatDoesALoopSpend, TheTableCountsTheMovesBetweenBanks) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.press("L");
  // The assembly has 16 reads and 16 writes of AGPRs in its loop.
  const gui::Spot heading = window.find("CROSS-BANK");
  EXPECT_TRUE(std::ranges::any_of(window.report().texts, [&](const auto &text) {
    return text.text == "32" && std::abs(text.edges.front() - heading.x) < 60 &&
           text.top > heading.y;
  })) << window.screen();
}

TEST(WhyIsThisWaitHere, ANopNamesItsMfmaAndLeadsToItsConsumer) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.click("postmisched");
  EXPECT_FALSE(window.shows("WAITS")) << window.screen();
  window.click("post-RA-hazard-rec");
  searchFor(window, "S_NOP 9");
  EXPECT_TRUE(window.shows("WAITS")) << window.screen();
  EXPECT_TRUE(window.shows("the result of an XDL")) << window.screen();
  window.click("Instruction");
  EXPECT_TRUE(window.shows("V_ACCVGPR_WRITE_B32 reads v240 after V_MFMA")) << window.screen();
  const gui::Spot neededBy = window.find("Needed by");
  window.clickAt({neededBy.x + 200, neededBy.y});
  EXPECT_THAT(window.state("instruction"), HasSubstr("$agpr224 = V_ACCVGPR_WRITE_B32"));
}

TEST(WhereDoTheRunsPart, AFlagTypedInTheWindowNamesCodeGenPrepare) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.click("Compare");
  window.click("compare:flags");
  window.type("-amdgpu-codegenprepare-break-large-phis=0");
  window.press("Enter");
  EXPECT_TRUE(window.shows("They part at amdgpu-codegenprepare.")) << window.screen();
  EXPECT_EQ(window.state("pass"), "amdgpu-codegenprepare");
  EXPECT_TRUE(window.shows("The IR differs")) << window.screen();
  EXPECT_TRUE(window.shows("phi <16 x float>")) << window.screen();
}

TEST(GraphPanel, PansZoomsAndSharesTheSelection) {
  HeadlessWindow window(Request{.input = sample("mfma_split.real.ll")});
  window.press("G");
  EXPECT_TRUE(window.shows("loop header, depth 1")) << window.screen();
  const gui::Spot start = window.find("graph:bb.2");
  window.drag(start, {start.x + 90, start.y - 30});
  EXPECT_NEAR(window.find("graph:bb.2").x, start.x + 90, 2);
  EXPECT_EQ(window.state("instruction"), "");
  const auto gap = [&] { return window.find("graph:bb.2").y - window.find("graph:bb.1").y; };
  const float before = gap();
  window.scroll(2);
  EXPECT_LT(gap(), 0.8F * before);
  window.click("graph:bb.2");
  EXPECT_NE(window.state("instruction"), "");
}

TEST(IrView, ShowsTheDiffWithCountsAndTheLineBehindAnInstruction) {
  HeadlessWindow window(Request{.input = sample("sink_pressure.real.ll")});
  window.press("A");
  searchFor(window, "s_load_dword");
  window.press("H");
  EXPECT_TRUE(window.shows("added by amdgpu-lower-kernel-arguments")) << window.screen();
  window.click("history:IR");
  EXPECT_TRUE(window.shows("94 instructions (+4), 0 PHIs")) << window.screen();
  EXPECT_TRUE(window.shows(".kernarg.offset")) << window.screen();
}

TEST(ChainsPanel, AClickOnACostSelectsAMoveInTheLoop) {
  HeadlessWindow window(Request{.input = sample("mfma_split.real.ll")});
  window.click("Chains");
  EXPECT_TRUE(window.shows("round trip")) << window.screen();
  window.click("chain:2");
  EXPECT_THAT(window.state("instruction"), HasSubstr("V_ACCVGPR_"));
}

TEST(ComparePanel, SetsAnyEarlierPassAgainstTheCurrentOne) {
  HeadlessWindow window(Request{.input = sample("sink_pressure.real.ll")});
  window.click("Compare");
  window.click("the pass before it");
  window.click("si-fix-sgpr-copies");
  EXPECT_EQ(window.state("baseline"), "si-fix-sgpr-copies");
}

} // namespace
} // namespace mirscope::test
