#include "capture/decisions/watch.h"

#include "capture/decisions/allocator_log.h"
#include "capture/decisions/scheduler_log.h"
#include "capture/decisions/virtual_calls.h"
#include "passes/passes.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/Target/TargetMachine.h>

namespace mirscope::capture {

bool watchDecisions(FunctionTracker &tracker, llvm::Pass &pass, PassRun &result,
                    llvm::function_ref<bool()> run) {
  const std::string &name = result.name.argument;
  const bool allocates = hasRole(name, PassRole::TellsAllocation);
  if (result.kind != PassKind::Machine || (!allocates && !hasRole(name, PassRole::TellsSchedule)) ||
      !tracker.function().getTarget().getTargetTriple().isAMDGCN())
    return run();
  const auto giveUp = [&](std::string_view reason) {
    result.details.edit().notes.push_back(std::string(noDecisionsNote).append(reason) + '.');
  };
  if (const std::string &obstacle = hookVirtualCalls(); !obstacle.empty()) {
    giveUp(obstacle);
    return run();
  }
  if (allocates) {
    AllocatorLog log(tracker, pass);
    const bool changed = run();
    result.details.edit().allocation = log.finish();
    if (!result.details->allocation)
      giveUp("this build of LLVM did something that mirscope's hooks did not hear");
    return changed;
  }
  const bool isLate = findKnownPass(name)->stage == Stage::Allocated;
  SchedulerLog log(tracker, isLate ? std::optional(SchedulerStage::PostRa) : std::nullopt);
  const bool changed = run();
  Schedule schedule = log.finish();
  if (log.isUnderstood() && (!schedule.empty() || tracker.edits().empty()))
    result.details.edit().schedule = std::move(schedule);
  else
    giveUp("this strategy or build of LLVM's scheduler is not one that mirscope knows");
  return changed;
}

} // namespace mirscope::capture
