/// Both sides of a pass, run on the wave of one seed. A diagnosis starts from here.
#pragma once

#include "check/pairing.h"
#include "check/wave/wave.h"

namespace mirscope::check {

/// The first sign that the two sides do not do the same.
struct Difference {
  enum class Kind : std::uint8_t {
    /// An effect has other inputs, or other lanes.
    Changed,
    Missing,
    Added,
    /// The wave no longer ends.
    Hang
  };
  Kind kind = Kind::Changed;
  std::optional<StepIndex> before;
  std::optional<StepIndex> after;
  /// Which of their reads differ, where that is known.
  std::optional<std::pair<std::size_t, std::size_t>> reads;
  LaneMask lanes = 0;
};

class Trial {
public:
  explicit Trial(const Pairing &pairing);
  virtual ~Trial() = default;

  /// The step before the pass that a step after it stands for.
  virtual std::optional<StepIndex> partner(StepIndex after) const = 0;
  /// Of `lanes`, those in which a read after the pass is wrong, where it stands for `before`.
  virtual LaneMask wrongLanes(Value before, StepIndex after, std::size_t read,
                              LaneMask lanes) const = 0;

  const Pairing &pairing() const { return pairing_; }
  const Launch &launch() const { return *launch_; }
  const Conventions &conventions() const { return conventions_; }
  const ValueStore &store() const { return store_; }
  const Recording &before() const { return before_; }
  const Recording &after() const { return after_; }

protected:
  std::size_t fuelBefore() const;
  /// Once the side before the pass has run.
  std::size_t fuelAfter() const;

  const Pairing &pairing_;
  Conventions conventions_;
  std::optional<Launch> launch_;
  ValueStore store_;
  Recording before_;
  Recording after_;
};

/// Why a wave that ends so cannot be compared to its end; empty where it can.
std::string_view shortfallOf(Ending ending);

/// Whether a copy of SCC is a lane mask there, as it is in what SelectionDAG has made.
bool copiesSccAsMask(const Program &program);

} // namespace mirscope::check
