/// Turns an instruction as a dump spells it into MIR.
///
///   %1 = V_FMAC_F32_e32 %2, %3, %0(tied-def 0)   %1 = V_FMAC_F32_e32 %2, %3, %0
///   INLINEASM &"" [sideeffect], $0:[imm], 3      INLINEASM &"", 1 /* sideeffect */, 13 /* imm */,
///   3 <regmask $sgpr_null ... and 923 more...>     csr_amdgpu
///
/// A dump does not give the number behind an INLINEASM operand that has a class, so that operand is
/// only its comment. Only LLVM 22's call masks get their names.
#pragma once

#include "import/vocabulary.h"

namespace mirscope {

struct InstrLine {
  std::string_view code;
  /// From the comment of a dump: `kernel.cl:12:5`.
  std::string_view source;
  bool opensBundle = false;
};

/// Takes the comment and the brace off a line.
InstrLine splitInstrLine(std::string_view line);

/// Empty where `code` is MIR as it stands.
std::optional<std::string> respell(std::string_view code, Vocabulary &vocabulary);

/// Drops `48B` and the tab that follow it, or the tab alone.
std::string_view withoutSlotIndex(std::string_view line);

/// With this for `-print-regmask-num-regs`, a dump lists all 32-bit registers of a call mask.
inline constexpr unsigned wholeMaskRegisters = 640;

} // namespace mirscope
