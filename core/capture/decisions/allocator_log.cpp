#include "capture/decisions/allocator_log.h"

#include "capture/call_stack.h"
#include "capture/liveness_reader.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveRangeEdit.h>
#include <llvm/CodeGen/LiveRegMatrix.h>
#include <llvm/CodeGen/VirtRegMap.h>
#include <llvm/Support/SaveAndRestore.h>

namespace mirscope::capture {
namespace {

/// The innermost of these functions in the stack tells the kind. One that is inlined leaves none.
AllocatorDecision::SplitKind splitKindOf(const CallStack &stack) {
  using enum AllocatorDecision::SplitKind;
  constexpr auto makers = std::to_array<std::pair<std::string_view, AllocatorDecision::SplitKind>>(
      {{"RAGreedy::splitAroundRegion", Region},
       {"RAGreedy::doRegionSplit", Region},
       {"RAGreedy::tryBlockSplit", Block},
       {"RAGreedy::tryLocalSplit", Local},
       {"RAGreedy::tryInstructionSplit", Instruction}});
  for (const std::string &frame : stack)
    for (const auto &[name, kind] : makers)
      if (frame == name)
        return kind;
  return Unknown;
}

} // namespace

AllocatorLog::AllocatorLog(FunctionTracker &tracker, llvm::Pass &pass)
    : tracker_(tracker), registers_(tracker.function().getRegInfo()),
      map_(pass.getAnalysis<llvm::VirtRegMapWrapperLegacy>().getVRM()),
      intervals_(pass.getAnalysis<llvm::LiveIntervalsWrapperPass>().getLIS()),
      matrix_(pass.getAnalysis<llvm::LiveRegMatrixWrapperLegacy>().getLRM()) {
  current_ = this;
  map_.grow();
  for (unsigned number = 0; number < registers_.getNumVirtRegs(); ++number)
    places_.push_back(map_.getPhys(llvm::Register::index2VirtReg(number)));
}

Reg AllocatorLog::named(llvm::Register reg) {
  if (!reg.isPhysical())
    return reg.isValid() ? regOf(reg, registers_) : Reg{};
  const auto [known, added] = physicalNames_.try_emplace(reg);
  return added ? known->second = regOf(reg, registers_) : known->second;
}

llvm::MCRegister &AllocatorLog::placeOf(llvm::Register reg) {
  places_.resize(registers_.getNumVirtRegs());
  return places_[reg.virtRegIndex()];
}

AllocatorDecision AllocatorLog::about(Kind kind, llvm::Register reg, float weight) {
  const auto bits = registers_.getTargetRegisterInfo()->getRegSizeInBits(reg, registers_);
  return {.kind = kind,
          .reg = named(reg),
          .bits = static_cast<unsigned>(bits.getFixedValue()),
          .weight = weight};
}

std::size_t AllocatorLog::countEdits() {
  tracker_.settleEdits();
  return tracker_.edits().size();
}

void AllocatorLog::add(AllocatorDecision decision) {
  decision.editsDone = countEdits();
  decisions_.push_back(std::move(decision));
}

/// LLVM puts any register in the place of the one that it failed on, after its turn.
void AllocatorLog::claimEditsOfFailure() {
  if (!decisions_.empty() && decisions_.back().kind == Kind::OutOfRegisters)
    decisions_.back().editsDone = countEdits();
}

void AllocatorLog::beginTurn(const llvm::LiveInterval &interval) {
  claimEditsOfFailure();
  addChanges(Cause::Edit);
  inTurn_ = &interval;
  reg_ = interval.reg();
  weight_ = interval.weight();
  firstOfTurn_ = decisions_.size();
  order_.reset();
  hints_.clear();
  hadFree_ = isLastChance_ = false;
}

void AllocatorLog::sawOrder(llvm::Register reg, llvm::ArrayRef<llvm::MCPhysReg> order,
                            llvm::ArrayRef<llvm::MCPhysReg> hints) {
  if (inTurn_ == nullptr || reg != reg_ || order_)
    return;
  order_ = order;
  hints_.assign(hints.begin(), hints.end());
}

void AllocatorLog::unassigning(const llvm::LiveInterval &interval) {
  touched_[interval.reg()] = {interval.weight(), isEditing_};
}

void AllocatorLog::assigned(llvm::Register reg) {
  const float weight = intervals_.hasInterval(reg) ? intervals_.getInterval(reg).weight() : 0;
  touched_[reg] = {weight, isEditing_};
  // Only last-chance recolouring assigns during a turn, and only the hints move one after it.
  isLastChance_ |= inTurn_ != nullptr && !isEditing_;
  if (inTurn_ == nullptr && !isEditing_ && placeOf(reg).isValid())
    addChanges(Cause::Hint);
}

/// `cause` is that of the changes that no split or spill made.
void AllocatorLog::addChanges(Cause cause) {
  const bool evicts = inTurn_ != nullptr && cause != Cause::LastChance;
  for (const auto &[reg, touch] : touched_) {
    const llvm::MCRegister now = map_.getPhys(reg);
    const llvm::MCRegister was = std::exchange(placeOf(reg), now);
    if (was == now)
      continue;
    const Kind loses = evicts && !touch.isByEdit ? Kind::Evict : Kind::Release;
    const Kind gets = was.isValid() ? Kind::Recolour : Kind::Assign;
    AllocatorDecision decision = about(now.isValid() ? gets : loses, reg, touch.weight);
    decision.cause = touch.isByEdit ? Cause::Edit : cause;
    decision.place = named(now.isValid() ? now : was);
    decision.other = inTurn_ != nullptr ? named(reg_) : Reg{};
    add(std::move(decision));
  }
  touched_.clear();
}

void AllocatorLog::addAssignment(llvm::MCRegister place, Cause cause) {
  AllocatorDecision decision = about(Kind::Assign, reg_, weight_);
  decision.cause = cause;
  decision.place = named(place);
  if (!hints_.empty())
    decision.other = llvm::is_contained(hints_, place) ? decision.place : named(hints_.front());
  placeOf(reg_) = place;
  add(std::move(decision));
}

void AllocatorLog::endTurn(unsigned result, llvm::ArrayRef<llvm::Register> requeued) {
  const bool ranOut = result == ~0U;
  const bool wantsHint = hadFree_ && llvm::is_contained(hints_, result);
  const Cause cause =
      isLastChance_ ? Cause::LastChance : (wantsHint ? Cause::Hint : whyNotAssigned());
  missedSomething_ |= !order_;
  addChanges(cause);
  const bool didSomething = decisions_.size() > firstOfTurn_;
  if (ranOut) {
    AllocatorDecision decision = about(Kind::OutOfRegisters, reg_, weight_);
    decision.holders = findHolders();
    add(std::move(decision));
  } else if (result != 0) {
    addAssignment(result, didSomething ? cause : Cause::None);
  } else if (requeued.size() == 1 && requeued.front() == reg_) {
    AllocatorDecision decision = about(Kind::Defer, reg_, weight_);
    decision.cause = whyNotAssigned();
    add(std::move(decision));
  } else {
    missedSomething_ |= !didSomething;
  }
  inTurn_ = nullptr;
}

std::vector<Holder> AllocatorLog::findHolders() {
  std::vector<Holder> holders;
  const llvm::LiveInterval &interval = intervals_.getInterval(reg_);
  for (const llvm::MCPhysReg candidate : order_.value_or(llvm::ArrayRef<llvm::MCPhysReg>())) {
    Holder &holder = holders.emplace_back(Holder{named(candidate)});
    if (matrix_.checkInterference(interval, candidate) != llvm::LiveRegMatrix::IK_VirtReg)
      continue;
    const auto addThoseIn = [&](const llvm::LiveRange &range, llvm::MCRegUnit unit) {
      for (const llvm::LiveInterval *other : matrix_.query(range, unit).interferingVRegs())
        if (const Reg reg = named(other->reg()); !llvm::is_contained(holder.heldBy, reg))
          holder.heldBy.push_back(reg);
    };
    for (llvm::MCRegUnitMaskIterator units(candidate, registers_.getTargetRegisterInfo());
         units.isValid(); ++units) {
      const auto [unit, lanes] = *units;
      if (!interval.hasSubRanges())
        addThoseIn(interval, unit);
      for (const llvm::LiveInterval::SubRange &range : interval.subranges())
        if ((range.LaneMask & lanes).any())
          addThoseIn(range, unit);
    }
  }
  return holders;
}

AllocatorDecision AllocatorLog::aboutEdit(Kind kind, const llvm::LiveRangeEdit &edit) {
  AllocatorDecision decision = about(kind, edit.getReg(), edit.getParent().weight());
  decision.cause = edit.getReg() == reg_ ? whyNotAssigned() : Cause::LastChance;
  return decision;
}

void AllocatorLog::addEdit(AllocatorDecision decision, const llvm::LiveRangeEdit &edit,
                           llvm::Register original) {
  // Erasing a dead instruction can also break another register in two.
  for (const llvm::Register product : edit.regs())
    if (map_.getOriginal(product) == original && !registers_.reg_nodbg_empty(product))
      decision.products.push_back(named(product));
  const Reg edited = decision.reg;
  add(std::move(decision));
  for (const auto &[reg, instr] : std::exchange(remats_, {})) {
    AllocatorDecision remat = about(Kind::Remat, reg, 0);
    remat.other = edited;
    remat.instr = instr;
    add(std::move(remat));
  }
}

void AllocatorLog::beginSplit(const llvm::LiveRangeEdit &edit) { split_ = &edit; }

void AllocatorLog::finishSplit(llvm::function_ref<void()> finish) {
  const llvm::LiveRangeEdit *edit = std::exchange(split_, nullptr);
  missedSomething_ |= edit == nullptr;
  if (edit == nullptr)
    return finish();
  AllocatorDecision decision = aboutEdit(Kind::Split, *edit);
  const llvm::Register original = map_.getOriginal(edit->getReg());
  if (const CallStackRef &stack = currentCallStack()) {
    decision.split = splitKindOf(*stack);
    if (llvm::is_contained(*stack, "RAGreedy::trySplitAroundHintReg"))
      decision.cause = Cause::Hint;
    else if (llvm::is_contained(*stack, "RAGreedy::tryAssignCSRFirstTime"))
      decision.cause = Cause::CalleeSaved;
  }
  const llvm::SaveAndRestore editing(isEditing_, true);
  finish();
  addEdit(std::move(decision), *edit, original);
}

void AllocatorLog::spill(const llvm::LiveRangeEdit &edit,
                         llvm::function_ref<llvm::ArrayRef<llvm::Register>()> run) {
  AllocatorDecision decision = aboutEdit(Kind::Spill, edit);
  const llvm::Register reg = edit.getReg();
  const llvm::Register original = map_.getOriginal(reg);
  const llvm::SaveAndRestore editing(isEditing_, true);
  const llvm::ArrayRef<llvm::Register> spilled = run();
  if (const int slot = map_.getStackSlot(reg); slot != llvm::VirtRegMap::NO_STACK_SLOT)
    decision.place = Reg::stackSlot(slot);
  decision.other = named(original);
  addEdit(std::move(decision), edit, original);
  for (const llvm::Register other : spilled)
    if (const int slot = map_.getStackSlot(other);
        other != reg && slot != llvm::VirtRegMap::NO_STACK_SLOT) {
      AllocatorDecision along = about(Kind::SpillAlong, other, 0);
      along.place = Reg::stackSlot(slot);
      along.other = named(reg);
      add(std::move(along));
    }
}

void AllocatorLog::rematerialized(llvm::SlotIndex index) {
  const llvm::MachineInstr &instr = *intervals_.getInstructionFromIndex(index);
  tracker_.settleEdits();
  if (const std::optional<InstrId> id = tracker_.find(&instr))
    remats_.emplace_back(instr.getOperand(0).getReg(), *id);
}

void AllocatorLog::tidy(llvm::function_ref<void()> run) {
  claimEditsOfFailure();
  const llvm::SaveAndRestore editing(isEditing_, true);
  run();
}

std::optional<Allocation> AllocatorLog::finish() {
  if (countEdits() > (decisions_.empty() ? 0 : decisions_.back().editsDone))
    add({.kind = Kind::Tidy});
  addChanges(Cause::Edit);
  map_.grow();
  for (unsigned number = 0; number < registers_.getNumVirtRegs(); ++number) {
    const llvm::Register reg = llvm::Register::index2VirtReg(number);
    missedSomething_ |= placeOf(reg) != map_.getPhys(reg) && !registers_.reg_nodbg_empty(reg);
  }
  return missedSomething_ ? std::nullopt : std::optional(std::move(decisions_));
}

} // namespace mirscope::capture
