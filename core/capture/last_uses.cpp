#include "capture/last_uses.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace mirscope::capture {
namespace {

struct Mentions {
  const llvm::MachineBasicBlock *block = nullptr;
  const llvm::MachineOperand *last = nullptr;
  bool staysInBlock = true;

  void add(const llvm::MachineOperand &operand, const llvm::MachineInstr &instr) {
    const bool sameInstr = last != nullptr && last->getParent() == &instr;
    if (block == nullptr)
      staysInBlock = !operand.readsReg();
    else if (block != instr.getParent() || (instr.isPHI() && operand.isUse()))
      staysInBlock = false;
    block = instr.getParent();
    // An instruction that also writes the register does not end it.
    if (!sameInstr || !last->isDef())
      last = &operand;
  }
};

} // namespace

LastUses::LastUses(const llvm::MachineFunction &function) {
  std::vector<Mentions> registers(function.getRegInfo().getNumVirtRegs());
  if (registers.empty())
    return;
  for (const llvm::MachineBasicBlock &block : function)
    for (const llvm::MachineInstr &instr : block.instrs())
      for (const llvm::MachineOperand &operand : instr.operands())
        if (operand.isReg() && operand.getReg().isVirtual() && !operand.isDebug() &&
            operand.getReg().virtRegIndex() < registers.size())
          registers[operand.getReg().virtRegIndex()].add(operand, instr);
  for (const Mentions &reg : registers)
    if (reg.last != nullptr && reg.staysInBlock && reg.last->isUse() && reg.last->readsReg() &&
        !reg.last->isKill() && !reg.last->getParent()->isBundled())
      marked_.emplace_back(const_cast<llvm::MachineOperand *>(reg.last))->setIsKill();
}

LastUses::~LastUses() {
  for (llvm::MachineOperand *operand : marked_)
    operand->setIsKill(false);
}

} // namespace mirscope::capture
