/// Turns what one run of a machine scheduler is seen to do into its decisions. It reads only
/// classes of LLVM's public headers; the pressure of a region is recomputed from the trace.
#pragma once

#include "capture/function_tracker.h"
#include "trace/schedule.h"

namespace llvm {
class GenericScheduler;
class PostGenericScheduler;
class ScheduleDAGMI;
class SUnit;
} // namespace llvm

namespace mirscope::capture {

class SchedulerLog {
public:
  /// Null unless one exists.
  static SchedulerLog *current() { return current_; }

  /// `stage` is for a scheduler that has no stages.
  SchedulerLog(FunctionTracker &tracker, std::optional<SchedulerStage> stage);
  SchedulerLog(const SchedulerLog &) = delete;
  SchedulerLog &operator=(const SchedulerLog &) = delete;
  ~SchedulerLog() { current_ = nullptr; }

  void beginStage(SchedulerStage stage);
  void endStage(llvm::function_ref<void()> finalize);
  void scheduleRegion(const llvm::ScheduleDAGMI &dag, llvm::function_ref<void()> run);
  void aimsAt(unsigned waves) { aim_ = waves; }
  void sawOnlyChoice(const llvm::SUnit *unit) {
    onlyChoice_ = unit != nullptr ? unit : onlyChoice_;
  }
  void picked(const llvm::GenericScheduler &strategy, const llvm::SUnit &unit, bool isFromTop);
  void picked(const llvm::PostGenericScheduler &strategy, const llvm::SUnit &unit, bool isFromTop);
  void judged(unsigned waves, bool reverts);

  /// Whether it is a scheduler that these hooks know, and LLVM's classes are as its headers say.
  bool isUnderstood() const { return isUnderstood_; }
  Schedule finish();

private:
  using Kind = SchedulerDecision::Kind;

  std::size_t countEdits();
  std::size_t countEditsOfRegion();
  void claimEdits();
  template <class Strategy>
  void addPick(const Strategy &strategy, const llvm::SUnit &unit, bool isFromTop,
               Pick::Reason otherwise);
  std::string readDependences(const llvm::ScheduleDAGMI &dag);

  static inline SchedulerLog *current_ = nullptr;

  FunctionTracker &tracker_;
  std::optional<SchedulerStage> stage_;
  Schedule decisions_;
  bool isUnderstood_ = true;
  bool isReverting_ = false;

  /// Of the region.
  const llvm::ScheduleDAGMI *dag_ = nullptr;
  std::optional<unsigned> aim_;
  const llvm::SUnit *onlyChoice_ = nullptr;
  std::vector<Pick> picks_;
  /// By the number of the node.
  std::vector<InstrId> ids_;
  std::vector<Dependence> dependences_;
};

} // namespace mirscope::capture
