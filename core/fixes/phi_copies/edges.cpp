#include "fixes/phi_copies/edges.h"

#include "fixes/interval_upkeep.h"

#include <llvm/CodeGen/LiveVariables.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/MachinePostDominators.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

class EdgeSplitter {
public:
  explicit EdgeSplitter(Context &context)
      : context_(context), variables_(liveVariables(context)),
        intervals_(IntervalUpkeep(context).intervals()) {
    if (auto *found = context.pass.getAnalysisIfAvailable<MachineLoopInfoWrapperPass>())
      loops_ = &found->getLI();
  }

  void run() {
    if ((!variables_ && !intervals_) || llvmFlag("disable-phi-elim-edge-splitting"))
      return;
    for (MachineBasicBlock &block : context_.function)
      if (!block.isEHPad())
        for (MachineInstr &phi : block.phis())
          for (unsigned operand = 1; operand < phi.getNumOperands(); operand += 2)
            consider(phi, phi.getOperand(operand).getReg(), *phi.getOperand(operand + 1).getMBB());
    if (changed_)
      recomputeDominators(context_);
  }

private:
  const MachineLoop *loopOf(const MachineBasicBlock &block) const {
    return loops_ ? loops_->getLoopFor(&block) : nullptr;
  }

  bool isLiveInto(Register reg, const MachineBasicBlock &block) const {
    return intervals_ ? intervals_->isLiveInToMBB(intervals_->getInterval(reg), &block)
                      : variables_->isLiveIn(reg, block);
  }

  /// Reads by PHIs do not count.
  bool isLiveOutOf(Register reg, const MachineBasicBlock &block) const {
    if (!intervals_)
      return variables_->isLiveOut(reg, block);
    return any_of(block.successors(),
                  [&](const MachineBasicBlock *next) { return isLiveInto(reg, *next); });
  }

  /// By block number, as they were before any split. Without these, LLVM takes even a PHI's `undef`
  /// source to be live through the new block.
  std::vector<SparseBitVector<>> *liveInSets() {
    if (!variables_)
      return nullptr;
    if (!liveIns_.empty())
      return &liveIns_;
    liveIns_.resize(context_.function.getNumBlockIDs());
    for (unsigned index = 0; index < context_.registers.getNumVirtRegs(); ++index) {
      const Register reg = Register::index2VirtReg(index);
      const MachineInstr *definition = context_.registers.getUniqueVRegDef(reg);
      if (!definition)
        continue;
      const LiveVariables::VarInfo &live = variables_->getVarInfo(reg);
      for (const unsigned block : live.AliveBlocks)
        liveIns_[block].set(index);
      for (const MachineInstr *kill : live.Kills)
        if (kill->getParent() != definition->getParent())
          liveIns_[kill->getParent()->getNumber()].set(index);
    }
    return &liveIns_;
  }

  bool isBackEdge(const MachineBasicBlock &from, const MachineBasicBlock &to) const {
    const MachineLoop *loop = loopOf(to);
    return &from == &to || (loop && loop->getHeader() == &to && loopOf(from) == loop);
  }

  /// Empty where splitting would not help.
  std::string reasonToSplit(Register source, const MachineBasicBlock &from,
                            const MachineBasicBlock &to) const {
    if (isBackEdge(from, to) && !splitsAll_)
      return "";
    const bool outlivesCopy = isLiveOutOf(source, from);
    if (!outlivesCopy && !looksAtDyingSources_)
      return "";
    if (outlivesCopy && !isLiveInto(source, to))
      return fmt::format("{} stays live for another successor", context_.name(source));
    if (const MachineLoop *loop = loopOf(from); loop && !loop->contains(loopOf(to)))
      return fmt::format("the copy of {} would run in a loop that this edge leaves",
                         context_.name(source));
    return splitsAll_ ? "a flag asks for every one to be split" : "";
  }

  void consider(MachineInstr &phi, Register source, MachineBasicBlock &from) {
    MachineBasicBlock &to = *phi.getParent();
    const std::string reason = from.succ_size() == 1 ? "" : reasonToSplit(source, from, to);
    if (reason.empty())
      return;
    const std::string edge = fmt::format("The edge from {} to {} is critical, and {}",
                                         Context::name(from), Context::name(to), reason);
    const MachineBasicBlock *middle = from.SplitCriticalEdge(&to, context_.pass, liveInSets());
    if (!middle) {
      if (unsplittable_.insert({&from, &to}).second)
        context_.tell({&phi}, "{}, but the target cannot split it.", edge);
      return;
    }
    changed_ = true;
    Instrs edited;
    append_range(edited, make_pointer_range(to.phis()));
    append_range(edited, make_pointer_range(from.terminators()));
    context_.tell(edited, "{}: split it with {}.", edge, Context::name(*middle));
  }

  Context &context_;
  LiveVariables *variables_;
  LiveIntervals *intervals_;
  const MachineLoopInfo *loops_ = nullptr;
  const bool splitsAll_ = llvmFlag("phi-elim-split-all-critical-edges");
  const bool looksAtDyingSources_ = llvmFlag("no-phi-elim-live-out-early-exit");
  DenseSet<std::pair<const MachineBasicBlock *, const MachineBasicBlock *>> unsplittable_;
  std::vector<SparseBitVector<>> liveIns_;
  bool changed_ = false;
};

} // namespace

LiveVariables *liveVariables(const Context &context) {
  auto *found = context.pass.getAnalysisIfAvailable<LiveVariablesWrapperPass>();
  return found ? &found->getLV() : nullptr;
}

void recomputeDominators(const Context &context) {
  if (auto *found = context.pass.getAnalysisIfAvailable<MachineDominatorTreeWrapperPass>())
    found->getDomTree().recalculate(context.function);
  if (auto *found = context.pass.getAnalysisIfAvailable<MachinePostDominatorTreeWrapperPass>())
    found->getPostDomTree().recalculate(context.function);
}

void splitPhiEdges(Context &context) { EdgeSplitter(context).run(); }

} // namespace mirscope::fixes
