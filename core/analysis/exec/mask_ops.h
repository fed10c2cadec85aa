/// The operations of an instruction that work on whole lane masks.
///
///   %1 = SI_IF %0      t = exec & ~%0;  exec = exec & %0;  %1 = t
#pragma once

#include "analysis/exec/exec.h"
#include "analysis/exec/mask_algebra.h"
#include "isa/decoder.h"

namespace mirscope {

struct MaskOperand {
  enum class Kind : std::uint8_t { Unknown, Register, Constant };

  Kind kind = Kind::Unknown;
  /// As wide as the wave. A temporary of the instruction is in no file.
  Reg reg;
  std::int64_t constant = 0;

  bool isTemporary() const { return kind == Kind::Register && reg.file == RegFile::None; }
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
  bool atBlockTop = false;
};

/// Empty for any other instruction, and for a move that has nothing to do with EXEC.
std::vector<MaskOp> findMaskOps(isa::Decoder &decoder, Row row);

} // namespace mirscope
