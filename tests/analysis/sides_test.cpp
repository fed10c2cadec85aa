#include "analysis/history/input_places.h"
#include "analysis/sides/sides.h"
#include "analysis/tokens.h"
#include "recorded.h"
#include "recordings.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace mirscope::test {
namespace {

SidesRef sidesOf(const Run &run, const std::string &pass) {
  return Sides::ofPass({.runs = {run}}, {{.pass = passNamed(run, pass)}});
}

std::vector<std::string> opcodesUnderAnotherMask(const Sides &sides) {
  std::vector<std::string> opcodes;
  for (const Row row : sides.maskChanges())
    opcodes.emplace_back(sides.listing(Side::After).instr(row)->opcode());
  return opcodes;
}

TEST(Sides, TheAllocatorsNewNumbersAreRenamesAndItsCopiesAreChanges) {
  const DiffCounts counts = sidesOf(mfmaSplit(), "greedy,2")->diff().counts;
  EXPECT_EQ(counts.inserted, 104U);
  EXPECT_EQ(counts.renamed, 608U);
  EXPECT_EQ(counts.changed, 0U);
}

TEST(Sides, AnOperandThatNamesAnotherValueIsNoRename) {
  const Recorded recorded = Recorded::body(R"(
  bb.0:
    %0:vgpr_32 = IMPLICIT_DEF
    %1:vgpr_32 = COPY %0
    %2:vgpr_32 = V_ADD_U32_e32 1, %1, implicit $exec
    S_ENDPGM 0, implicit %1, implicit %2)",
                                           "gfx900", "si-fold-operands");
  const SidesRef sides = sidesOf(recorded.run(), "si-fold-operands");
  EXPECT_EQ(sides->diff().counts.changed, 1U);
  EXPECT_EQ(sides->diff().counts.renamed, 0U);
}

TEST(Sides, AJoinedRegisterKeepsALaneNextToTheOneThatGrew) {
  const Recorded recorded = Recorded::body(R"(
  bb.0:
    %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
    %1:vgpr_32 = V_ADD_U32_e32 2, %0, implicit $exec
    %2:vgpr_32 = COPY %1
    S_ENDPGM 0, implicit %2, implicit %0)",
                                           "gfx900", "register-coalescer");
  const SidesRef sides = sidesOf(recorded.run(), "register-coalescer");
  std::vector<std::string> lanes;
  for (const IntervalLane &lane : sides->lanes().lanes())
    lanes.push_back(fmt::format("{}{}{}", lane.on(Side::Before) != nullptr ? "was " : "",
                                lane.on(Side::After) != nullptr ? "is " : "",
                                lane.changed ? "changed" : "same"));
  EXPECT_THAT(lanes, testing::ElementsAre("was is same", "was changed", "was is changed"));
}

TEST(Sides, RegistersThatAreLiveTogetherHaveTheirOwnPlacesOnTheMap) {
  for (const char *pass : {"register-coalescer", "postrapseudos"}) {
    const SidesRef sides = sidesOf(mfmaSplit(), pass);
    const Point inLoop = pointAt(rowWith(sides->listing(Side::After), "V_MFMA"), Slot::Start);
    std::set<std::pair<unsigned, unsigned>> taken;
    for (const IntervalLane &lane : sides->lanes().lanes()) {
      const Interval *interval = lane.on(Side::After);
      const auto holds = [&](const Segment &it) { return it.from <= inLoop && inLoop < it.to; };
      if (interval == nullptr || std::ranges::none_of(interval->segments, holds))
        continue;
      for (unsigned dword = 0; dword < lane.places[1]->dwords; ++dword)
        EXPECT_TRUE(taken.emplace(lane.places[1]->file, lane.places[1]->firstDword + dword).second)
            << pass;
    }
    EXPECT_GE(taken.size(), 256U) << pass;
  }
}

