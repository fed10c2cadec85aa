#include "capture/operand_roles.h"

#include "support/text.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/MC/MCInstrInfo.h>

namespace llvm::AMDGPU {
enum class OpName : std::uint8_t;
OpName getOperandIdxName(std::uint16_t opcode, std::int16_t index);
} // namespace llvm::AMDGPU

namespace mirscope::capture {
namespace {

/// A word for each operand: the name of its role, the bits of its element, or a dash.
struct Specimen {
  std::string_view opcode;
  std::string_view operands;
};

constexpr auto knownOpcodes = std::to_array<Specimen>({
    {"V_FMA_F32_e64", "- src0_modifiers src0 src1_modifiers src1 src2_modifiers src2 clamp omod"},
    {"V_DUAL_CNDMASK_B32_e32_X_FMA_F32_e64_e96_gfx1250",
     "- - src0_modifiers src0 src1_modifiers src1 src2 src0_modifiers src0 src1_modifiers src1 "
     "src2_modifiers src2"},
    {"V_DUAL_FMA_F64_e64_X_ADD_F32_e32_e96_gfx1250", "- - - 64 - - src2_modifiers"},
    {"V_DUAL_FMAMK_F32_X_FMAAK_F32_gfx11", "- - - literal - - - literal"},
    {"S_MOVK_I32", "- literal"},
    {"V_MOV_B32_dpp", "- old - dpp_ctrl row_mask bank_mask bound_ctrl"},
    {"V_BITOP3_B32_e64", "- - - - bitop3"},
    {"GLOBAL_LOAD_DWORD_SADDR", "- saddr vaddr offset hint"},
    {"BUFFER_STORE_DWORD_OFFEN", "data - srsrc soffset"},
    {"S_LOAD_DWORD_IMM", "- saddr"},
    {"DS_WRITE2_B32", "vaddr data data offset offset"},
    {"DS_PARAM_LOAD", "- - - hint hint"},
    {"V_INTERP_P10_F32_inreg", "- - - - - - - - hint"},
    {"SI_BLOCK_SPILL_V1024_SAVE", "- - - - mask"},
    {"SI_CS_CHAIN_TC_W32", "- - - mask"},
    {"S_MOV_B32", "- 32"},
    {"S_MOV_B64", "- 64"},
    {"V_WRITELANE_B32", "- 32"},
    {"V_FMAAK_F16", "- 16 - 16"},
    {"V_FMAAK_F32", "- 32 - 32"},
    {"V_FMAAK_F64", "- 64 - 64"},
    {"V_ADD_F16_sdwa", "- - 16"},
    {"V_ADD_F32_sdwa", "- - 32 - - - - dst_sel dst_unused src0_sel src1_sel"},
    {"V_ADD_U16_sdwa", "- - 16"},
    {"V_CMP_LT_I16_e64", "- 16"},
    {"V_CVT_F32_BF16_e64", "- - 16"},
    {"V_PK_ADD_BF16", "- - 16"},
    {"V_PK_ADD_F16", "- - 16 - - - mirror mirror mirror mirror"},
    {"V_PK_ADD_U16", "- - 16"},
    {"V_PK_ADD_F32", "- - 32"},
    {"V_PK_MOV_B32", "- - 32"},
    {"V_DOT2_BF16_BF16_e64_dpp", "- - - - - 16 - 16"},
    {"V_DOT2C_F32_F16_e64_dpp", "- - - - - 16"},
    {"V_MFMA_I32_4X4X4I8_e64", "- - - 32"},
    {"V_MFMA_F32_4X4X1F32_e64", "- - - 32"},
    {"V_MFMA_F64_16X16X4F64_e64", "- - - 64"},
});

unsigned nameOfOperand(unsigned opcode, unsigned index) {
  return static_cast<unsigned>(llvm::AMDGPU::getOperandIdxName(opcode, index));
}

} // namespace

OperandRoles::OperandRoles(const llvm::MCInstrInfo &instrs) : instrs_(instrs) {
  llvm::StringMap<std::string_view> wanted;
  for (const Specimen &specimen : knownOpcodes)
    wanted[specimen.opcode] = specimen.operands;
  for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); ++opcode)
    for (unsigned index = 0;
         const std::string_view word : split(wanted.lookup(instrs.getName(opcode)), ' ')) {
      if (const auto bits = parseNumber<unsigned>(word))
        bitsByType_[instrs.get(opcode).operands()[index].OperandType] = *bits;
      else if (word != "-")
        rolesByName_[nameOfOperand(opcode, index)] = operandRoleNamed(word);
      ++index;
    }
}

void OperandRoles::describe(unsigned opcode, unsigned index, OperandInfo &operand) const {
  if (const auto role = rolesByName_.find(nameOfOperand(opcode, index)); role != rolesByName_.end())
    operand.role = role->second;
  if (const auto bits = bitsByType_.find(instrs_.get(opcode).operands()[index].OperandType);
      bits != bitsByType_.end())
    operand.elementBits = bits->second;
}

} // namespace mirscope::capture
