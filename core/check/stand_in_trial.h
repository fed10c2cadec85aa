/// A trial in which each computation gives a hash of its inputs. No value is then masked by what is
/// done with it, so a few seeds show any change to the flow of values.
///
///   StandInTrial trial(pairing);
///   if (trial.run(seed, depth).difference) ...
#pragma once

#include "check/replay.h"

namespace mirscope::check {

struct TrialResult {
  std::optional<Difference> difference;
  bool excused = false;
  /// An `Ordered` run found the same effects in another order.
  bool reordered = false;
  /// An effect read something that is defined, or a call or a return to a caller was reached.
  bool observed = false;
  /// Why the two sides could not be compared to their end; empty where they could.
  std::string_view shortfall;
  /// An effect read what was computed from something undefined, which real arithmetic may mask.
  bool overlooked = false;
};

class StandInTrial final : public Trial {
public:
  enum class Depth : std::uint8_t {
    /// As `Effects`, and any change to the order of memory accesses is a difference too.
    Ordered,
    /// Compares effects, which must be equal. Fast, and records nothing else.
    Effects,
    /// Records every step and replays against it.
    Replay
  };

  using Trial::Trial;

  /// Ends the life of what the last run recorded.
  TrialResult run(unsigned seed, Depth depth);

  std::optional<StepIndex> partner(StepIndex after) const override {
    return replay_->partner(after);
  }
  LaneMask wrongLanes(Value before, StepIndex after, std::size_t read,
                      LaneMask lanes) const override;

private:
  void observe(TrialResult &result) const;

  std::optional<Replay> replay_;
};

} // namespace mirscope::check
