#include "driver/queries.h"
#include "harness/programs.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace mirscope {
namespace {

FunctionInfo kernelFor(const std::string &cpu, const std::vector<std::string> &features = {}) {
  return {.subtarget = {.cpu = cpu, .features = Shared(features)},
          .callingConvention = "amdgpu_kernel"};
}

TEST(TargetTable, GivesEachOpcodeTheTraitsThatItsNameImplies) {
  const std::map<std::string, Trait> expected{{"S_ADD_U32", Trait::Salu},
                                              {"V_ADD_U32_e32", Trait::Valu},
                                              {"S_LOAD_DWORD_IMM", Trait::Smem},
                                              {"GLOBAL_LOAD_DWORD", Trait::Vmem},
                                              {"BUFFER_STORE_DWORD_OFFSET", Trait::Vmem},
                                              {"TBUFFER_LOAD_FORMAT_X_OFFSET", Trait::Vmem},
                                              {"IMAGE_LOAD_V1_V1_gfx12", Trait::Vmem},
                                              {"DS_READ_B32", Trait::Lds},
                                              {"EXP_DONE", Trait::Export},
                                              {"V_MOV_B32_dpp", Trait::Dpp},
                                              {"V_MOV_B32_sdwa", Trait::Sdwa},
                                              {"V_MFMA_F32_4X4X1F32_e64", Trait::Mai},
                                              {"V_ACCVGPR_WRITE_B32_e64", Trait::Mai},
                                              {"IMAGE_SAMPLE_V4_V2", Trait::Wqm},
                                              {"IMAGE_STORE_V4_V2", Trait::DisableWqm},
                                              {"SI_SPILL_V32_SAVE", Trait::Spill},
                                              {"SI_SPILL_S64_RESTORE", Trait::Spill},
                                              {"GLOBAL_ATOMIC_ADD", Trait::Atomic},
                                              {"GLOBAL_ATOMIC_ADD_RTN", Trait::Atomic},
                                              {"S_CBRANCH_EXECZ", Trait::ConditionalBranch},
                                              {"KILL", Trait::Meta},
                                              {"G_ADD", Trait::Generic}};
  TargetQuestion question{.opcodes = {"COPY", "V_NOT_AN_OPCODE"}};
  for (const auto &entry : expected)
    question.opcodes.push_back(entry.first);
  const TargetTable table = describeTarget(question).table;
  for (const auto &[opcode, trait] : expected) {
    ASSERT_TRUE(table.opcodes.contains(opcode)) << opcode;
    EXPECT_TRUE(table.opcodes.at(opcode).traits.has(trait)) << opcode;
    EXPECT_FALSE(table.opcodes.at("COPY").traits.has(trait)) << opcode;
  }
  EXPECT_FALSE(table.opcodes.at("DS_READ_B32").traits.has(Trait::Vmem));
  EXPECT_FALSE(table.opcodes.at("GLOBAL_LOAD_DWORD").traits.has(Trait::Atomic));
  EXPECT_FALSE(table.opcodes.contains("V_NOT_AN_OPCODE"));
}

TEST(TargetTable, HasOperandsClassesAndMasks) {
  const TargetTable table =
      describeTarget({.opcodes = {"V_FMAC_F32_e32"},
                      .classes = {"sreg_64", "areg_512", "av_64", "vreg_1", "vs_32", "vgpr_16"},
                      .regMasks = {"csr_amdgpu"},
                      .functions = {kernelFor("gfx908")}})
          .table;
  const OpcodeInfo &fmac = table.opcodes.at("V_FMAC_F32_e32");
  EXPECT_EQ(fmac.operands.at(3), (OperandInfo{"vgpr_32", 0, OperandRole::Src2}));
  EXPECT_THAT(fmac.implicitUses, testing::UnorderedElementsAre("$mode", "$exec"));
  EXPECT_EQ(table.classes.at("sreg_64"), (RegClassInfo{Bank::Sgpr, 64}));
  EXPECT_EQ(table.classes.at("areg_512"), (RegClassInfo{Bank::Agpr, 512}));
  EXPECT_EQ(table.classes.at("av_64"), (RegClassInfo{Bank::Av, 64}));
  EXPECT_EQ(table.classes.at("vgpr_16"), (RegClassInfo{Bank::Vgpr, 16}));
  EXPECT_EQ(table.classes.at("vreg_1").bits, 1U);
  EXPECT_EQ(table.classes.at("vs_32").bank, Bank::Unknown);
  EXPECT_THAT(table.regMasks.at("csr_amdgpu"), testing::IsSupersetOf({"$vgpr40", "$sgpr33"}));
  EXPECT_THAT(table.regMasks.at("csr_amdgpu"), testing::Not(testing::Contains("$vgpr0")));
}

TEST(Subtarget, FollowsTheCpuTheFeaturesAndTheAttributes) {
  FunctionInfo small = kernelFor("gfx900");
  small.attributes["amdgpu-flat-work-group-size"] = "1,256";
  const auto found = describeTarget({.functions = {kernelFor("gfx1030"),
                                                   kernelFor("gfx1030", {"+wavefrontsize64"}),
                                                   kernelFor("gfx900"),
                                                   small,
                                                   kernelFor("gfx9000"),
                                                   {}}})
                         .subtargets;
  EXPECT_EQ(found.at(0).waveSize, 32U);
  EXPECT_EQ(found.at(1).waveSize, 64U);
  // A work-group of 1024 puts four waves on each SIMD, which share its 256 VGPRs.
  EXPECT_EQ(found.at(2).vgprLimit, 64U);
  EXPECT_EQ(found.at(3).vgprLimit, 256U);
  EXPECT_EQ(found.at(3).agprLimit, 0U);
  EXPECT_EQ(found.at(4).waveSize, std::nullopt);
  EXPECT_EQ(found.at(5).vgprLimit, std::nullopt);
}

TEST(Subtarget, OfAnotherTargetIsRefused) {
  EXPECT_THAT([] { describeTarget({.functions = {{.subtarget = {.triple = "x86_64"}}}}); },
              testing::ThrowsMessage<UserError>(testing::HasSubstr("x86_64")));
}

TEST(PassesForStage, AreAllKnownToLlvm) {
  for (const char *property : {"IsSSA", "NoPHIs", "NoVRegs", "Legalized"})
    EXPECT_THAT(passesForStage({.properties = {property}}),
                testing::Each(testing::Truly(test::llcKnowsPass)));
}

} // namespace
} // namespace mirscope