constexpr std::string_view sinkable = R"(
  bb.0:
    liveins: $vgpr0
    %0:vgpr_32 = COPY $vgpr0
    %1:vgpr_32 = V_MUL_U32_U24_e32 3, %0, implicit $exec
    %2:sreg_64 = V_CMP_LT_U32_e64 1, %0, implicit $exec
    %3:sreg_64 = SI_IF %2, %bb.2, implicit-def $exec, implicit-def $scc, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    S_NOP 0, implicit %1
  bb.2:
    SI_END_CF %3, implicit-def $exec, implicit-def $scc, implicit $exec
    S_ENDPGM 0)";

TEST(Sides, WhatSinksIntoABranchRunsUnderAnotherMaskAndLoweringTheBranchChangesNone) {
  const Recorded sunk = Recorded::body(sinkable, "gfx900", "machine-sink");
  EXPECT_THAT(opcodesUnderAnotherMask(*sidesOf(sunk.run(), "machine-sink")),
              testing::ElementsAre("V_MUL_U32_U24_e32"));
  const Recorded lowered = Recorded::body(sinkable, "gfx900", "si-lower-control-flow");
  EXPECT_THAT(opcodesUnderAnotherMask(*sidesOf(lowered.run(), "si-lower-control-flow")),
              testing::IsEmpty());
}

TEST(Sides, TwoRunsDifferDownToTheOperandAndNotInTheirNumbering) {
  const auto body = [](std::string_view extra, int constant) {
    return Recorded::body(fmt::format(R"(
  bb.0:
    {}
    %1:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
    %2:vgpr_32 = V_ADD_U32_e32 {}, %1, implicit $exec
    S_ENDPGM 0, implicit %2)",
                                      extra, constant));
  };
  const SidesRef sides =
      Sides::ofRuns(*sidesOf(body("", 2).run(), "input"),
                    *sidesOf(body("%0:sreg_32 = S_MOV_B32 0", 3).run(), "input"));
  EXPECT_EQ(sides->diff().counts.summary(), "+1 ~1");
  EXPECT_THAT(sides->editsAt(Side::After, rowWith(sides->listing(Side::After), "V_ADD")),
              testing::ElementsAre(Edited::No, Edited::Really, Edited::No, Edited::No));
}

TEST(CompactText, KeepsBanksAndTypesAndSpellsOutAWait) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    %0:vgpr(s32) = G_IMPLICIT_DEF
    %1:_(<2 x s16>) = G_BITCAST %0
    S_WAITCNT 3952
    S_ENDPGM 0)",
                                     "gfx900");
  const Listing &listing = recorded.after().after();
  EXPECT_EQ(rowText(listing, Row{1}, TextStyle::Compact), "%0:vgpr(s32) = G_IMPLICIT_DEF");
  EXPECT_EQ(rowText(listing, Row{2}, TextStyle::Compact), "%1(<2 x s16>) = G_BITCAST %0");
  EXPECT_EQ(rowText(listing, Row{3}, TextStyle::Compact), "S_WAITCNT vmcnt(0)");
}

TEST(InputPlaces, TheFilesOwnNamesAndLinesLeadToWhatLlvmRead) {
  const mirscope::Run run = recordText("k.mir", R"(---
name: f
body: |
  bb.7:
    ; a comment
    %24:vgpr_32 = V_MOV_B32_e32 1, implicit $exec

  bb.2:
    S_ENDPGM 0, implicit %24
...
)",
                                       {"-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=none"});
  const InputPlaces places = findInputPlaces(run, {});
  const Snapshot &read = *run.functions.at(0).passes.at(0)->mir;
  EXPECT_EQ(compactName(places.registers.at(*parseReg("%24"))), "%0");
  EXPECT_EQ(places.blocks.at(BlockNumber{2}), read.blocks.at(1)->header.id);
  EXPECT_EQ(places.instrLines.at(read.blocks[0]->instrs.at(0)->id()), 6U);
  EXPECT_EQ(places.instrLines.at(read.blocks[1]->instrs.at(0)->id()), 9U);
}

} // namespace
} // namespace mirscope::test
