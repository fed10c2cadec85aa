#include "analysis/recorded.h"
#include "harness/files.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> placesOf(const CopyChain &chain) {
  std::vector<std::string> places;
  places.reserve(chain.nodes.size());
  for (const ChainNode &node : chain.nodes)
    places.push_back(placeName(node.place));
  return places;
}

std::vector<std::string_view> kindsInserted(const PassView &view) {
  std::vector<std::string_view> kinds;
  for (const InsertedCopy &copy : view.inserted())
    kinds.push_back(copyKindName(copy.kind));
  return kinds;
}

TEST(CopyChains, ARoundTripIsMarkedWithTheDefAndUseThatForceIt) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    S_NOP 0, implicit-def $agpr0
    $vgpr1 = V_ACCVGPR_READ_B32_e64 $agpr0, implicit $exec
    $agpr4 = V_ACCVGPR_WRITE_B32_e64 $vgpr1, implicit $exec
    S_ENDPGM 0, implicit $agpr4)");
  const std::vector<CopyChain> &chains = recorded.after().copies().chains;
  ASSERT_EQ(chains.size(), 1U);
  EXPECT_THAT(placesOf(chains[0]), ElementsAre("a0", "v1", "a4", "a4"));
  EXPECT_EQ(chains[0].crossings, 2U);
  EXPECT_FALSE(chains[0].nodes[1].roundTrip);
  EXPECT_TRUE(chains[0].nodes[2].roundTrip);
  EXPECT_EQ(chains[0].forcingDef, 0U);
  EXPECT_EQ(chains[0].forcingUse, 3U);
}

TEST(CopyChains, EachDwordOfATupleGoesItsOwnWayAndLoopsCostMore) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    S_NOP 0, implicit-def %0:vreg_64
    S_NOP 0, implicit-def %1:vgpr_32
    %2:vreg_96 = REG_SEQUENCE %1, %subreg.sub0, %0, %subreg.sub1_sub2
  bb.1:
    %3:vgpr_32 = PHI %2.sub0, %bb.0, %3, %bb.1
    %4:agpr_32 = COPY %3
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
  bb.2:
    %5:areg_64 = COPY %2.sub1_sub2
    S_ENDPGM 0, implicit %4, implicit %5)");
  const std::vector<CopyChain> &chains = recorded.after().copies().chains;
  ASSERT_EQ(chains.size(), 2U);
  EXPECT_THAT(placesOf(chains[0]), ElementsAre("%1", "%2.sub0", "%3", "%4", "%4"));
  EXPECT_EQ(chains[0].loopDepth, 1U);
  EXPECT_THAT(placesOf(chains[1]), ElementsAre("%0", "%2.sub[1:2]", "%5", "%5"));
  EXPECT_EQ(chains[1].dwords, 2U);
}

TEST(CopyChains, LanesOfOneVgprHoldSeparateValues) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    liveins: $sgpr4, $sgpr5, $vgpr9
    $vgpr9 = V_WRITELANE_B32 $sgpr4, 0, $vgpr9
    $vgpr9 = V_WRITELANE_B32 $sgpr5, 1, $vgpr9
    $sgpr6 = V_READLANE_B32 $vgpr9, 0
    S_ENDPGM 0, implicit $sgpr6)");
  const PassView &view = recorded.after();
  const std::vector<ChainIndex> chains = view.copies().through(rowWith(view.after(), "READLANE"));
  ASSERT_EQ(chains.size(), 1U);
  EXPECT_THAT(placesOf(view.copies().chain(chains[0])), ElementsAre("s4", "v9 lane 0", "s6", "s6"));
}

