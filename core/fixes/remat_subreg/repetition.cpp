#include "fixes/remat_subreg/repetition.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveRangeEdit.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

class Rewrite {
public:
  Rewrite(Context &context, const Repetition &plan, LiveIntervals &intervals)
      : context_(context), plan_(plan), intervals_(intervals),
        destination_(plan.join.destination.reg), source_(plan.join.source.reg),
        clone_(makeClone()) {}

  void run() {
    if (destination_.isPhysical())
      fitPhysical();
    else if (plan_.staysNarrow)
      keepNarrow();
    else
      fitVirtual();
    replaceCopy();
    moveDebugValues();
    shrinkSource();
  }

private:
  MachineInstr &makeClone() {
    const auto after = std::next(Place(plan_.copy).before);
    context_.instrInfo.reMaterialize(*plan_.copy.getParent(), after, destination_,
                                     plan_.join.source.index, plan_.definition);
    MachineInstr &clone = *std::prev(after);
    clone.setDebugLoc(plan_.copy.getDebugLoc());
    clone.getOperand(0).setIsDead(false);
    context_.tell({&clone, &plan_.definition},
                  "Clone the {} at the copy, with {} for every mention of {}.",
                  context_.opcodeName(clone), context_.name(destination_), context_.name(source_));
    return clone;
  }

  std::string className() const {
    return StringRef(context_.regInfo.getRegClassName(plan_.resultClass)).lower();
  }

  /// The step that D125657 changed.
  void keepNarrow() {
    const unsigned index = plan_.join.destination.index;
    const std::string part = context_.name(destination_, index);
    context_.registers.setRegClass(destination_, plan_.resultClass);
    clone_.getOperand(0).setSubReg(0);
    clone_.getOperand(0).setIsUndef(false);
    context_.tell(mentions(destination_),
                  "The clone writes just the part that the copy read, so {} stays narrow, as {}: "
                  "drop the index and the undef flag from the result.",
                  context_.name(destination_), className());
    for (MachineOperand &operand : clone_.operands()) {
      if (!operand.isReg() || operand.getReg() != destination_ || operand.getSubReg() != index)
        continue;
      // mode: off
      if (context_.mode == FixMode::Off) {
        context_.tell({&clone_},
                      "Operand {} names {} too, but only the result is looked at: it keeps an "
                      "index that {} does not have.",
                      operand.getOperandNo(), part, className());
        continue;
      }
      // mode: on
      operand.setSubReg(0);
      context_.tell({&clone_}, "Operand {} names {} too: drop its index as well.",
                    operand.getOperandNo(), part);
      // mode: all
    }
  }

  void fitVirtual() {
    const unsigned index = plan_.join.destination.index;
    const bool reclassed = context_.registers.getRegClass(destination_) != plan_.resultClass;
    context_.registers.setRegClass(destination_, plan_.resultClass);
    if (index) {
      widenMentions(index);
      context_.tell(mentions(destination_),
                    "The clone writes more than the copy read, so widen {} to {}: its other "
                    "mentions become {}.",
                    context_.name(destination_), className(), context_.name(destination_, index));
    } else if (reclassed) {
      context_.tell(mentions(destination_), "Constrain {} to {}, which the clone can write.",
                    context_.name(destination_), className());
    }
  }

  void widenMentions(unsigned index) {
    const LiveInterval &live = intervals_.getInterval(destination_);
    for (MachineOperand &operand : context_.registers.reg_operands(destination_)) {
      const MachineInstr &instr = *operand.getParent();
      if (&instr == &clone_)
        continue;
      // What was a whole write must not turn into one that reads the other parts.
      if (operand.isDef())
        operand.setIsUndef(!live.liveAt(intervals_.getInstructionIndex(instr)));
      operand.setSubReg(context_.regInfo.composeSubRegIndices(index, operand.getSubReg()));
    }
  }

  void fitPhysical() {
    const Register wanted = plan_.copy.getOperand(0).getReg();
    MachineOperand &result = clone_.getOperand(0);
    if (result.getReg() == wanted)
      return;
    const std::string written = context_.name(result);
    result.setIsDead(true);
    bool covered = false;
    for (MachineOperand &operand : clone_.implicit_operands()) {
      if (operand.isReg() && operand.isDef() && operand.getReg() == destination_) {
        covered = destination_ == wanted;
        operand.setIsDead(!covered);
      }
    }
    if (!covered)
      clone_.addOperand(MachineOperand::CreateReg(wanted, /*isDef=*/true, /*isImp=*/true));
    context_.tell({&clone_}, "The clone writes {} where the copy wrote {}: define that implicitly.",
                  written, context_.name(wanted));
  }

