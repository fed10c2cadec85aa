/// Picks the VGPR that a value passes through on its way into an AGPR.
///
/// Neighbouring destinations take turns among three, which hides the wait between a read and its
/// write: the reserved VGPR, then the first and the second free ones. Nothing is ever spilled.
/// Off finds free ones as LLVM 16 did, from kill flags, and prefers one that stays unused longest.
#pragma once

#include "fixes/context.h"

namespace mirscope::fixes {

class Temporaries {
public:
  explicit Temporaries(Context &context) : context_(context) {}

  /// For the write to `agpr` that is about to go before `copy`.
  llvm::MCRegister choose(llvm::MachineInstr &copy, llvm::MCRegister agpr);

private:
  llvm::MCRegister reserved(const llvm::MachineInstr &copy);

  Context &context_;
  llvm::MCRegister reserved_;
};

/// The number in a register's name, or in that of its first part: 4 for `a[4:7]`.
unsigned hardwareIndex(const Context &context, llvm::MCRegister reg);

} // namespace mirscope::fixes
