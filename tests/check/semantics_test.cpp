#include "check/check.h"
#include "check/edits.h"
#include "check/lanes.h"
#include "harness/files.h"
#include "load/load.h"
#include "support/text.h"

#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

const std::string subtraction = "$vgpr4 = V_SUB_U32_e32 $vgpr0, $vgpr1, implicit $exec;" + store;
const std::string branching =
    "S_CMP_LT_U32 $sgpr4, 9, implicit-def $scc; $vgpr4 = V_MOV_B32_e32 1, implicit $exec;"
    "S_CBRANCH_SCC1 %bb.2, implicit $scc; bb.1:; $vgpr4 = V_NOT_B32_e32 $vgpr0, implicit $exec; "
    "bb.2:;" +
    store;

TEST(Semantics, SourcesMayBeSwappedOnlyWhereTheOperationAllows) {
  EXPECT_TRUE(contains(blamed(checkEdit(subtraction, {{"$vgpr0, $vgpr1", "$vgpr1, $vgpr0"}})),
                       "V_SUB_U32"));
  EXPECT_EQ(blamed(checkEdit(subtraction,
                             {{"SUB_U32_e32 $vgpr0, $vgpr1", "SUBREV_U32_e64 $vgpr1, $vgpr0, 0"}})),
            clean);
  EXPECT_EQ(blamed(checkEdit("$vgpr4 = V_ADD_U32_e32 $vgpr0, $vgpr1, implicit $exec;" + store,
                             {{"$vgpr0, $vgpr1", "$vgpr1, $vgpr0"}})),
            clean);
}

TEST(Semantics, AFoldedConstantMustBeTheSameConstant) {
  const std::string body =
      "$sgpr6 = S_MOV_B32 5; $vgpr4 = V_ADD_U32_e32 $sgpr6, $vgpr0, implicit $exec;" + store;
  EXPECT_EQ(blamed(checkEdit(body, {{"$sgpr6, ", "5, "}})), clean);
  EXPECT_TRUE(contains(blamed(checkEdit(body, {{"$sgpr6, ", "6, "}})), "V_ADD_U32_e32 6"));
}

TEST(Semantics, AnotherOffsetFromTheSameAddressIsWrongButACachePolicyIsNot) {
  EXPECT_TRUE(
      contains(blamed(checkEdit(subtraction, {{"$vgpr4, 0, 0", "$vgpr4, 4, 0"}})), "GLOBAL_STORE"));
  EXPECT_EQ(blamed(checkEdit(subtraction, {{"$vgpr4, 0, 0", "$vgpr4, 0, 1"}})), "partly checked");
}

TEST(Semantics, ADroppedStoreOrComputationIsNamed) {
  const PassCheck dropped = checkEdit(subtraction, {{store, "S_ENDPGM 0"}});
  ASSERT_TRUE(contains(blamed(dropped), "GLOBAL_STORE"));
  EXPECT_TRUE(dropped.findings.front().instr->removed);
  const std::string step = "$vgpr4 = V_ADD_U32_e32 5, $vgpr4, implicit $exec";
  EXPECT_EQ(blamed(checkEdit("$vgpr4 = COPY $vgpr0;" + step + ";" + store, {{step + ";", ""}})),
            step);
}

TEST(Semantics, ABranchMayBeInvertedOnlyTogetherWithItsComparison) {
  EXPECT_TRUE(contains(blamed(checkEdit(branching, {{"SCC1", "SCC0"}})), "S_CBRANCH_SCC0"));
  EXPECT_TRUE(contains(blamed(checkEdit(branching, {{"CMP_LT", "CMP_GE"}})), "S_CMP_"));
  EXPECT_EQ(blamed(checkEdit(branching, {{"SCC1", "SCC0"}, {"CMP_LT", "CMP_GE"}})), clean);
}

TEST(Semantics, AnSgprComesBackOnlyFromTheLaneThatItWasPutIn) {
  const std::string body = "$vgpr4 = V_MOV_B32_e32 $sgpr4, implicit $exec;" + store;
  const auto viaLane = [&](const std::string &lane) {
    return blamed(checkEdit(
        body,
        {{"$vgpr4 = ", "$vgpr9 = V_WRITELANE_B32 $sgpr4, 2, undef $vgpr9; $sgpr4 = S_MOV_B32 0;"
                       "$sgpr4 = V_READLANE_B32 $vgpr9, " +
                           lane + "; $vgpr4 = "}}));
  };
  EXPECT_EQ(viaLane("2"), clean);
  EXPECT_TRUE(contains(viaLane("3"), "V_READLANE_B32"));
}

TEST(Semantics, HalvesOfARegisterAreToldApart) {
  const std::string body = "$vgpr4 = COPY $vgpr1; $vgpr4_lo16 = COPY $vgpr0_hi16;" + store;
  const auto from = [&](const std::string &half) {
    return blamed(checkEdit(
        body, {{"COPY $vgpr0_hi16", "V_MOV_B16_t16_e64 0, $vgpr0_" + half + ", 0, implicit $exec"}},
        "gfx1100"));
  };
  EXPECT_EQ(from("hi16"), clean);
  EXPECT_TRUE(contains(from("lo16"), "V_MOV_B16"));
}

TEST(Semantics, ACallClobbersWhatItsMaskDoesNotPreserve) {
  const std::string body =
      "$vgpr40 = COPY $vgpr0; $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu;"
      "SI_RETURN implicit $vgpr40";
  const auto keptIn = [&](const std::string &reg) {
    return checkEdit(body, {{"$vgpr40 =", reg + " ="},
                            {"SI_RETURN", "$vgpr40 = COPY " + reg + "; SI_RETURN"}})
        .verdict;
  };
  EXPECT_EQ(keptIn("$vgpr41"), Verdict::NoDifference);
  EXPECT_EQ(keptIn("$vgpr9"), Verdict::Differs);
}

