#include "mir/syntax.h"

#include <gtest/gtest.h>

namespace mirscope {
namespace {

TEST(Registers, NamesComeBackAsMirWritesThem) {
  for (const char *name : {"$vgpr4_vgpr5_vgpr6",
                           "$agpr255",
                           "$sgpr0_sgpr1",
                           "$vgpr7_hi16",
                           "$vgpr1023",
                           "$ttmp4_ttmp5",
                           "$exec",
                           "$exec_lo",
                           "$vcc_hi",
                           "$scc",
                           "$m0",
                           "$mode",
                           "$sgpr_null",
                           "$noreg",
                           "%12",
                           "%12.sub2_sub3",
                           "%12.sub1_hi16",
                           "%12.lo16",
                           "%sum",
                           "%sum.sub0",
                           "%stack.3"})
    EXPECT_EQ(mirName(parseReg(name).value()), name);
}

TEST(Registers, AnIndexThatListsHalvesNamesTheirDwords) {
  EXPECT_EQ(parseReg("%1.lo16_hi16_sub1_lo16_sub1_hi16"), parseReg("%1.sub0_sub1"));
  EXPECT_EQ(parseReg("%1.sub10_lo16_sub10_hi16_sub11_lo16_sub11_hi16"), parseReg("%1.sub10_sub11"));
}

TEST(Registers, TuplesAreWrittenAsInAssembly) {
  EXPECT_EQ(compactName(*parseReg("$vgpr4_vgpr5_vgpr6")), "v[4:6]");
  EXPECT_EQ(compactName(*parseReg("$agpr3")), "a3");
  EXPECT_EQ(compactName(*parseReg("%7.sub0_sub1_sub2_sub3")), "%7.sub[0:3]");
}

TEST(Registers, OverlapIsByHalves) {
  const auto overlap = [](const char *a, const char *b) {
    return parseReg(a)->overlaps(*parseReg(b));
  };
  EXPECT_TRUE(overlap("$vgpr4_vgpr5", "$vgpr5_hi16"));
  EXPECT_TRUE(overlap("%1", "%1.sub3"));
  EXPECT_TRUE(overlap("$exec", "$exec_hi"));
  EXPECT_FALSE(overlap("$vgpr5_lo16", "$vgpr5_hi16"));
  EXPECT_FALSE(overlap("$vgpr5", "$agpr5"));
  EXPECT_FALSE(overlap("$noreg", "$noreg"));
}

TEST(Syntax, OperandsHaveLlvmsNumbersAndFlags) {
  const Syntax syntax = parseInstruction(
      "undef early-clobber %3.sub0:vreg_64, dead $vcc = nsw nofpexcept V_OP -5, killed renamable "
      "$vgpr1, %bb.2, %stack.4.x, %subreg.sub1, implicit-def dead $scc, debug-location !9 :: "
      "(load (s32) from %stack.4 + 8, addrspace 5)");
  EXPECT_EQ(syntax.opcode, "V_OP");
  ASSERT_EQ(syntax.operands.size(), 8U);
  const std::vector<Operand> &operands = syntax.operands;
  EXPECT_TRUE(operands[0].isDef && operands[0].isUndef && operands[0].isEarlyClobber);
  EXPECT_EQ(syntax.regClass(operands[0]), "vreg_64");
  EXPECT_TRUE(operands[1].isDef && operands[1].isDead);
  EXPECT_EQ(operands[2].imm(), -5);
  EXPECT_TRUE(operands[3].isUse() && operands[3].isKill);
  EXPECT_EQ(syntax.text(operands[3]), "killed renamable $vgpr1");
  EXPECT_EQ(operands[4].block(), BlockNumber{2});
  EXPECT_EQ(operands[5].reg(), Reg::stackSlot(4));
  EXPECT_EQ(operands[6].reg().firstDword(), 1U);
  EXPECT_TRUE(operands[7].isImplicit && operands[7].isDef);
  EXPECT_EQ(syntax.access.slot(), Reg::stackSlot(4));
}

TEST(Syntax, CommasInsideStringsCommentsAndTypesSplitNothing) {
  const Syntax assembly = parseInstruction(
      R"(INLINEASM &"v_add $0, $1 :: x = y", 1 /* a, b */, 10 /* regdef */, def %0:vgpr_32, %1(tied-def 3))");
  ASSERT_EQ(assembly.operands.size(), 5U);
  EXPECT_EQ(assembly.operands[1].imm(), 1);
  EXPECT_TRUE(assembly.operands[3].isDef);
  EXPECT_EQ(assembly.operands[4].tiedDef, 3);

  const Syntax generic =
      parseInstruction("%2:_(<2 x s16>) = G_SHUFFLE_VECTOR %0(<2 x s16>), %1, shufflemask(1, 0)");
  ASSERT_EQ(generic.operands.size(), 4U);
  EXPECT_EQ(generic.type(generic.operands[0]), "<2 x s16>");
}

TEST(Syntax, EveryPrefixOfALineParsesWithinItsBounds) {
  const std::string line =
      R"x(dead %0:vgpr_32 = INLINEASM &"a, (b", 1 /* c */, %1.sub0(tied-def 0) :: (load))x";
  for (std::size_t size = 0; size <= line.size(); ++size)
    for (const Operand &operand : parseInstruction(std::string_view(line).substr(0, size)).operands)
      EXPECT_TRUE(operand.begin <= operand.valueBegin && operand.valueBegin <= operand.end &&
                  operand.end <= size);
}

} // namespace
} // namespace mirscope
