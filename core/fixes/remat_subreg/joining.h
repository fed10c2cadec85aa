/// Whether the coalescer could make one register of the two sides of a copy.
///
///   undef %0.sub1 = S_MOV_B32 7
///   %1 = COPY %0.sub1             %1 would be sub1 of the joined register
///   %1 = S_ADD_U32 1, %1          but this writes it while %0.sub1 is still needed
///   use %0
///
/// LLVM's own test is private. This one errs towards "joinable", which leaves a copy to LLVM.
#pragma once

#include "fixes/context.h"

namespace llvm {
class LiveIntervals;
} // namespace llvm

namespace mirscope::fixes {

/// One side of a copy, and the part of the joined register that it would be.
struct JoinSide {
  llvm::Register reg;
  /// 0 for all of it.
  unsigned index = 0;
};

struct Join {
  JoinSide source;
  /// If physical, the register that would hold all of the source.
  JoinSide destination;
  /// Null where the destination is physical.
  const llvm::TargetRegisterClass *joinedClass = nullptr;
};

/// Empty where no register could hold both sides. The source must be virtual.
std::optional<Join> shapeOfJoin(const Context &context, llvm::MachineInstr &copy,
                                llvm::LiveIntervals &intervals);

struct Interference {
  const llvm::MachineInstr *write = nullptr;
  llvm::Register written;
  llvm::Register stillLive;
};

/// A write to one virtual side that would destroy a different value in the other.
std::optional<Interference> findInterference(const Context &context, const Join &join,
                                             llvm::LiveIntervals &intervals);

} // namespace mirscope::fixes
