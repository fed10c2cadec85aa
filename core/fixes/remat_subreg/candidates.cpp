// Decides which copies give way to a repeat of their source's definition: those that cannot be
// joined, where the definition is cheap and would still compute the same value.
#include "fixes/algorithms.h"
#include "fixes/remat_subreg/repetition.h"

#include <llvm/CodeGen/CalcSpillWeights.h>
#include <llvm/CodeGen/LiveIntervals.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

class Candidate {
public:
  Candidate(Context &context, LiveIntervals &intervals, MachineInstr &copy)
      : context_(context), intervals_(intervals), copy_(copy),
        slot_(intervals.getInstructionIndex(copy)) {}

  /// Returns whether the copy was one that cannot be joined.
  bool consider() {
    const auto join = movesValue() ? shapeOfJoin(context_, copy_, intervals_) : std::nullopt;
    if (!join || !tellWhyNotJoined(*join))
      return false;
    const VNInfo *value = intervals_.getInterval(join->source.reg).Query(slot_).valueIn();
    if (value->isPHIDef()) {
      context_.tell({&copy_}, "Several definitions of {} reach the copy: keep it.",
                    context_.name(join->source.reg));
      return true;
    }
    Repetition plan{copy_, *intervals_.getInstructionFromIndex(value->def), *join};
    std::string obstacle = whyNotRepeatable(plan);
    if (obstacle.empty())
      obstacle = fitDestination(plan);
    const std::string origin = fmt::format("{} comes from this {}", context_.name(join->source.reg),
                                           context_.opcodeName(plan.definition));
    if (!obstacle.empty()) {
      context_.tell({&plan.definition, &copy_}, "{}, but {}: keep the copy.", origin, obstacle);
      return true;
    }
    if (const MachineInstr *first = joinToWaitFor(plan)) {
      context_.tell(
          {&plan.definition, &copy_, first},
          "{}, which could be repeated. But {} = COPY {} can be joined, and that may change "
          "the answer: leave both copies to LLVM's coalescer.",
          origin, context_.name(first->getOperand(0)), context_.name(first->getOperand(1)));
      return true;
    }
    context_.tell({&plan.definition, &copy_},
                  "{}, which is as cheap as a move and would give the same value at the copy.",
                  origin);
    repeatDefinition(context_, plan, intervals_);
    return true;
  }

private:
  /// The coalescer simply deletes a copy that is dead, undefined or from a register to itself.
  bool movesValue() const {
    const MachineOperand &to = copy_.getOperand(0);
    const MachineOperand &from = copy_.getOperand(1);
    if (!from.getReg().isVirtual() || from.getReg() == to.getReg() ||
        (to.getReg().isVirtual() && copy_.allDefsAreDead()))
      return false;
    const LiveInterval &live = intervals_.getInterval(from.getReg());
    if (!live.hasSubRanges() || to.getReg().isPhysical())
      return live.Query(slot_).valueIn() != nullptr;
    const LaneBitmask read = context_.regInfo.getSubRegIndexLaneMask(from.getSubReg());
    return any_of(live.subranges(), [&](const LiveInterval::SubRange &part) {
      return (part.LaneMask & read).any() && part.liveAt(slot_);
    });
  }

  bool tellWhyNotJoined(const Join &join) {
    const std::string sides = fmt::format("{} = COPY {}", context_.name(copy_.getOperand(0)),
                                          context_.name(copy_.getOperand(1)));
    if (join.destination.reg.isPhysical()) {
      const LiveInterval &live = intervals_.getInterval(join.source.reg);
      // The coalescer may write a reserved register straight from its one definition.
      if (context_.registers.isReserved(join.destination.reg) && live.containsOneValue() &&
          context_.registers.hasOneNonDBGUse(join.source.reg) &&
          intervals_.intervalIsInOneMBB(live))
        return false;
      context_.tell({&copy_}, "{} cannot be joined, as its destination is physical.", sides);
      return true;
    }
    const auto clash = findInterference(context_, join, intervals_);
    if (clash)
      context_.tell({&copy_, clash->write},
                    "{} cannot be joined: this {} writes {} while {} is still live.", sides,
                    context_.opcodeName(*clash->write), context_.name(clash->written),
                    context_.name(clash->stillLive));
    return clash.has_value();
  }

  /// LLVM interleaves joining and repeating, so it alone knows how a neighbouring join turns out.
  /// Its code always has the fix on, though, so a definition that the fix bears on never waits.
  const MachineInstr *joinToWaitFor(const Repetition &plan) const {
    const auto namesSource = [&](const MachineOperand &operand) {
      return operand.isReg() && operand.getReg() == plan.join.source.reg;
    };
    if (plan.staysNarrow && count_if(plan.definition.operands(), namesSource) > 1)
      return nullptr;
    for (const Register reg : {plan.join.source.reg, plan.join.destination.reg})
      if (reg.isVirtual())
        for (MachineInstr &other : context_.registers.reg_nodbg_instructions(reg))
          if (isJoinable(other))
            return &other;
    return nullptr;
  }

