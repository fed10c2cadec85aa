/// What the parts of control flow lowering share.
///
///   %3 = SI_IF %2, %bb.4      %3 = COPY $exec
///                             %9 = S_AND_B64 %3, %2
///                             $exec = S_MOV_B64_term %9
///                             S_CBRANCH_EXECZ %bb.4
///   SI_END_CF %3              $exec = S_OR_B64 $exec, %3
#pragma once

#include "fixes/interval_upkeep.h"
#include "fixes/phi_copies/edges.h"

#include <llvm/CodeGen/LiveVariables.h>

namespace mirscope::fixes {

struct MaskLowering {
  explicit MaskLowering(Context &host)
      : context(host), variables(liveVariables(host)), upkeep(host) {}

  /// Gives `reader` the operand of a pseudo, and the kill with it.
  void handOver(llvm::MachineOperand &operand, const llvm::MachineInstrBuilder &reader) const {
    reader.add(operand);
    if (variables && operand.isReg() && operand.getReg().isVirtual())
      variables->replaceKillInstruction(operand.getReg(), *operand.getParent(), *reader);
  }

  Context &context;
  llvm::LiveVariables *variables;
  IntervalUpkeep upkeep;
  /// Registers that hold all of EXEC as it was before an `SI_IF`.
  llvm::DenseSet<llvm::Register> wholeMasks;
  /// What each `SI_END_CF` became.
  llvm::SetVector<llvm::MachineInstr *> restores;
};

/// The stage of the fix: where the OR that `SI_END_CF` becomes is put.
void lowerEndCf(MaskLowering &lowering, llvm::MachineInstr &pseudo);

/// Erases each restore that an outer one repeats before anything depends on EXEC.
void eraseRedundantRestores(MaskLowering &lowering);

/// Rewrites `x & (x & y)` as `x & y`, and the same for OR, from `start` to the end of its block.
void simplifyMasks(MaskLowering &lowering, const Place &start);

/// Bits of AMDGPU's `TSFlags`.
enum class Unit : std::uint8_t { Scalar = 1, Vector = 2 };

inline bool runsOn(const llvm::MachineInstr &instr, Unit unit) {
  return (instr.getDesc().TSFlags & static_cast<unsigned>(unit)) != 0;
}

} // namespace mirscope::fixes
