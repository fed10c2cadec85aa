/// Each rewrite is clean where it is right by the ISA manuals, and found where it is wrong.
#include "check/edits.h"
#include "check/lanes.h"
#include "load/load.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

const std::string inLanes = ", implicit $exec;";
const std::string asFloats = ", implicit $mode, implicit $exec;";

/// `slip` is an edit that makes `right` wrong. Both leave their result in v4.
void expectRewrite(const std::string &before, const std::string &right,
                   const std::pair<std::string, std::string> &slip, const std::string &culprit,
                   const std::string &cpu = "gfx900") {
  EXPECT_EQ(blamed(checkEdit(before + store, {{before, right}}, cpu)), clean) << right;
  const PassCheck wrong = checkEdit(before + store, {{before, right}, slip}, cpu);
  ASSERT_THAT(blamed(wrong), HasSubstr(culprit)) << slip.second;
  EXPECT_TRUE(wrong.findings.front().witness->example) << slip.second;
}

TEST(Values, IntegerArithmeticMayBeSpeltInAnyWayThatGivesTheSame) {
  expectRewrite("$vgpr4 = V_MUL_LO_U32_e64 $vgpr0, 8" + inLanes,
                "$vgpr4 = V_LSHLREV_B32_e32 3, $vgpr0" + inLanes, {"e32 3,", "e32 2,"},
                "V_LSHLREV");
  expectRewrite("$vgpr5 = V_ASHRREV_I32_e32 8, $vgpr0" + inLanes +
                    "$vgpr4 = V_AND_B32_e32 255, $vgpr5" + inLanes,
                "$vgpr4 = V_BFE_U32_e64 $vgpr0, 8, 8" + inLanes, {"BFE_U32", "BFE_I32"},
                "V_BFE_I32");
  expectRewrite(
      "$vgpr5 = V_MIN_I32_e32 9, $vgpr0" + inLanes + "$vgpr4 = V_MAX_I32_e32 -3, $vgpr5" + inLanes,
      "$vgpr4 = V_MED3_I32_e64 $vgpr0, -3, 9" + inLanes, {"MED3_I32", "MED3_U32"}, "V_MED3_U32");
}

TEST(Values, SdwaSelectsAndExtendsItsSources) {
  expectRewrite("$vgpr5 = V_BFE_I32_e64 $vgpr0, 8, 8" + inLanes +
                    "$vgpr4 = V_ADD_U32_e32 $vgpr5, $vgpr1" + inLanes,
                "$vgpr4 = V_ADD_U32_sdwa 16, $vgpr0, 0, $vgpr1, 0, 6, 0, 1, 6" + inLanes,
                {"sdwa 16,", "sdwa 0,"}, "V_ADD_U32_sdwa");
}

TEST(Values, APackedOperationPicksAndNegatesEachHalf) {
  expectRewrite("$vgpr5 = V_XOR_B32_e32 2147483648, $vgpr1" + inLanes +
                    "$vgpr4 = V_PK_MUL_F16 8, $vgpr0, 8, $vgpr5, 0, 0, 0, 0, 0" + asFloats,
                "$vgpr4 = V_PK_MUL_F16 8, $vgpr0, 10, $vgpr1, 0, 0, 0, 0, 0" + asFloats,
                {"10, $vgpr1", "9, $vgpr1"}, "V_PK_MUL_F16");
}

TEST(Values, ALaneWithoutANeighbourKeepsTheOldValueOfItsDpp) {
  const std::string zero = "$vgpr5 = V_MOV_B32_e32 0" + inLanes;
  expectRewrite(
      zero + "$vgpr5 = V_MOV_B32_dpp $vgpr5, $vgpr0, 273, 15, 15, 0" + inLanes +
          "$vgpr4 = V_ADD_U32_e32 $vgpr5, $vgpr1" + inLanes,
      "$vgpr4 = COPY $vgpr1; $vgpr4 = V_ADD_U32_dpp $vgpr4, $vgpr0, $vgpr1, 273, 15, 15, 0" +
          inLanes,
      {"$vgpr1, 273", "$vgpr1, 257"}, "V_ADD_U32_dpp");
}

TEST(Values, TheOlderFormOfAMultiplyAddClearsTheHighHalfOnGfx9) {
  const std::string mad = "$vgpr4 = V_MAD_U16_e64 $vgpr0, $vgpr1, $vgpr1, 0" + inLanes;
  const std::string mask = "$vgpr4 = V_AND_B32_e32 65535, $vgpr4" + inLanes;
  EXPECT_EQ(blamed(checkEdit(mad + mask + store, {{mask, ""}})), clean);
}