TEST(Semantics, ACallKeepsItsResultWhenAnEarlierOneGainsAReturnAddress) {
  const std::string call = "SI_CALL_ISEL $sgpr4_sgpr5, 0, csr_amdgpu";
  const std::string lowered = "$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu";
  const std::string body = call + "; $sgpr4_sgpr5 = S_MOV_B64 8;" + call +
                           ", implicit-def $vgpr0; SI_RETURN implicit $vgpr0";
  EXPECT_EQ(blamed(checkEdit(body, {{call, lowered}, {call, lowered}})), clean);
}

TEST(Semantics, TheWaitOfAParameterLoadIsNoOffset) {
  const std::string body =
      "$vgpr4 = DS_PARAM_LOAD 0, 0, 15, 1, implicit $m0, implicit $exec;" + store;
  EXPECT_EQ(blamed(checkEdit(body, {{"0, 0, 15", "0, 0, 0"}}, "gfx1201")), "partly checked");
}

TEST(Semantics, WhatIsInvisibleOrUnobservedIsNeverCalledClean) {
  const PassCheck wait = checkEdit(subtraction, {{"GLOBAL_STORE", "S_WAITCNT 0; GLOBAL_STORE"}});
  EXPECT_EQ(wait.verdict, Verdict::PartlyChecked);
  EXPECT_EQ(wait.reason, "waits and hazards are not checked this early");
  const PassCheck mode = checkEdit(subtraction, {{"GLOBAL_STORE", "S_SETPRIO 1; GLOBAL_STORE"}});
  EXPECT_TRUE(contains(mode.reason, "invisible")) << mode.reason;
  EXPECT_EQ(checkEdit("%0:vgpr_32 = COPY $vgpr0; S_ENDPGM 0", {{"$vgpr0", "$vgpr1"}}).verdict,
            Verdict::NothingObserved);
}

TEST(Semantics, TheLowDwordOfAMultiplyAddIgnoresTheHighDwordOfItsAddend) {
  const std::string body = "$vgpr6 = COPY $vgpr0; $vgpr7 = IMPLICIT_DEF;"
                           "$vgpr4_vgpr5, $sgpr8_sgpr9 = V_MAD_U64_U32_e64 $vgpr0, $vgpr1, "
                           "$vgpr6_vgpr7, 0, implicit $exec;" +
                           store;
  EXPECT_EQ(checkEdit(body, {{"COPY $vgpr0", "COPY $vgpr1"}}).verdict, Verdict::Differs);
  EXPECT_EQ(checkEdit(body, {{"IMPLICIT_DEF", "COPY $vgpr1"}}).verdict, Verdict::NoDifference);
}

TEST(Semantics, ANewVectorWriteAboveARestoreThatReachesNothingIsSuspicious) {
  const std::string body =
      "%0:sreg_64 = V_CMP_LT_U32_e64 11, $vgpr0, implicit $exec;"
      "$sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 %0, implicit-def $exec, implicit-def $scc, implicit $exec;"
      "S_CBRANCH_EXECZ %bb.2, implicit $exec; bb.1:; S_NOP 0; bb.2:;"
      "$exec = S_OR_B64 $exec, $sgpr8_sgpr9, implicit-def $scc; SI_RETURN implicit $vgpr0";
  const PassCheck check = checkEdit(body, {{"$exec = S_OR", "$vgpr7 = COPY $vgpr1; $exec = S_OR"}});
  ASSERT_EQ(blamed(check), "$vgpr7 = COPY $vgpr1");
  EXPECT_EQ(check.findings.front().severity, Severity::Suspicious);
}

TEST(Checking, AStopEndsTheWorkWithThePassesThatWereDone) {
  std::stop_source source;
  const CheckReport report =
      checkRun(load({.input = sample("scc_frame_index.real.ll")}).run(), {},
               {source.get_token(), [&](const PassCheck &, std::size_t done, std::size_t) {
                  if (done == 3)
                    source.request_stop();
                }});
  EXPECT_EQ(report.passes.size(), 3U);
}

TEST(WaveReplay, EachLaneOfARegisterComesFromTheLastWriteThatHadItOn) {
  const std::string body = "$exec = S_MOV_B64 -1; $vgpr4 = COPY $vgpr0; $exec = S_MOV_B64 255;"
                           "$vgpr4 = V_NOT_B32_e32 $vgpr1, implicit $exec;" +
                           store;
  const WaveReplay replay(edited(body, {{"S_ENDPGM", "S_NOP 0; S_ENDPGM"}}), {.pass = PassIndex{1}},
                          {.isReal = false});
  const std::vector<LaneValues> values =
      replay.inspect(MomentIndex{3}, PassSide::After, std::nullopt);
  ASSERT_EQ(values.size(), 2U);
  const std::vector<LaneSource> &sources = values.back().sources;
  ASSERT_EQ(sources.size(), 2U);
  EXPECT_EQ(laneRanges(sources[0].lanes), "0-7");
  EXPECT_EQ(sources[0].origin, "the result of V_NOT_B32_e32 in bb.0");
  EXPECT_EQ(laneRanges(sources[1].lanes), "8-63");
  EXPECT_EQ(sources[1].origin, "v0 as it was on entry");
  EXPECT_EQ(sources[1].written, MomentIndex{1});
}

} // namespace
} // namespace mirscope::test
