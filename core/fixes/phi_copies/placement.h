/// Where the copies of a PHI go. These are the two hooks that the fix gave to targets.
///
///   off                          on
///   %11 = COPY %3                %3 = SI_IF ...
///   %3 = SI_IF ...               %11 = S_MOV_B64_term %3
///   ...                          ...
///   SI_END_CF %8                 %8 = COPY %11
///   %8 = COPY %11                SI_END_CF %8
#pragma once

#include "fixes/context.h"

namespace mirscope::fixes {

struct PlacedCopy {
  llvm::MachineInstr *copy = nullptr;
  /// The instruction that the place was chosen by, or should have been. May be null.
  const llvm::MachineInstr *neighbour = nullptr;
  /// To follow "Copy A to B".
  std::string where;
  /// The line that chose the place.
  std::source_location chosenAt;

  PlacedCopy(llvm::MachineInstr *made, const llvm::MachineInstr *by, std::string words,
             std::source_location at = std::source_location::current())
      : copy(made), neighbour(by), where(std::move(words)), chosenAt(at) {}
};

/// `usual` is the point after the PHIs, labels and prologue.
PlacedCopy placeDestinationCopy(const Context &context, const Place &usual,
                                llvm::Register destination, llvm::Register incoming);

/// Before the terminators, or before a call or an `asm goto` that can itself take this edge.
Place usualSourcePlace(const Context &context, llvm::MachineBasicBlock &from,
                       const llvm::MachineBasicBlock &to, llvm::Register source);

PlacedCopy placeSourceCopy(const Context &context, const Place &usual, llvm::Register incoming,
                           llvm::Register source, unsigned subReg);

} // namespace mirscope::fixes
