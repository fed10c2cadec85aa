/// The IR that instruction selection made an instruction from.
///
///   DS_READ_B128 %22 :: (load (s128) from %ir.p1)       %x1 = load <4 x float>, ptr %p1
///
/// LLVM keeps no such link. The block is its own word; the lines are inferred, from a memory
/// operand's pointer or a shared debug location, and without either there are none.
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct IrLine {
  /// Counted from 0, in the IR that selection was given.
  std::size_t line = 0;
  std::string text;
  /// The IR pass that added it; empty if the first IR of the trace has it.
  std::optional<PassIndex> addedBy;
};

struct IrOrigin {
  /// The last pass that changed the IR, or the first that has it. Empty where the trace has none.
  std::optional<PassIndex> pass;
  /// Without its `%`; empty where unknown.
  std::string block;
  /// Those that fit equally well. None where too many do.
  std::vector<IrLine> lines;
};

/// `instr` and `block` are as the pass `selection` left them.
IrOrigin findIrOrigin(const FunctionTrace &function, PassIndex selection, const Instr &instr,
                      const BlockHeader &block);

} // namespace mirscope
