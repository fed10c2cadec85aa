/// From an effect that differs back to the first read that differs, and the instruction at fault.
///
///   S_CMP_LT_U32 ...                 sets SCC
///   $sgpr4 = S_ADD_I32 ...           new: at fault, as `Overwritten`
///   $sgpr10 = S_CSELECT_B32 ...      the first read that differs
///   SI_RETURN implicit $sgpr10       the effect
///
/// The difference is a fact. Which of several edits is at fault is a best explanation.
#pragma once

#include "check/history.h"
#include "check/trial.h"

namespace mirscope::check {

struct Cause {
  enum class Kind : std::uint8_t {
    /// `other` would have written the value, but its lanes were off.
    LanesOff,
    /// `other` runs in other lanes than before.
    OtherLanes,
    /// The write before the pass is gone.
    Removed,
    /// `other` writes the value only after it is read.
    TooLate,
    /// `other` had written the value, and `victim` no longer finds it.
    Overwritten,
    /// The instruction reads another register or constant, or does something else with it.
    OtherSource,
    /// Nothing writes what `victim` reads.
    Unwritten,
    /// A load or a store goes elsewhere.
    OtherAddress,
    /// `other` had stored the value, and the load `victim` no longer finds it.
    StoredOver,
    OtherWay,
    EffectMissing,
    EffectAdded,
    Hang
  };
  Kind kind = Kind::OtherSource;
  /// After the pass, or before it where `isRemoved`.
  StepIndex culprit{};
  bool isRemoved = false;
  /// After the pass.
  std::optional<StepIndex> other;
  /// The read, perhaps by a move, at which the value is lost.
  std::optional<Spot> victim;
  /// The first read that differs, on both sides.
  std::optional<Spot> read;
  std::optional<Spot> readBefore;
};

/// `trial` last ran with every step recorded, and found `difference`.
Cause findCause(const Trial &trial, const Difference &difference);

} // namespace mirscope::check
