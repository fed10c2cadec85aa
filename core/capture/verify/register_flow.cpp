#include "capture/verify/register_flow.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace mirscope::capture {
namespace {

class RegisterFollower {
public:
  explicit RegisterFollower(const llvm::MachineFunction &function)
      : latest_(function.getRegInfo().getNumVirtRegs()), blocks_(function.getNumBlockIDs()) {}

  bool follow(const llvm::MachineInstr &instr) {
    const llvm::MachineBasicBlock *block = instr.getParent();
    llvm::SmallVector<std::pair<const llvm::MachineOperand *, BlockMentions *>, 8> flagged;
    for (const llvm::MachineOperand &operand : instr.operands()) {
      if (!operand.isReg() || !operand.getReg().isVirtual() || operand.isDebug())
        continue;
      const unsigned number = operand.getReg().virtRegIndex();
      if (number >= latest_.size())
        return false;
      BlockMentions &mentions = latest_[number];
      if (mentions.block != block && mentions.block != nullptr)
        earlier_.emplace_back(number, std::exchange(mentions, {}));
      mentions.block = block;
      mentions.last = &operand;
      if (operand.readsReg() && !read(instr, operand, mentions))
        return false;
      if (operand.isDef() || (operand.isKill() && operand.readsReg()))
        flagged.emplace_back(&operand, &mentions);
    }
    for (const auto &[operand, mentions] : flagged)
      mentions->makes = mentions->makes && operand->isDef() && !operand->isDead();
    for (const auto &[operand, mentions] : flagged) {
      mentions->makes = mentions->makes || (operand->isDef() && !operand->isDead());
      mentions->last = operand->isDef() ? operand : mentions->last;
    }
    return true;
  }

  bool visitAll(llvm::function_ref<void(const RegisterFlow &)> visit) {
    std::ranges::sort(earlier_, std::greater(), &Numbered<BlockMentions>::first);
    std::ranges::sort(needs_, std::greater(), &Numbered<const llvm::MachineBasicBlock *>::first);
    for (unsigned number = 0; number < latest_.size(); ++number) {
      mentions_.assign(latest_[number].block != nullptr ? 1 : 0, latest_[number]);
      take(earlier_, number, mentions_);
      take(needs_, number, work_);
      const llvm::Register reg = llvm::Register::index2VirtReg(number);
      passed_.clear();
      if (!work_.empty() && !walk(reg))
        return false;
      visit({reg, mentions_, passed_});
    }
    return true;
  }

private:
  template <class Item> using Numbered = std::pair<unsigned, Item>;
  /// The last register that the block was found to make, and to be needed after.
  struct Marks {
    llvm::Register makes;
    llvm::Register neededAfter;
  };

  template <class Item>
  static void take(std::vector<Numbered<Item>> &from, unsigned number, std::vector<Item> &into) {
    for (; !from.empty() && from.back().first == number; from.pop_back())
      into.push_back(from.back().second);
  }

  bool read(const llvm::MachineInstr &instr, const llvm::MachineOperand &operand,
            const BlockMentions &mentions) {
    const unsigned number = operand.getReg().virtRegIndex();
    if (instr.isPHI()) {
      const llvm::MachineOperand *edge = std::next(&operand);
      if (edge == instr.operands_end() || !edge->isMBB())
        return false;
      needs_.emplace_back(number, edge->getMBB());
    } else if (!mentions.makes) {
      for (const llvm::MachineBasicBlock *from : mentions.block->predecessors())
        needs_.emplace_back(number, from);
    }
    return true;
  }

  bool walk(llvm::Register reg) {
    for (const BlockMentions &mentions : mentions_)
      if (mentions.makes)
        blocks_[mentions.block->getNumber()].makes = reg;
    while (!work_.empty()) {
      const llvm::MachineBasicBlock *block = work_.back();
      work_.pop_back();
      if (block->getNumber() < 0)
        return false;
      Marks &marks = blocks_[block->getNumber()];
      if (std::exchange(marks.neededAfter, reg) == reg || marks.makes == reg)
        continue;
      passed_.push_back(block);
      llvm::append_range(work_, block->predecessors());
    }
    for (BlockMentions &mentions : mentions_)
      mentions.neededAfter = blocks_[mentions.block->getNumber()].neededAfter == reg;
    return true;
  }

  /// By register, for the last block that mentions it. Most registers stay in one.
  std::vector<BlockMentions> latest_;
  std::vector<Numbered<BlockMentions>> earlier_;
  /// The blocks at whose end a register is read from.
  std::vector<Numbered<const llvm::MachineBasicBlock *>> needs_;
  std::vector<Marks> blocks_;

  std::vector<BlockMentions> mentions_;
  std::vector<const llvm::MachineBasicBlock *> work_;
  std::vector<const llvm::MachineBasicBlock *> passed_;
};

} // namespace

bool followRegisters(const llvm::MachineFunction &function,
                     llvm::function_ref<void(const RegisterFlow &)> visit) {
  RegisterFollower follower(function);
  for (const llvm::MachineBasicBlock &block : function)
    for (const llvm::MachineInstr &instr : block.instrs())
      if (!follower.follow(instr))
        return false;
  return follower.visitAll(visit);
}

} // namespace mirscope::capture
