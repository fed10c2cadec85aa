#include "check/stand_in_trial.h"

#include <algorithm>

namespace mirscope::check {

void StandInTrial::observe(TrialResult &result) const {
  for (std::size_t i = 0; i < before_.steps.size(); ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = before_.op(step);
    const LaneMask exec = before_.step(step).exec;
    if (op.effect == Effect::None || !isLive(op, exec))
      continue;
    result.observed |= op.reads == 0;
    for (const Value value : before_.in(step)) {
      const Word word = store_.at(value, firstLane(exec));
      result.observed |= word.undefined != allBits;
      result.overlooked |= word.undefined != 0 && word.has(mark::standIn);
    }
  }
}

LaneMask StandInTrial::wrongLanes(Value before, StepIndex after, std::size_t read,
                                  LaneMask lanes) const {
  const LaneMask differing = store_.differing(before, after_.in(after)[read], lanes);
  const LaneMask unexcused = differing & replay_->faultyLanes(after, read);
  return unexcused != 0 ? unexcused : differing;
}

TrialResult StandInTrial::run(unsigned seed, Depth depth) {
  const Program &earlier = pairing_.before();
  const Program &later = pairing_.after();
  const bool replays = depth == Depth::Replay;
  const Recorded recorded = replays ? Recorded::All : Recorded::Effects;
  launch_.emplace(seed, earlier.waveSize, earlier.usesQuads || later.usesQuads);
  store_.clear();
  conventions_.ordersMemory = depth == Depth::Ordered;

  WaveSetup first{earlier, *launch_, store_, fuelBefore(), conventions_, recorded};
  first.conventions.isReference = true;
  first.roles = replays ? pairing_.rolesBefore() : std::span<const Role>();
  runWave(first, before_);

  replay_.emplace(pairing_, before_, store_, replays);
  WaveSetup second{later, *launch_, store_, fuelAfter(), conventions_, recorded};
  second.conventions.rewritesIgnoreUndefined = before_.rewriteReadUndefined;
  second.roles = replays ? pairing_.rolesAfter() : std::span<const Role>();
  second.supervisor = &*replay_;
  runWave(second, after_);

  TrialResult result{replay_->conclude(after_), replay_->excusedAnything(),
                     !replay_->keepsMemoryOrder(after_), false, shortfallOf(before_.ending)};
  observe(result);
  if (result.shortfall.empty())
    result.shortfall = shortfallOf(after_.ending);
  if (result.difference && replays && pairing_.isTolerant() &&
      ((before_.steering | after_.steering) & mark::rewritten) != 0) {
    result.difference.reset();
    result.excused = true;
    result.shortfall = "new arithmetic decides a branch or EXEC";
  }
  return result;
}

} // namespace mirscope::check
