#include "check/trial.h"

#include <algorithm>

namespace mirscope::check {
namespace {

std::string_view shortfallOf(Ending ending) {
  switch (ending) {
  case Ending::OutOfFuel:
    return "a loop does not end on stand-in values";
  case Ending::UndefinedControl:
    return "a branch depends on an undefined value";
  case Ending::UnknownBranch:
    return "a branch that the simulator cannot follow";
  default:
    return "";
  }
}

} // namespace

Trial::Trial(const Pairing &pairing) : pairing_(pairing) {
  const auto &properties = pairing.before().listing->snapshot().state.properties;
  conventions_.sccCopiesAreMasks =
      properties.contains("IsSSA") && !properties.contains("Legalized");
}

bool Trial::observes() const {
  for (std::size_t i = 0; i < before_.steps.size(); ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = before_.op(step);
    const LaneMask exec = before_.step(step).exec;
    if (op.effect == Effect::None || !isLive(op, exec))
      continue;
    if (op.reads == 0 || std::ranges::any_of(before_.in(step), [&](Value value) {
          return store_.at(value, firstLane(exec)).undefined != allBits;
        }))
      return true;
  }
  return false;
}

LaneMask Trial::wrongLanes(Value before, StepIndex after, std::size_t read, LaneMask lanes) const {
  const LaneMask differing = store_.differing(before, after_.in(after)[read], lanes);
  const LaneMask unexcused = differing & replay_->faultyLanes(after, read);
  return unexcused != 0 ? unexcused : differing;
}

TrialResult Trial::run(unsigned seed, Depth depth) {
  const Program &earlier = pairing_.before();
  const Program &later = pairing_.after();
  const bool replays = depth == Depth::Replay;
  launch_.emplace(seed, earlier.waveSize, earlier.usesQuads || later.usesQuads);
  store_.clear();
  conventions_.ordersMemory = depth == Depth::Ordered;

  WaveSetup first{earlier,      *launch_, store_, 1500 + (12 * earlier.ops.size()),
                  conventions_, replays};
  first.conventions.isReference = true;
  first.roles = replays ? pairing_.rolesBefore() : std::span<const Role>();
  runWave(first, before_);

  replay_.emplace(pairing_, before_, store_, replays);
  const std::size_t growth = 1 + (later.ops.size() / std::max<std::size_t>(earlier.ops.size(), 1));
  // A pass may turn one instruction into a loop over the lanes.
  const std::size_t fuel = before_.ending == Ending::OutOfFuel
                               ? growth * before_.length
                               : (16 * growth * before_.length) + (64 * later.ops.size());
  WaveSetup second{later, *launch_, store_, fuel, conventions_, replays};
  second.conventions.rewritesIgnoreUndefined = before_.rewriteReadUndefined;
  second.roles = replays ? pairing_.rolesAfter() : std::span<const Role>();
  second.supervisor = &*replay_;
  runWave(second, after_);

  TrialResult result{replay_->conclude(after_), replay_->excusedAnything(),
                     !replay_->keepsMemoryOrder(after_), observes(), shortfallOf(before_.ending)};
  if (result.shortfall.empty())
    result.shortfall = shortfallOf(after_.ending);
  if (result.difference && replays && pairing_.isTolerant() && after_.steeredByRewrite) {
    result.difference.reset();
    result.excused = true;
    result.shortfall = "new arithmetic decides a branch or EXEC";
  }
  return result;
}

} // namespace mirscope::check
