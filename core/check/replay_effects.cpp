#include "check/replay.h"

#include <algorithm>

namespace mirscope::check {
namespace {

bool hasEnded(Ending ending) {
  return ending == Ending::Returned || ending == Ending::Trapped || ending == Ending::FellOff;
}

} // namespace

std::optional<Difference> Replay::judgeAdded(const Recording &after) {
  // What follows a run that was cut short was never recorded.
  const bool isResult = !added_.empty() && after.op(added_.front()).effect == Effect::Result;
  if (added_.empty() || (before_.ending != Ending::Returned && !isResult))
    return std::nullopt;
  bool removesEffects = false;
  for (const auto &[signature, queue] : effectsBySignature_)
    removesEffects |= std::ranges::any_of(queue.steps, [&](StepIndex step) {
      return !isMet_[indexOf(step)] && !pairing_.successor(before_.step(step).op);
    });
  for (const StepIndex step : added_) {
    const Op &op = after.op(step);
    const bool isNew = pairing_.link(after.step(step).op) == nullptr;
    const auto queue = effectsBySignature_.find(op.signature);
    const auto twin = queue != effectsBySignature_.end() ? firstUnmet(queue->second) : std::nullopt;
    // Only stores are merged, and so may look like one that is gone.
    if (excuses_ && pairing_.isTolerant() && isNew && (!twin || op.effect == Effect::Store) &&
        (op.effect == Effect::Other || removesEffects)) {
      excused_ = true;
      continue;
    }
    return Difference{twin ? Difference::Kind::Changed : Difference::Kind::Added, twin, step};
  }
  return std::nullopt;
}

std::optional<Difference> Replay::judgeMissing(const Recording &after) {
  const bool isComplete = before_.ending == Ending::Returned;
  if (after.ending == Ending::UnknownBranch || (!hasEnded(after.ending) && !isComplete))
    return std::nullopt;
  const bool hasNewEffects = std::ranges::any_of(
      added_, [&](StepIndex step) { return pairing_.link(after.step(step).op) == nullptr; });
  for (std::size_t i = 0; i < before_.steps.size(); ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = before_.op(step);
    if (op.effect == Effect::None || isMet_[i] || !isLive(op, before_.step(step).exec))
      continue;
    const auto successor = pairing_.successor(before_.step(step).op);
    const bool isGone = !successor || pairing_.after().op(*successor).effect == Effect::None;
    // A shader returns to its epilog by running off its end.
    const bool isReplaced = hasNewEffects || op.effect == Effect::Other ||
                            (op.effect == Effect::Return && after.ending == Ending::FellOff);
    if (!excuses_ || !pairing_.isTolerant() || !isGone || !isReplaced)
      return Difference{Difference::Kind::Missing, step, std::nullopt};
    excused_ = true;
  }
  if (isComplete && after.ending == Ending::OutOfFuel)
    return Difference{Difference::Kind::Hang};
  return std::nullopt;
}

std::optional<Difference> Replay::conclude(const Recording &after) {
  if (first_)
    return first_;
  const auto added = judgeAdded(after);
  return added ? added : judgeMissing(after);
}

} // namespace mirscope::check
