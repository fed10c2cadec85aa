/// Keeps LLVM's live intervals true through edits, where there are any.
///
/// Instructions get their slots as they come and go. The intervals of the registers that they name
/// are computed afresh at the end, so nothing may ask about those in between.
#pragma once

#include "fixes/context.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/CodeGen/LiveIntervals.h>

namespace mirscope::fixes {

class IntervalUpkeep {
public:
  explicit IntervalUpkeep(const Context &context) : context_(context) {
    if (auto *found = context.pass.getAnalysisIfAvailable<llvm::LiveIntervalsWrapperPass>())
      intervals_ = &found->getLIS();
    if (auto *found = context.pass.getAnalysisIfAvailable<llvm::SlotIndexesWrapperPass>())
      slots_ = &found->getSI();
  }

  /// Null where LLVM has none.
  llvm::LiveIntervals *intervals() const { return intervals_; }

  llvm::MachineInstr *added(llvm::MachineInstr *instr) {
    if (slots_)
      slots_->insertMachineInstrInMaps(*instr);
    touch(*instr);
    return instr;
  }

  void erase(llvm::MachineInstr &instr) {
    if (slots_)
      slots_->removeMachineInstrFromMaps(instr);
    touch(instr);
    instr.eraseFromParent();
  }

  void touch(const llvm::MachineInstr &instr) {
    for (const llvm::MachineOperand &operand : instr.operands())
      if (intervals_ && operand.isReg() && operand.getReg().isVirtual())
        stale_.insert(operand.getReg());
  }

  void finish() {
    if (!intervals_)
      return;
    for (const llvm::Register reg : stale_.takeVector()) {
      if (intervals_->hasInterval(reg))
        intervals_->removeInterval(reg);
      if (!context_.registers.reg_nodbg_empty(reg))
        intervals_->createAndComputeVirtRegInterval(reg);
    }
    // LLVM computes these again when they are next asked for.
    intervals_->removeAllRegUnitsForPhysReg(context_.physical("EXEC"));
    intervals_->removeAllRegUnitsForPhysReg(context_.physical("SCC"));
  }

private:
  const Context &context_;
  llvm::LiveIntervals *intervals_ = nullptr;
  llvm::SlotIndexes *slots_ = nullptr;
  llvm::SetVector<llvm::Register> stale_;
};

} // namespace mirscope::fixes
