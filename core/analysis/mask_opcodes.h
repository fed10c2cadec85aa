/// What each instruction that works on lane masks does, in a few primitive operations. A pseudo and
/// its lowered form come out alike.
///
///   %1 = SI_IF %0      scratch = exec & ~%0;  exec = exec & %0;  %1 = scratch
#pragma once

#include "analysis/exec.h"
#include "analysis/mask_algebra.h"

namespace mirscope {

struct MaskOperand {
  enum class Kind : std::uint8_t { Unknown, Register, Constant };
  Kind kind = Kind::Unknown;
  /// As wide as the wave.
  Reg reg;
  std::int64_t constant = 0;
};

struct MaskOp {
  MaskOperand result;
  Logic logic = Logic::A;
  MaskOperand a;
  MaskOperand b;
  /// Widens the result to whole quads.
  bool toQuads = false;
  /// Where the opcode alone says what kind of region a write to EXEC opens.
  std::optional<RegionKind> kind;
  /// `SI_ELSE` restores EXEC at the top of its block, where its lowering puts that.
  bool atBlockTop = false;
};

class MaskOpcodes {
public:
  explicit MaskOpcodes(const Listing &listing);

  Reg exec() const { return Reg::physical(RegFile::Exec, 0, dwords_); }
  /// Holds a value between the operations of one instruction.
  Reg scratch() const { return Reg::physical(RegFile::None, 0, dwords_); }

  /// Empty for any other instruction.
  std::vector<MaskOp> decode(const Instr &instr) const;

private:
  MaskOperand operand(const Instr &instr, std::size_t index) const;
  std::vector<MaskOp> decodeScalar(const Instr &instr, std::string_view name) const;
  std::vector<MaskOp> decodeCompare(const Instr &instr) const;
  std::vector<MaskOp> decodePseudo(const Instr &instr) const;
  std::vector<MaskOp> saving(const Instr &instr, MaskOp write) const;

  const Listing &listing_;
  unsigned dwords_;
};

/// Whether an instruction's implicit write to EXEC leaves it as it was.
bool putsExecBack(const Instr &instr);

} // namespace mirscope
