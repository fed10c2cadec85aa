/// The scheduler's regions, one for each stage that took it, with what that did to the pressure.
///
///   stage         block   VGPRs       aim
///   initial       bb.2    264 -> 264    1   kept
///   unclustered   bb.2    264 -> 270    2   reverted
///
/// The pressure is the highest of the region's rows, bank by bank, and is recomputed by replaying
/// the edits. So it agrees with the pressure view, and may be a little below the scheduler's own
/// figure, which never lets a result reuse the register of an operand.
#pragma once

#include "analysis/liveness/pressure.h"
#include "trace/trace.h"

#include <stop_token>

namespace mirscope {

struct Region {
  /// The step that schedules it.
  StepCount step{};
  SchedulerStage stage{};
  /// `bb.2`
  std::string block;
  std::size_t instrs = 0;
  std::optional<unsigned> aim;
  std::optional<unsigned> waves;
  bool isKept = true;
  PerBank<unsigned> before;
  /// Of the new order, also where that was not kept.
  PerBank<unsigned> after;

  /// `VGPRs 264 → 270, SGPRs 11`; with `brief`, only the bank that changes most.
  std::string describePressure(bool brief = false) const;
};

/// In the order of the steps. Works out the liveness twice for each stage, so keep it off a UI
/// thread. A stop gives those of the stages done so far.
std::vector<Region> findRegions(const Run &run, FunctionIndex function, PassIndex pass,
                                const std::stop_token &stop = {});

/// `block` is the name of its block.
std::string describeDecision(const Schedule &schedule, std::size_t index, std::string_view block);
/// For a list: `bb.2, initial: kept`.
std::string summarizeDecision(const Schedule &schedule, std::size_t index, std::string_view block);

} // namespace mirscope
