/// What a run on real values shows to the world, and where two runs differ in it.
///
///   before   lane 3 leaves 0xff00 in global memory at 0x1000
///   after    lane 3 leaves 0                                    a firm mismatch
///
/// Memory is compared as each lane leaves it, so stores may be split, merged and reordered. A
/// mismatch is firm only if neither value rests on a stand-in or on the freedom of floats.
#pragma once

#include "check/wave/wave.h"

namespace mirscope::check {

using namespace wave;

/// What a call, a return or another effect that is no plain store reads.
struct Handed {
  Effect effect = Effect::None;
  std::uint32_t signature = 0;
  /// 0 for a scalar effect.
  LaneMask exec = 0;
  std::vector<Value> values;
  /// Empty for the IR, whose returned values go by their order.
  std::optional<StepIndex> step;
};

struct Behaviour {
  /// Null for the IR.
  const Recording *recording = nullptr;
  std::vector<Stored> stored;
  std::vector<Handed> handed;
  /// The provenance of what decided its path and its addresses.
  Marks steering = 0;
  /// It may write memory in ways that `stored` lacks.
  bool isOpen = false;
};

/// With `sharesFrame`, the volatile stores to the function's own frame are seen too, and in one
/// that makes a call all but its spills.
Behaviour behaviourOf(const Recording &recording, bool sharesFrame = false);

struct Mismatch {
  enum class Kind : std::uint8_t {
    Value,
    MissingStore,
    ExtraStore,
    /// An effect runs in other lanes.
    Lanes,
    /// The effects are not the same ones.
    Effects,
    Hang,
    /// An access is on the other side of a barrier or a fence.
    Order,
    /// A register that the caller relies on has changed.
    Register
  };
  Kind kind = Kind::Value;
  /// The marks that put it in doubt; none where it is firm.
  Marks doubts = 0;
  LaneMask lanes = 0;
  /// In the first of those lanes.
  Word was;
  Word is;
  /// The steps have a meaning only where all were recorded.
  std::optional<StepIndex> before;
  std::optional<StepIndex> after;
  std::size_t readBefore = 0;
  std::size_t readAfter = 0;
  std::optional<Location> location;
};

/// Why a mismatch with these doubts is no finding.
std::string_view doubtOf(Marks doubts);

struct Comparison {
  /// A firm one if there is any.
  std::optional<Mismatch> mismatch;
  /// Something that is defined was compared.
  bool observed = false;
};

/// `placed` is `mark::frame` where the frame lies elsewhere on the two sides, and else 0.
Comparison compare(const Behaviour &before, const Behaviour &after, const ValueStore &store,
                   const Inputs &inputs, Marks placed);

/// The marks for which a difference between two words proves nothing.
constexpr Marks doubtsOf(Marks before, Marks after, Marks placed) {
  return (before & (mark::standIn | mark::loose | mark::poison | mark::ambient | placed)) |
         (after & (mark::standIn | mark::loose | mark::poison));
}

} // namespace mirscope::check
