/// Runs both sides of a pass on the wave of one seed.
///
///   Trial trial(pairing);
///   if (trial.run(seed).difference) ...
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
};

class Trial {
public:
  enum class Depth : std::uint8_t {
    /// As `Effects`, and any change to the order of memory accesses is a difference too.
    Ordered,
    /// Compares effects, which must be equal. Fast, and records nothing else.
    Effects,
    /// Records every step and replays against it.
    Replay
  };

  explicit Trial(const Pairing &pairing);

  /// Ends the life of what the last run recorded.
  TrialResult run(unsigned seed, Depth depth);

  /// Of `lanes`, those in which a read after the pass is wrong, where it stands for `before`.
  LaneMask wrongLanes(Value before, StepIndex after, std::size_t read, LaneMask lanes) const;

  const Pairing &pairing() const { return pairing_; }
  const Launch &launch() const { return *launch_; }
  const ValueStore &store() const { return store_; }
  const Recording &before() const { return before_; }
  const Recording &after() const { return after_; }
  const Replay &replay() const { return *replay_; }

private:
  bool observes() const;

  const Pairing &pairing_;
  Conventions conventions_;
  std::optional<Launch> launch_;
  ValueStore store_;
  Recording before_;
  Recording after_;
  std::optional<Replay> replay_;
};

} // namespace mirscope::check
