#include "capture/live_variables_check.h"

#include <llvm/CodeGen/LiveVariables.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace mirscope::capture {
namespace {

class LiveVariablesCheck {
public:
  LiveVariablesCheck(llvm::LiveVariables &analysis, const llvm::MachineFunction &function)
      : analysis_(analysis), function_(function),
        registers_(function.getRegInfo().getNumVirtRegs()), seenFor_(function.getNumBlockIDs()) {}

  bool run() {
    for (const llvm::MachineBasicBlock &block : function_)
      for (const llvm::MachineInstr &instr : block.instrs())
        if (instr.isBundled() || !follow(instr))
          return false;
    for (unsigned number = 0; number < registers_.size(); ++number)
      if (!isAliveWhereNeeded(number))
        return false;
    return true;
  }

private:
  using Blocks = llvm::SmallVector<const llvm::MachineBasicBlock *, 2>;
  struct Flow {
    /// The blocks that give it a value which lasts to their end, or so far.
    Blocks madeIn;
    Blocks neededAfter;

    bool isMadeIn(const llvm::MachineBasicBlock *block) const {
      return !madeIn.empty() && madeIn.back() == block;
    }
    void endIn(const llvm::MachineBasicBlock *block) {
      if (isMadeIn(block))
        madeIn.pop_back();
    }
  };

  Flow *flowOf(const llvm::MachineOperand &operand) {
    const bool known = operand.isReg() && !operand.isDebug() && operand.getReg().isVirtual() &&
                       operand.getReg().virtRegIndex() < registers_.size();
    return known ? &registers_[operand.getReg().virtRegIndex()] : nullptr;
  }

  bool read(const llvm::MachineInstr &instr, const llvm::MachineOperand &operand, Flow &flow) {
    if (instr.isPHI()) {
      const llvm::MachineOperand *edge = std::next(&operand);
      if (edge == instr.operands_end() || !edge->isMBB())
        return false;
      flow.neededAfter.push_back(edge->getMBB());
    } else if (!flow.isMadeIn(instr.getParent())) {
      llvm::append_range(flow.neededAfter, instr.getParent()->predecessors());
    }
    return !operand.isKill() ||
           llvm::is_contained(analysis_.getVarInfo(operand.getReg()).Kills, &instr);
  }

  bool follow(const llvm::MachineInstr &instr) {
    const llvm::MachineBasicBlock *block = instr.getParent();
    for (const llvm::MachineOperand &operand : instr.operands())
      if (Flow *flow = flowOf(operand); flow && operand.readsReg() && !read(instr, operand, *flow))
        return false;
    for (const llvm::MachineOperand &operand : instr.operands())
      if (Flow *flow = flowOf(operand);
          flow && (operand.isDead() || (operand.isKill() && operand.readsReg())))
        flow->endIn(block);
    for (const llvm::MachineOperand &operand : instr.all_defs())
      if (Flow *flow = flowOf(operand); flow && !operand.isDead() && !flow->isMadeIn(block))
        flow->madeIn.push_back(block);
    return true;
  }

  bool isAliveWhereNeeded(unsigned number) {
    const llvm::Register reg = llvm::Register::index2VirtReg(number);
    const auto &alive = analysis_.getVarInfo(reg).AliveBlocks;
    Flow &flow = registers_[number];
    for (const llvm::MachineBasicBlock *block : flow.madeIn)
      seenFor_[block->getNumber()] = reg;
    unsigned passed = 0;
    while (!flow.neededAfter.empty()) {
      const llvm::MachineBasicBlock *block = flow.neededAfter.pop_back_val();
      if (block->getNumber() < 0)
        return false;
      if (std::exchange(seenFor_[block->getNumber()], reg) == reg)
        continue;
      if (!alive.test(block->getNumber()))
        return false;
      ++passed;
      llvm::append_range(flow.neededAfter, block->predecessors());
    }
    return passed == alive.count();
  }

  llvm::LiveVariables &analysis_;
  const llvm::MachineFunction &function_;
  std::vector<Flow> registers_;
  /// For each block, the last register whose walk came to it.
  std::vector<llvm::Register> seenFor_;
};

} // namespace

bool describes(llvm::LiveVariables &analysis, const llvm::MachineFunction &function) {
  return LiveVariablesCheck(analysis, function).run();
}

} // namespace mirscope::capture