TEST(Values, BitsThatAreMaskedOffAnUndefinedValueAreDefined) {
  expectRewrite("$vgpr5 = IMPLICIT_DEF; $vgpr5 = V_AND_B32_e32 0, $vgpr5" + inLanes +
                    "$vgpr4 = V_SUB_U32_e32 $vgpr5, $vgpr0" + inLanes,
                "$vgpr4 = V_SUB_U32_e32 0, $vgpr0" + inLanes, {"U32_e32 0,", "U32_e32 1,"},
                "V_AND_B32");
}

TEST(Values, AHalfComparesAlikeWhateverSharesItsRegister) {
  const std::string code = "$vgpr5_lo16 = V_MOV_B16_t16_e64 0, 7, 0" + inLanes +
                           "$vcc_lo = V_CMP_EQ_U16_t16_e64 0, 0, 0, $vgpr5_lo16, 0" + inLanes +
                           "$vgpr4 = V_CNDMASK_B32_e64 0, 1, 0, 2, $vcc_lo" + inLanes;
  const TextEdits edits(2, {"$vgpr5_lo16", "$vgpr0_lo16"});
  EXPECT_EQ(blamed(checkEdit(code + store, edits, "gfx1100")), clean);
}

TEST(Values, AnOffsetHasTheWidthOfItsField) {
  const std::string load = "$vgpr4 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, ";
  const std::string before = "$vgpr0 = V_ADD_CO_U32_e32 3000, $vgpr0, implicit-def $vcc" + inLanes +
                             "$vgpr1 = V_ADDC_U32_e32 0, $vgpr1, implicit-def $vcc, implicit $vcc" +
                             inLanes + load + "0, 0" + inLanes;
  const auto foldedOn = [&](const std::string &cpu) {
    return checkEdit(before + store, {{before, load + "3000, 0" + inLanes}}, cpu).verdict;
  };
  EXPECT_EQ(foldedOn("gfx900"), Verdict::NoDifference);
  EXPECT_EQ(foldedOn("gfx1010"), Verdict::Differs);
}

TEST(Values, StoresMayBeMergedButNotSwapped) {
  const std::string two = "DS_WRITE_B32_gfx9 $vgpr0, $vgpr2, 8, 0" + inLanes +
                          "DS_WRITE_B32_gfx9 $vgpr0, $vgpr3, 20, 0" + inLanes;
  const auto mergedAs = [&](const std::string &offsets) {
    return blamed(checkEdit(
        two + "S_ENDPGM 0",
        {{two, "DS_WRITE2_B32_gfx9 $vgpr0, $vgpr2, $vgpr3, " + offsets + ", 0" + inLanes}}));
  };
  EXPECT_EQ(mergedAs("2, 5"), clean);
  EXPECT_THAT(mergedAs("5, 2"), HasSubstr("DS_WRITE2"));
  EXPECT_THAT(mergedAs("8, 20"), HasSubstr("DS_WRITE2"));
}

TEST(Values, WhatFloatsLeaveFreeIsNeitherWrongNorClean) {
  const auto fused = [](const std::string &flags) {
    const std::string two = "$vgpr5 = " + flags + "V_MUL_F32_e32 $vgpr0, $vgpr1" + asFloats +
                            "$vgpr4 = " + flags + "V_ADD_F32_e32 $vgpr5, $vgpr2" + asFloats;
    return checkEdit(
        two + store,
        {{two, "$vgpr4 = V_FMA_F32_e64 0, $vgpr0, 0, $vgpr1, 0, $vgpr2, 0, 0" + asFloats}});
  };
  EXPECT_EQ(fused("").verdict, Verdict::Differs);
  EXPECT_EQ(fused("contract ").verdict, Verdict::PartlyChecked);
  EXPECT_THAT(fused("contract ").reason, HasSubstr("freedom of floats"));
}

TEST(Values, WhatRestsOnAStandInIsNeitherWrongNorClean) {
  const std::string sine = "$vgpr5 = V_ADD_F32_e32 $vgpr0, $vgpr0" + asFloats +
                           "$vgpr6 = V_SIN_F32_e32 $vgpr5" + asFloats +
                           "$vgpr4 = V_ADD_F32_e32 $vgpr6, $vgpr1" + asFloats + store;
  for (const auto &edit :
       TextEdits{{"V_SIN", "V_COS"}, {"V_ADD_F32_e32 $vgpr6", "V_MAX_F32_e32 $vgpr6"}}) {
    const PassCheck check = checkEdit(sine, {edit});
    EXPECT_EQ(check.verdict, Verdict::PartlyChecked) << edit.second;
    EXPECT_THAT(check.reason, HasSubstr("stand-in"));
  }
  // What goes into one is real.
  EXPECT_EQ(blamed(checkEdit(sine, {{"V_ADD_F32_e32 $vgpr0,", "V_MUL_F32_e32 1073741824,"}})),
            clean);
  EXPECT_THAT(blamed(checkEdit(sine, {{"V_ADD_F32_e32 $vgpr0,", "V_MUL_F32_e32 $vgpr0,"}})),
              HasSubstr("V_MUL_F32"));
}

