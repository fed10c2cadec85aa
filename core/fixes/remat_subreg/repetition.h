/// Puts a clone of a copy's source definition in the copy's place.
///
///   undef %0.sub1 = S_MOV_B32 undef %0.sub1
///   %1 = COPY %0.sub1                  off   %1 = S_MOV_B32 undef %1.sub1
///                                      on    %1 = S_MOV_B32 undef %1
#pragma once

#include "fixes/remat_subreg/joining.h"

namespace mirscope::fixes {

struct Repetition {
  llvm::MachineInstr &copy;
  llvm::MachineInstr &definition;
  Join join;
  /// Whether the destination keeps its own size, though the copy read only a part.
  bool staysNarrow = false;
  /// The class that a virtual destination ends with.
  const llvm::TargetRegisterClass *resultClass = nullptr;
};

/// Erases the copy, and the definition too if that leaves it dead. Keeps the intervals right.
void repeatDefinition(Context &context, const Repetition &plan, llvm::LiveIntervals &intervals);

} // namespace mirscope::fixes
