#include "check/replay.h"

#include <algorithm>

namespace mirscope::check {
namespace {

bool hasEnded(Ending ending) {
  return ending == Ending::Returned || ending == Ending::Trapped || ending == Ending::FellOff;
}

} // namespace

/// Whether a new effect reads only what the removed ones did, as a merged store does.
bool Replay::replaces(const Recording &after, StepIndex step,
                      const std::vector<StepIndex> &removed) {
  constexpr std::uint32_t undefinedInput = 0;
  if (!removedInputs_) {
    removedInputs_.emplace();
    for (const StepIndex old : removed)
      for (const Value &value : before_.in(old))
        store_.each(value, before_.step(old).exec, [&](LaneMask, Word word) {
          removedInputs_->insert(word.undefined != 0 ? undefinedInput : word.bits | 1U);
        });
  }
  bool isPlausible = true;
  for (const Value &value : after.in(step))
    store_.each(value, after.step(step).exec, [&](LaneMask, Word word) {
      if (word.undefined != 0)
        isPlausible &= word.has(mark::placeholder) || removedInputs_->contains(undefinedInput);
      else
        isPlausible &= !word.has(mark::poisoned) && (word.has(mark::provenance | mark::exact) ||
                                                     removedInputs_->contains(word.bits | 1U) ||
                                                     removedInputs_->contains(undefinedInput));
    });
  return isPlausible;
}

std::optional<Difference> Replay::judgeAdded(const Recording &after,
                                             const std::vector<StepIndex> &removed) {
  // What follows a run that was cut short was never recorded.
  if (before_.ending != Ending::Returned)
    return std::nullopt;
  for (const StepIndex step : added_) {
    const Op &op = after.op(step);
    const bool isNew = pairing_.link(after.step(step).op) == nullptr;
    const auto queue = effectsBySignature_.find(op.signature);
    const auto twin = queue != effectsBySignature_.end() ? firstUnmet(queue->second) : std::nullopt;
    // Only stores are merged, and so may look like one that is gone.
    if (excuses_ && pairing_.isTolerant() && isNew && (!twin || op.effect == Effect::Store) &&
        (op.effect == Effect::Other || (!removed.empty() && replaces(after, step, removed)))) {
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
  std::vector<StepIndex> removed;
  for (auto &[signature, queue] : effectsBySignature_)
    for (const StepIndex step : queue.steps)
      if (!isMet_[indexOf(step)] && !pairing_.successor(before_.step(step).op))
        removed.push_back(step);
  const auto added = judgeAdded(after, removed);
  return added ? added : judgeMissing(after);
}

} // namespace mirscope::check
