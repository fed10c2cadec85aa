#include "isa/wave_size.h"

#include "isa/opcode.h"
#include "support/text.h"

namespace mirscope::isa {
namespace {

std::optional<unsigned> lanesOf(const Syntax &syntax, const Operand &mask) {
  if (mask.reg().isPhysical())
    return 32 * mask.reg().dwords();
  const std::string_view regClass = syntax.regClass(mask);
  if (!mask.reg().isWhole() || !startsWithAny(regClass, {"sreg_", "sgpr_"}))
    return std::nullopt;
  return parseNumber<unsigned>(regClass.substr(5, 2));
}

/// Of the lane mask that it writes, if it writes one.
std::optional<unsigned> lanesWritten(const Syntax &syntax) {
  const Opcode &opcode = describe(syntax.opcode);
  const bool makesMask = opcode.form == Form::SaveExec || opcode.form == Form::If ||
                         opcode.form == Form::Else || opcode.form == Form::IfBreak ||
                         opcode.form == Form::EnterWholeWave ||
                         (opcode.form == Form::Compare && opcode.has(Quirk::Vector));
  for (const Operand &operand : syntax.operands) {
    if (!operand.isDef)
      continue;
    // People write an implicit `$vcc` for either size, but `$vcc_lo` only for 32.
    if (operand.isImplicit ? operand.reg() == Reg::physical(RegFile::Vcc, 0) &&
                                 opcode.has(Quirk::Vector) && !opcode.mayMove()
                           : makesMask || operand.reg().file == RegFile::Exec)
      return operand.reg() == Reg::physical(RegFile::Exec, 1) ? 64 : lanesOf(syntax, operand);
  }
  return std::nullopt;
}

} // namespace

void WaveSizeClues::add(const Syntax &syntax) {
  if (const auto lanes = lanesWritten(syntax); lanes == 32U || lanes == 64U)
    size_ = std::max(size_, lanes);
}

unsigned waveSizeOf(const Subtarget &subtarget, const Snapshot &snapshot) {
  if (subtarget.waveSize)
    return *subtarget.waveSize == 32 ? 32 : 64;
  WaveSizeClues clues;
  for (const BlockRef &block : snapshot.blocks)
    for (const Instr *instr : block->instrs)
      clues.add(instr->syntax());
  return clues.waveSize().value_or(64);
}

} // namespace mirscope::isa