TEST(Generic, PoisonAndUndefinedBitsMayBecomeAnything) {
  const auto body = [](const std::string &middle) {
    return "%0:_(s32) = COPY $vgpr0; %1:_(s32) = G_CONSTANT i32 4;" + middle +
           "; $vgpr0 = COPY %3; SI_RETURN implicit $vgpr0";
  };
  const auto dropped = [&](const std::string &first, const std::string &second) {
    return checkEdit(body(first + ";" + second), {{first + ";" + second, "%3:_(s32) = COPY %0"}})
        .verdict;
  };
  EXPECT_EQ(dropped("%2:_(s32) = nuw G_SHL %0, %1", "%3:_(s32) = G_LSHR %2, %1"),
            Verdict::NoDifference);
  EXPECT_EQ(dropped("%2:_(s32) = G_SHL %0, %1", "%3:_(s32) = G_LSHR %2, %1"), Verdict::Differs);
  EXPECT_EQ(dropped("%2:_(s8) = G_TRUNC %0", "%3:_(s32) = G_ANYEXT %2"), Verdict::NoDifference);
  EXPECT_EQ(dropped("%2:_(s8) = G_TRUNC %0", "%3:_(s32) = G_ZEXT %2"), Verdict::Differs);
}

TEST(Results, ARegisterThatIsLeftAtTheEndCountsWhereThereIsNoEffect) {
  const std::string copy = "$vgpr1_vgpr2 = COPY $vgpr0_vgpr1;";
  const std::string low = "$vgpr1 = V_MOV_B32_e32 $vgpr0" + inLanes;
  const std::string high = "$vgpr2 = V_MOV_B32_e32 $vgpr1" + inLanes;
  EXPECT_EQ(blamed(checkEdit(copy + "S_ENDPGM 0", {{copy, high + low}})), clean);
  EXPECT_THAT(blamed(checkEdit(copy + "S_ENDPGM 0", {{copy, low + high}})),
              HasSubstr("$vgpr1 = V_MOV_B32"));
}

TEST(Convention, APassAfterThePrologueMayUseOnlyTheRegistersThatACallClobbers) {
  const std::string body = "$vgpr0 = V_NOT_B32_e32 $vgpr1" + inLanes +
                           "S_SETPC_B64_return undef $sgpr30_sgpr31, implicit $vgpr0";
  const auto through = [&](const std::string &reg, const std::string &pass) {
    mirscope::Run run = edited(body, {{"$vgpr0 = V_NOT_B32_e32 $vgpr1",
                                       reg + " = COPY $vgpr1; $vgpr0 = V_NOT_B32_e32 " + reg}});
    auto second = std::make_shared<PassRun>(*run.functions[0].passes[1]);
    second->details.edit().standsFor = {pass};
    run.functions[0].passes[1] = second;
    return checkRun(run).passes.at(0).verdict;
  };
  EXPECT_EQ(through("$vgpr40", "machine-cp"), Verdict::NoDifference);
  EXPECT_EQ(through("$vgpr39", "si-pre-emit-peephole"), Verdict::NoDifference);
  EXPECT_EQ(through("$vgpr40", "si-pre-emit-peephole"), Verdict::Differs);
}

TEST(Ir, WhetherAValueIsConstantIsNotTheFoldersToSay) {
  const std::string ir = "define i32 @f(i32 %x) {\n  %c = call i1 @llvm.is.constant.i32(i32 %x)\n"
                         "  %r = select i1 %c, i32 1, i32 %x\n  ret i32 %r\n}\n";
  const CheckReport report = checkRun(load({.content = Input{"f.ll", InputKind::Ir, ir},
                                            .flags = {{"-mtriple=amdgcn", "-mcpu=gfx900"}}})
                                          .run());
  EXPECT_GT(report.irCounts().total(), 0U);
  EXPECT_THAT(report.findings(), testing::IsEmpty());
}

TEST(LaneNumbers, AreReadAsTheyAreShown) {
  for (const NumberStyle style : {NumberStyle::Hex, NumberStyle::Integer, NumberStyle::Float})
    for (const std::uint32_t bits : {0U, 7U, 0x80000000U, 0x3FC00000U, 0xFF800000U})
      EXPECT_EQ(parseDword(LaneNumber{bits}.text(style), style), bits);
  EXPECT_EQ(parseDword(" 1.5", NumberStyle::Hex), 0x3FC00000U);
  EXPECT_EQ((LaneNumber{0x2A, 0xFFFF0000}.text(NumberStyle::Float)), "0x????002a");
  for (const char *text : {"", "two", "0x100000000", "1,5"})
    EXPECT_THROW(parseDword(text, NumberStyle::Integer), UserError) << text;
}

} // namespace
} // namespace mirscope::test