  bool isJoinable(MachineInstr &instr) const {
    if (!instr.isCopy() || !instr.getOperand(0).getReg().isVirtual() ||
        !instr.getOperand(1).getReg().isVirtual() ||
        instr.getOperand(0).getReg() == instr.getOperand(1).getReg())
      return false;
    const auto join = shapeOfJoin(context_, instr, intervals_);
    return join && !findInterference(context_, *join, intervals_);
  }

  std::string whyNotRepeatable(const Repetition &plan) const {
    const MachineInstr &definition = plan.definition;
    const TargetInstrInfo &info = context_.instrInfo;
    bool sawStore = false;
    if (definition.isCopyLike())
      return "that is a copy itself";
    if (!info.isAsCheapAsAMove(definition))
      return "that costs more than a move";
    if (!info.isReMaterializable(definition) || !definition.isSafeToMove(sawStore))
      return "that is not safe to repeat elsewhere";
    if (definition.getDesc().getNumDefs() != 1)
      return "that does not have exactly one result";
    if (none_of(definition.all_defs(), [&](const MachineOperand &def) {
          return def.getReg() == plan.join.source.reg && (!def.getSubReg() || def.isUndef());
        }))
      return "that writes only a part, and keeps the rest";
    if (!VirtRegAuxInfo::allUsesAvailableAt(&definition, slot_, intervals_, context_.registers,
                                            info))
      return "its inputs no longer hold the same values at the copy";
    return "";
  }

  /// Completes the plan, or says what stands in its way.
  std::string fitDestination(Repetition &plan) const {
    const MachineOperand &to = copy_.getOperand(0);
    const Join &join = plan.join;
    if (to.getSubReg() && !to.isUndef())
      return "the copy must keep the other parts of its destination";
    if (join.source.index && join.destination.index)
      return "both registers would have to grow";
    const TargetRegisterInfo &info = context_.regInfo;
    const TargetRegisterClass *writable =
        context_.instrInfo.getRegClass(plan.definition.getDesc(), 0);
    const unsigned written = plan.definition.getOperand(0).getSubReg();
    if (to.getReg().isPhysical())
      return whyNotPhysical(join.destination.reg, written, writable);

    const TargetRegisterClass *own = context_.registers.getRegClass(to.getReg());
    if (join.destination.index && written == join.destination.index && writable)
      plan.resultClass = info.getCommonSubClass(writable, own);
    plan.staysNarrow = plan.resultClass != nullptr;
    if (plan.staysNarrow)
      return "";
    const unsigned index = info.composeSubRegIndices(join.source.index, written);
    if (!writable)
      plan.resultClass = join.joinedClass;
    else if (index)
      plan.resultClass = info.getMatchingSuperRegClass(join.joinedClass, writable, index);
    else
      plan.resultClass = info.getCommonSubClass(join.joinedClass, writable);
    return plan.resultClass ? "" : "it cannot write a register of the destination's class";
  }

  std::string whyNotPhysical(MCRegister whole, unsigned written,
                             const TargetRegisterClass *writable) const {
    const TargetRegisterInfo &info = context_.regInfo;
    const MCRegister result = written ? info.getSubReg(whole, written) : whole;
    if (writable && !writable->contains(result))
      return fmt::format("it cannot write {}", context_.name(result));
    const MCRegister wanted = copy_.getOperand(0).getReg();
    for (const MCRegUnit unit : info.regunits(whole))
      if (!is_contained(info.regunits(wanted), unit) && intervals_.getRegUnit(unit).liveAt(slot_))
        return fmt::format("another part of {} is live there", context_.name(whole));
    return "";
  }

  Context &context_;
  LiveIntervals &intervals_;
  MachineInstr &copy_;
  SlotIndex slot_;
};

} // namespace

void rematerializeCopies(Context &context) {
  LiveIntervals &intervals = context.pass.getAnalysis<LiveIntervalsWrapperPass>().getLIS();
  // Erasing a dead definition can take earlier copies with it, so they are held by their slots.
  std::vector<SlotIndex> copies;
  for (const MachineBasicBlock &block : context.function)
    for (const MachineInstr &instr : block)
      if (instr.isCopy())
        copies.push_back(intervals.getInstructionIndex(instr));
  std::size_t unjoinable = 0;
  for (const SlotIndex slot : copies)
    if (MachineInstr *copy = intervals.getInstructionFromIndex(slot); copy && copy->isCopy())
      unjoinable += Candidate(context, intervals, *copy).consider() ? 1 : 0;
  if (unjoinable == 0)
    context.note("remat-subreg does not apply, as this function has no copy of a virtual register "
                 "that the coalescer would try to join and fail.");
}

} // namespace mirscope::fixes
