/// Which blocks each virtual register must outlast, as LLVM's verifier sees it, at a cost that
/// grows with the live ranges.
///
///   bb.0  %1 = ...            makes it; needed after
///   bb.1                      needed after
///   bb.2  ... = USE %1        its last mention
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/CodeGen/Register.h>

#include <span>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace mirscope::capture {

/// What one block does with one register.
struct BlockMentions {
  /// A write, where the last instruction both reads and writes it.
  const llvm::MachineOperand *last = nullptr;
  const llvm::MachineBasicBlock *block = nullptr;
  /// The block gives it a value that no flag ends.
  bool makes = false;
  bool neededAfter = false;
};

struct RegisterFlow {
  llvm::Register reg;
  std::span<const BlockMentions> mentions;
  /// The blocks that it is needed after, and that do not make it.
  std::span<const llvm::MachineBasicBlock *const> passesThrough;
};

/// Visits every virtual register. Returns false, at any point, where the function is too broken to
/// follow.
bool followRegisters(const llvm::MachineFunction &function,
                     llvm::function_ref<void(const RegisterFlow &)> visit);

} // namespace mirscope::capture