  void replaceCopy() {
    clone_.setRegisterDefReadUndef(clone_.getOperand(0).getReg());
    const bool handsOver = !plan_.copy.implicit_operands().empty();
    for (const MachineOperand &operand : plan_.copy.implicit_operands())
      if (operand.isReg())
        clone_.addOperand(operand);
    const SlotIndex slot = intervals_.ReplaceMachineInstrInMaps(plan_.copy, clone_).getRegSlot();
    plan_.copy.eraseFromParent();

    for (const MachineOperand &def : clone_.all_defs())
      if (def.getReg().isPhysical())
        for (const MCRegUnit unit : context_.regInfo.regunits(def.getReg()))
          if (LiveRange *range = intervals_.getCachedRegUnit(unit))
            range->createDeadDef(slot, intervals_.getVNInfoAllocator());
    if (destination_.isVirtual())
      recomputeDestination();
    context_.tell(destination_.isVirtual() ? mentions(destination_) : Instrs{&clone_},
                  "Erase the copy{}.",
                  handsOver ? ", and give its implicit operands to the clone" : "");
  }

  void recomputeDestination() {
    intervals_.removeInterval(destination_);
    const LiveInterval &live = intervals_.createAndComputeVirtRegInterval(destination_);
    if (!live.hasSubRanges())
      return;
    bool shortened = false;
    // The copy seemed to define every part that it wrote, and the clone may not.
    for (MachineOperand &use : context_.registers.use_nodbg_operands(destination_)) {
      const LaneBitmask read = context_.regInfo.getSubRegIndexLaneMask(use.getSubReg());
      const SlotIndex slot = intervals_.getInstructionIndex(*use.getParent());
      if (none_of(live.subranges(), [&](const LiveInterval::SubRange &part) {
            return (part.LaneMask & read).any() && part.liveAt(slot);
          })) {
        use.setIsUndef();
        shortened = true;
      }
    }
    if (shortened) {
      intervals_.removeInterval(destination_);
      intervals_.createAndComputeVirtRegInterval(destination_);
    }
  }

  void moveDebugValues() {
    if (!context_.registers.use_nodbg_empty(source_))
      return;
    Instrs moved;
    for (MachineOperand &use : make_early_inc_range(context_.registers.use_operands(source_))) {
      MachineInstr *value = use.getParent();
      if (destination_.isPhysical())
        use.substPhysReg(destination_, context_.regInfo);
      else
        use.setReg(destination_);
      clone_.getParent()->splice(std::next(Place(clone_).before), value->getParent(), value);
      moved.push_back(value);
    }
    if (!moved.empty())
      context_.tell(moved, "The debug values of {} follow it to {}.", context_.name(source_),
                    context_.name(destination_));
  }

  void shrinkSource() {
    SmallVector<MachineInstr *> dead;
    LiveInterval &live = intervals_.getInterval(source_);
    SmallVector<LiveInterval *> pieces;
    Instrs seen = mentions(source_);
    if (intervals_.shrinkToUses(&live, &dead))
      intervals_.splitSeparateComponents(live, pieces);
    const bool originalIsDead = is_contained(dead, &plan_.definition);
    SmallVector<Register> split;
    LiveRangeEdit(nullptr, split, context_.function, intervals_, nullptr).eliminateDeadDefs(dead);
    if (originalIsDead)
      context_.tell(seen, "Nothing else reads that value of {}: erase the original.",
                    context_.name(source_));
    else
      context_.tell(seen, "Shrink the interval of {} to its other readers; the original stays.",
                    context_.name(source_));
  }

  Instrs mentions(Register reg) const {
    SetVector<const MachineInstr *, Instrs> instrs;
    for (const MachineInstr &instr : context_.registers.reg_instructions(reg))
      instrs.insert(&instr);
    return instrs.takeVector();
  }

  Context &context_;
  const Repetition &plan_;
  LiveIntervals &intervals_;
  const Register destination_;
  const Register source_;
  MachineInstr &clone_;
};

} // namespace

void repeatDefinition(Context &context, const Repetition &plan, LiveIntervals &intervals) {
  Rewrite(context, plan, intervals).run();
}

} // namespace mirscope::fixes
