#include "comparison.h"
#include "random_inputs.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

const std::string eliminated = "-run-pass=livevars,phi-node-elimination";
const std::string lowered = eliminated + ",si-lower-control-flow";

TEST(PhiCopies, OnEqualsLlvm22AndOffEqualsLlvm9OnEveryExample) {
  for (std::filesystem::path input : fixInputs("phi-copies")) {
    const std::string cpu = input.stem() == "mask-phi-wave32" ? "gfx1010" : "gfx900";
    EXPECT_TRUE(equalsStock("phi-copies", "on", input, onCpu(cpu, {eliminated})));
    EXPECT_TRUE(sameBodies(
        runFix("phi-copies", "on", input, {"-stop-after=si-lower-control-flow"}).bodies(),
        bodiesOf(runStock(input, onCpu(cpu, {lowered})).out)));
    const FixResult off = runFix("phi-copies", "off", input);
    EXPECT_EQ(off.says("Virtual register defs don't dominate all uses"),
              input.stem().string().starts_with("mask-phi"));
    EXPECT_TRUE(sameBodies(off.bodies(), bodiesOf(textOf(input.replace_extension("llvm9.out")))))
        << input;
  }
}

TEST(PhiCopies, ReviewPutsAPlainCopyAfterATerminator) {
  const FixResult review = runFix("phi-copies", "review", fixInput("phi-copies", "mask-phi.mir"));
  EXPECT_EQ(review.status, 0);
  EXPECT_TRUE(review.says("as a plain COPY"));
  EXPECT_THAT(review.out, testing::HasSubstr("The verifier rejects mask_phi"));
}

TEST(PhiCopies, TheThreeModesPlaceTheRestoreOfAMaskFromItsOwnBlockDifferently) {
  const Scratch scratch;
  const auto input = scratch.write("end.mir", R"(
name: end
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $sgpr0_sgpr1
    %0:sreg_64 = COPY $sgpr0_sgpr1
    S_NOP 0
    SI_END_CF %0, implicit-def $exec, implicit-def $scc, implicit $exec
    S_ENDPGM 0
)");
  const auto order = [&](const char *mode) {
    const Flags flags = onCpu("gfx900", {"-run-pass=si-lower-control-flow"});
    return opcodesOf(runFix("phi-copies", mode, input, flags).bodies()["end"]);
  };
  EXPECT_EQ(order("off"), (Flags{"S_OR_B64", "COPY", "S_NOP", "S_ENDPGM"}));
  EXPECT_EQ(order("review"), (Flags{"COPY", "S_OR_B64", "S_NOP", "S_ENDPGM"}));
  EXPECT_EQ(order("on"), (Flags{"COPY", "S_NOP", "S_OR_B64_term", "S_ENDPGM"}));
}

TEST(PhiCopies, OnTidiesRepeatedMasksAndNestedRestoresAsLlvm22Does) {
  const Scratch scratch;
  const auto input = scratch.write("nested.mir", R"(
name: nested
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $sgpr0_sgpr1, $sgpr2_sgpr3
    %0:sreg_64 = COPY $sgpr0_sgpr1
    %1:sreg_64 = COPY $sgpr2_sgpr3
    %2:sreg_64 = S_AND_B64 $exec, %0, implicit-def dead $scc
    %3:sreg_64 = SI_IF %2, %bb.4, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    %4:sreg_64 = SI_IF %1, %bb.3, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    S_BRANCH %bb.2
  bb.2:
    S_NOP 0
  bb.3:
    SI_END_CF %4, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
  bb.4:
    SI_END_CF %3, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    S_ENDPGM 0
)");
  const Flags flags = onCpu("gfx900", {"-run-pass=si-lower-control-flow"});
  EXPECT_TRUE(equalsStock("phi-copies", "on", input, flags));
  const FixResult on = runFix("phi-copies", "on", input, flags);
  EXPECT_TRUE(on.says("applies one mask twice"));
  EXPECT_TRUE(on.says("That leaves bb.3 empty"));
}

TEST(PhiCopies, AnUndefSourceIsNotKeptAliveOnASplitEdge) {
  const Scratch scratch;
  const auto input = scratch.write("split.mir", R"(
name: split
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0, $vgpr1
    %0:vgpr_32 = COPY $vgpr0
    %1:vgpr_32 = COPY $vgpr1
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
  bb.1:
    %2:vgpr_32 = PHI %1, %bb.0
    %3:vgpr_32 = V_ADD_U32_e32 %2, %0, implicit $exec
  bb.2:
    %4:vgpr_32 = PHI %0, %bb.0, %3, %bb.1
    %5:vgpr_32 = PHI undef %1, %bb.0, %3, %bb.1
    S_ENDPGM 0, implicit %4, implicit %5
)");
  EXPECT_TRUE(equalsStock("phi-copies", "on", input, onCpu("gfx900", {eliminated})));
  EXPECT_TRUE(runFix("phi-copies", "on", input).says("split it with bb.3"));
}

TEST(PhiCopies, OnEqualsLlvm22OnRandomGraphs) {
  const Scratch scratch;
  const auto wave64 = scratch.write("64.mir", randomPhis(6, 120, 64));
  const auto wave32 = scratch.write("32.mir", randomPhis(7, 60, 32));
  EXPECT_TRUE(equalsStock("phi-copies", "on", wave64, onCpu("gfx900", {eliminated})));
  EXPECT_TRUE(equalsStock("phi-copies", "on", wave64, onCpu("gfx900", {lowered})));
  EXPECT_TRUE(equalsStock("phi-copies", "on", wave32, onCpu("gfx1010", {lowered})));
}

TEST(PhiCopies, OnEqualsLlvm22WithOtherAnalysesAndSplittingFlags) {
  const Scratch scratch;
  const auto input = scratch.write("r.mir", randomPhis(8, 40, 64));
  for (const Flags &flags :
       {Flags{"-run-pass=phi-node-elimination"},
        Flags{"-run-pass=livevars,machine-loops,phi-node-elimination,twoaddressinstruction"},
        Flags{eliminated, "-disable-phi-elim-edge-splitting"},
        Flags{eliminated, "-phi-elim-split-all-critical-edges",
              "-no-phi-elim-live-out-early-exit"}})
    EXPECT_TRUE(equalsStock("phi-copies", "on", input, onCpu("gfx900", flags))) << flags.back();
}

TEST(PhiCopies, OnLeavesLivenessSuchThatLaterPassesEqualLlvm22OnRandomShaders) {
  const Scratch scratch;
  const auto input = scratch.write("r.ll", randomShaders(9, 30));
  EXPECT_TRUE(equalsStock("phi-copies", "on", input,
                          onCpu("gfx900", {"-stop-after=si-lower-control-flow"})));
  EXPECT_TRUE(equalsStock("phi-copies", "on", input,
                          onCpu("gfx1100", {"-stop-after=twoaddressinstruction"})));
}

} // namespace
} // namespace mirscope::test
