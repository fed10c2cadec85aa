// The calls of the allocator and the scheduler that cross from one object file to another, which
// the linker sends through here.
#include "capture/decisions/allocator_log.h"
#include "capture/decisions/scheduler_log.h"
#include "capture/symbols.h"
#include "capture/wrap.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveRangeEdit.h>
#include <llvm/CodeGen/LiveRegMatrix.h>
#include <llvm/CodeGen/MachineScheduler.h>
#include <llvm/CodeGen/Spiller.h>
#include <llvm/CodeGen/VirtRegMap.h>

namespace mirscope::capture {
namespace {

class WatchedSpiller final : public llvm::Spiller {
public:
  explicit WatchedSpiller(llvm::Spiller *real) : real_(real) {}

  void spill(llvm::LiveRangeEdit &edit, llvm::AllocationOrder *order) override {
    AllocatorLog::current()->spill(edit, [&] {
      real_->spill(edit, order);
      return getSpilledRegs();
    });
  }
  llvm::ArrayRef<llvm::Register> getSpilledRegs() override { return real_->getSpilledRegs(); }
  llvm::ArrayRef<llvm::Register> getReplacedRegs() override { return real_->getReplacedRegs(); }
  void postOptimization() override {
    AllocatorLog::current()->tidy([&] { real_->postOptimization(); });
  }

private:
  std::unique_ptr<llvm::Spiller> real_;
};

void watchRegion(llvm::ScheduleDAGMI *dag, void (*schedule)(llvm::ScheduleDAGMI *)) {
  if (SchedulerLog *log = SchedulerLog::current())
    log->scheduleRegion(*dag, [&] { schedule(dag); });
  else
    schedule(dag);
}

} // namespace

// clang-format off
MIRSCOPE_HOOK(CheckInterference, llvm::LiveRegMatrix::InterferenceKind,
              (llvm::LiveRegMatrix *matrix, const llvm::LiveInterval &interval, llvm::MCRegister place),
              "_ZN4llvm13LiveRegMatrix17checkInterferenceERKNS_12LiveIntervalENS_10MCRegisterE") {
  const auto kind = realCheckInterference(matrix, interval, place);
  if (kind == llvm::LiveRegMatrix::IK_Free && AllocatorLog::current() != nullptr)
    AllocatorLog::current()->sawFree(interval);
  return kind;
}

MIRSCOPE_HOOK(AssignRegister, void, (llvm::VirtRegMap *map, llvm::Register reg, llvm::MCRegister place),
              "_ZN4llvm10VirtRegMap15assignVirt2PhysENS_8RegisterENS_10MCRegisterE") {
  realAssignRegister(map, reg, place);
  if (AllocatorLog *log = AllocatorLog::current())
    log->assigned(reg);
}

MIRSCOPE_HOOK(Unassign, void, (llvm::LiveRegMatrix *matrix, const llvm::LiveInterval &interval),
              "_ZN4llvm13LiveRegMatrix8unassignERKNS_12LiveIntervalE") {
  if (AllocatorLog *log = AllocatorLog::current())
    log->unassigning(interval);
  realUnassign(matrix, interval);
}

MIRSCOPE_HOOK(BeginSplit, void, (void *editor, llvm::LiveRangeEdit &edit, unsigned mode),
              "_ZN4llvm11SplitEditor5resetERNS_13LiveRangeEditENS0_19ComplementSpillModeE") {
  if (AllocatorLog *log = AllocatorLog::current())
    log->beginSplit(edit);
  realBeginSplit(editor, edit, mode);
}

MIRSCOPE_HOOK(FinishSplit, void, (void *editor, llvm::SmallVectorImpl<unsigned> *indexes),
              "_ZN4llvm11SplitEditor6finishEPNS_15SmallVectorImplIjEE") {
  if (AllocatorLog *log = AllocatorLog::current())
    log->finishSplit([&] { realFinishSplit(editor, indexes); });
  else
    realFinishSplit(editor, indexes);
}

MIRSCOPE_HOOK(CreateSpiller, llvm::Spiller *,
              (const llvm::Spiller::RequiredAnalyses &analyses, llvm::MachineFunction &function,
               llvm::VirtRegMap &map, llvm::VirtRegAuxInfo &weights, llvm::LiveRegMatrix *matrix),
              "_ZN4llvm19createInlineSpillerERKNS_7Spiller16RequiredAnalysesERNS_15MachineFunctionERNS_10VirtRegMapERNS_14VirtRegAuxInfoEPNS_13LiveRegMatrixE") {
  llvm::Spiller *real = realCreateSpiller(analyses, function, map, weights, matrix);
  return AllocatorLog::current() != nullptr ? new WatchedSpiller(real) : real;
}

MIRSCOPE_HOOK(Rematerialize, llvm::SlotIndex,
              (llvm::LiveRangeEdit *edit, llvm::MachineBasicBlock &block,
               llvm::MachineBasicBlock::iterator before, llvm::Register reg,
               const llvm::LiveRangeEdit::Remat &value, const llvm::TargetRegisterInfo &registers,
               bool late, unsigned part, llvm::MachineInstr *replaced),
              "_ZN4llvm13LiveRangeEdit15rematerializeAtERNS_17MachineBasicBlockENS_26MachineInstrBundleIteratorINS_12MachineInstrELb0EEENS_8RegisterERKNS0_5RematERKNS_18TargetRegisterInfoEbjPS4_") {
  const llvm::SlotIndex index =
      realRematerialize(edit, block, before, reg, value, registers, late, part, replaced);
  if (AllocatorLog *log = AllocatorLog::current())
    log->rematerialized(index);
  return index;
}

MIRSCOPE_HOOK(ScheduleBeforeAllocation, void, (llvm::ScheduleDAGMI *dag),
              "_ZN4llvm17ScheduleDAGMILive8scheduleEv") {
  watchRegion(dag, realScheduleBeforeAllocation);
}

MIRSCOPE_HOOK(ScheduleAfterAllocation, void, (llvm::ScheduleDAGMI *dag),
              "_ZN4llvm13ScheduleDAGMI8scheduleEv") {
  watchRegion(dag, realScheduleAfterAllocation);
}

MIRSCOPE_HOOK(PickOnlyChoice, llvm::SUnit *, (llvm::SchedBoundary *zone),
              "_ZN4llvm13SchedBoundary14pickOnlyChoiceEv") {
  llvm::SUnit *unit = realPickOnlyChoice(zone);
  if (SchedulerLog *log = SchedulerLog::current())
    log->sawOnlyChoice(unit);
  return unit;
}

MIRSCOPE_HOOK(ScheduleNode, void, (llvm::GenericScheduler *strategy, llvm::SUnit *unit, bool isTop),
              "_ZN4llvm16GenericScheduler9schedNodeEPNS_5SUnitEb") {
  if (SchedulerLog *log = SchedulerLog::current())
    log->picked(*strategy, *unit, isTop);
  realScheduleNode(strategy, unit, isTop);
}

// The strategy keeps the occupancy that it aims at to itself, but asks how many SGPRs that leaves.
MIRSCOPE_HOOK(MostSgprs, unsigned, (const llvm::MCSubtargetInfo *target, unsigned waves, bool addressable),
              "_ZN4llvm6AMDGPU7IsaInfo14getMaxNumSGPRsEPKNS_15MCSubtargetInfoEjb") {
  const auto caller = std::bit_cast<std::uintptr_t>(__builtin_return_address(0));
  if (SchedulerLog *log = SchedulerLog::current();
      log != nullptr && functionAt(caller - 1) == "GCNSchedStrategy::initialize")
    log->aimsAt(waves);
  return realMostSgprs(target, waves, addressable);
}
// clang-format on

} // namespace mirscope::capture