TEST(CopyChains, AValueIsFollowedThroughItsSlotBeforeAndAfterTheSpillIsLowered) {
  Recorded recorded({.input = sourceFile("tests/cases/spill_above_restore.before.mir"),
                     .flags = {{"-mtriple=amdgcn", "-mcpu=gfx90a", "-start-before=greedy,2",
                                "-stop-after=prologepilog"}}});
  for (const char *pass : {"greedy,2", "prologepilog"}) {
    const PassView &view = recorded.after(pass);
    const std::vector<ChainIndex> chains =
        view.copies().through(rowWith(view.after(), "into %stack.0"));
    ASSERT_EQ(chains.size(), 1U) << pass;
    EXPECT_THAT(placesOf(view.copies().chain(chains[0])), testing::Contains("slot 0"));
    EXPECT_EQ(view.copies().chain(chains[0]).nodes.back().row,
              rowWith(view.after(), "GLOBAL_STORE"));
  }
  EXPECT_THAT(kindsInserted(recorded.after("greedy,2")), ElementsAre("spill", "reload"));
}

TEST(InsertedCopies, PhiEliminationAddsOneCopyAnEdgeAndOneAPhi) {
  Recorded recorded(
      {.input = sourceFile("tests/cases/phi_endcf.before.mir"),
       .flags = {{"-mtriple=amdgcn", "-mcpu=gfx90a", "-run-pass=livevars,phi-node-elimination"}}});
  const PassView &view = recorded.after();
  ASSERT_THAT(kindsInserted(view), ElementsAre("phi", "phi", "phi"));
  EXPECT_THAT(*view.inserted()[0].insertedBy, testing::Contains(testing::HasSubstr("PHI")));
}

TEST(InsertedCopies, ATiedOperandThatStaysLiveGetsATwoAddressCopy) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    S_NOP 0, implicit-def %0:sreg_32
    %1:sreg_32 = S_BITSET1_B32 3, %0
    S_ENDPGM 0, implicit %0, implicit %1)",
                                     "gfx908", "twoaddressinstruction");
  EXPECT_THAT(kindsInserted(recorded.after()), ElementsAre("two-address"));
}

TEST(InsertedCopies, AConstantRepeatedAtItsCopyIsARemat) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    %0:sreg_32 = S_MOV_B32 7
    $sgpr0 = COPY %0
    S_ENDPGM 0, implicit $sgpr0)",
                                     "gfx908", "register-coalescer");
  EXPECT_THAT(kindsInserted(recorded.after()), ElementsAre("remat"));
}

TEST(InsertedCopies, AWideCopyBecomesOneExpansionADword) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    liveins: $vgpr0_vgpr1
    $agpr0_agpr1 = COPY $vgpr0_vgpr1, implicit $exec
    S_ENDPGM 0, implicit $agpr0_agpr1)",
                                     "gfx908", "postrapseudos");
  ASSERT_THAT(kindsInserted(recorded.after()), ElementsAre("expansion", "expansion"));
  EXPECT_EQ(recorded.after().inserted()[0].from, Bank::Vgpr);
  EXPECT_EQ(recorded.after().inserted()[0].to, Bank::Agpr);
}

TEST(InsertedCopies, ASplitHasTheBanksThatTheRewriterThenGivesIt) {
  Recorded recorded({.input = sample("mfma_split.real.ll")});
  const PassView &view = recorded.after("greedy,2");
  const Listing &rewritten = recorded.after("virtregrewriter,2").after();
  std::size_t crossingsInLoop = 0;
  for (const InsertedCopy &copy : view.inserted()) {
    const auto row = rewritten.rowOf(view.after().instr(copy.row)->id());
    if (copy.kind != CopyKind::Split || !row)
      continue;
    EXPECT_EQ(copy.to, bankOf(rewritten.instr(*row)->operands()[0].reg()));
    EXPECT_EQ(copy.from, bankOf(rewritten.instr(*row)->operands()[1].reg()));
    crossingsInLoop += copy.loopDepth == 1 && copy.from != copy.to ? 1 : 0;
  }
  EXPECT_GE(crossingsInLoop, 2U);
}

} // namespace
} // namespace mirscope::test
