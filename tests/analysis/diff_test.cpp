#include "analysis/recorded.h"
#include "analysis/tokens.h"
#include "harness/files.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

TEST(Diff, SunkInstructionsCountAsMovedAndNothingElseDoes) {
  Recorded recorded({.input = sample("sink_pressure.real.ll")});
  const PassView &view = recorded.after("machine-sink");
  std::size_t movedFmas = 0;
  for (const DiffLine &line : view.diff().lines) {
    if (line.change != Change::MovedHere)
      continue;
    const Instr &instr = *view.after().instr(*line.after);
    EXPECT_NE(view.before().blockOf(view.before().rowOf(instr.id()).value()),
              view.after().blockOf(*line.after));
    movedFmas += instr.opcode().starts_with("V_FMA") ? 1 : 0;
  }
  EXPECT_EQ(movedFmas, 96U);
}

TEST(Diff, OnlyTheOperandThatChangedIsMarked) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    S_NOP 0, implicit-def %0:vgpr_32
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    %2:vgpr_32 = V_SUB_U32_e64 %0, %1, 0, implicit $exec
    S_ENDPGM 0, implicit %2)",
                                     "gfx908", "si-fold-operands");
  const PassView &view = recorded.after();
  EXPECT_EQ(view.diff().counts.summary(), "-1 ~1");
  EXPECT_THAT(changedOperands(*view.after().instr(rowWith(view.after(), "V_SUB")),
                              *view.before().instr(rowWith(view.before(), "V_SUB"))),
              testing::ElementsAre(false, false, true, false, false));
}

TEST(Steps, EachStepChangesOneInstructionAndTheLastEndsAtTheResult) {
  Recorded recorded({.input = sample("sink_pressure.real.ll")});
  const PassView &view = recorded.after("machine-sink");
  const PassSteps &steps = view.steps();
  ASSERT_GT(steps.size(), 30U);
  EXPECT_EQ(steps.snapshotAfter({}), view.before().snapshotRef());
  for (std::size_t i = 1; i <= steps.size(); ++i) {
    const Step step = steps.step(idAt<StepCount>(i));
    const DiffCounts counts = countChanges(steps.snapshotAfter(idAt<StepCount>(i - 1)),
                                           steps.snapshotAfter(idAt<StepCount>(i)));
    EXPECT_LE(counts.inserted + counts.removed + counts.moved, step.orderKnown ? 1U : 0U)
        << step.sentence;
  }
  EXPECT_EQ(steps.snapshotAfter(idAt<StepCount>(steps.size())), view.pass().mir);
}

TEST(Tokens, CompactTextDropsOnlyWhatEveryInstanceHas) {
  const std::string exact = "$agpr0 = V_ACCVGPR_WRITE_B32_e64 killed $vgpr0, implicit $exec, "
                            "implicit-def $agpr0_agpr1";
  Recorded recorded = Recorded::body("bb.0:\nliveins: $vgpr0\n" + exact + "\nS_ENDPGM 0");
  const Listing &listing = recorded.after().after();
  EXPECT_EQ(rowText(listing, Row{1}, TextStyle::Exact), exact);
  EXPECT_EQ(rowText(listing, Row{1}, TextStyle::Compact),
            "a0 = V_ACCVGPR_WRITE_B32_e64 v0, implicit-def a[0:1]");
}

TEST(Listing, LoopDepthCountsTheLoopsAroundABlock) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
  bb.1:
  bb.2:
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
  bb.3:
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
  bb.4:
    S_ENDPGM 0)");
  std::vector<unsigned> depths;
  for (const ListedBlock &block : recorded.after().after().blocks())
    depths.push_back(block.loopDepth);
  EXPECT_THAT(depths, testing::ElementsAre(0, 1, 2, 1, 0));
}

} // namespace
} // namespace mirscope::test
