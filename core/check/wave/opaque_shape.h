/// What the name of an opaque opcode tells of it, so that two spellings of one operation hash
/// alike.
///
///   V_SUBREV_U32    V_SUB_U32, with its first two sources swapped
///   V_FMAAK_F32     V_FMA_F32, with a literal as a source
#pragma once

#include "check/wave/program.h"

namespace mirscope::wave {

struct OpaqueShape {
  std::string name;
  Effect effect = Effect::None;
  Arithmetic arithmetic = Arithmetic::None;
  bool swapsSources = false;
  bool commutes = false;
  bool hasLiteral = false;
  /// The literal has 16 bits and a sign.
  bool hasShortLiteral = false;
  /// Its last scalar source is a carry or a selector, of one bit a lane.
  bool readsMask = false;
  /// Its implicit operands are inputs and results, not marks of liveness.
  bool usesImplicit = false;
  /// Its first source is what lanes without a neighbour keep.
  bool isDpp = false;
  bool isCrossLane = false;
  bool diverges = false;
  bool testsResult = false;
  bool isFoldable = false;
  bool isExpanded = false;
  /// A scalar load, each dword of which depends on its own address.
  bool loadsDwords = false;
};

/// `info` is null for an unknown opcode.
OpaqueShape findShape(std::string_view name, const OpcodeInfo *info);

} // namespace mirscope::wave
