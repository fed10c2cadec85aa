/// How far down the pipeline a file of MIR has come, read from its text without LLVM.
///
///   %0:_(s32) = G_ADD ...      Generic        %0 = COPY ... ; %0 = S_ADD ...     Virtual
///   %2 = PHI %0, ...           Ssa            $vgpr0 = COPY $vgpr1               Allocated
///
/// One answer serves all the functions of a file.
#pragma once

#include <cstdint>
#include <string_view>

#include "passes/passes.h"

namespace mirscope {

struct MirStage {
  Stage form = Stage::Allocated;
  /// It has a PHI, a REG_SEQUENCE or the like, which the coalescer cannot be given.
  bool needsTwoAddress = false;
  /// It has stack objects, and `localstackalloc` has yet to place them.
  bool needsStackLayout = false;
  /// Where its lane masks show it.
  std::optional<unsigned> waveSize;
};

MirStage readMirStage(std::string_view mir);

} // namespace mirscope
