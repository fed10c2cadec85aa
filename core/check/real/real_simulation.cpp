#include "check/coverage.h"
#include "check/real/real_finding.h"
#include "check/simulation.h"

#include <algorithm>

namespace mirscope::check {
namespace {

/// Whether the pass left an instruction without a formula that the other side lacks.
bool hasNewStandIn(const Pairing &pairing) {
  std::set<std::uint32_t> known;
  for (const Op &op : pairing.before().ops)
    if (op.action == Action::Compute)
      known.insert(op.signature);
  return std::ranges::any_of(pairing.after().ops, [&](const Op &op) {
    return op.action == Action::Compute && op.effect < Effect::Call &&
           !known.contains(op.signature);
  });
}

class RealSimulation {
public:
  RealSimulation(const Pairing &pairing, const PassRules &rules)
      : pairing_(pairing), trial_(pairing, rules), coverage_(pairing) {}

  Simulation run() {
    const Effort effort = effortFor(pairing_.before());
    unsigned finished = 0;
    for (unsigned seed = 0; seed < effort.mostSeeds; ++seed) {
      const bool isHopeless = finished == 0 && seed >= effort.leastSeeds + 2;
      if (isHopeless ||
          (finished >= effort.leastSeeds && (!observed_ || doubts_ != 0 || coverage_.isComplete())))
        break;
      const RealTrial::Result result = trial_.run({seed}, false);
      if (!result.shortfall.empty()) {
        shortfall_ = result.shortfall;
        continue;
      }
      ++finished;
      observed_ |= result.observed;
      coverage_.add(trial_);
      if (auto finding = result.mismatch ? confirm(seed, *result.mismatch) : std::nullopt)
        return {Verdict::Differs, "", std::move(finding)};
    }
    return verdict(finished > 0);
  }

private:
  std::optional<Finding> confirm(unsigned seed, const Mismatch &mismatch) {
    constexpr unsigned mostSearches = 2;
    const Marks steering = doubtsOf(trial_.before().steering | trial_.before().memory.addressing,
                                    trial_.after().steering | trial_.after().memory.addressing, 0);
    const bool mayBeginFirmly = mismatch.doubts != 0 &&
                                (mismatch.doubts & ~(mark::standIn | mark::frame)) == 0 &&
                                mismatch.kind == Mismatch::Kind::Value && steering == 0 &&
                                !pairing_.before().isGeneric && searches_++ < mostSearches;
    doubts_ |= mismatch.doubts;
    if (mismatch.doubts != 0 && !mayBeginFirmly)
      return std::nullopt;
    // An illegal copy from a VGPR to an SGPR has a meaning only where all lanes agree.
    WaveChoice wave{seed};
    // An intrinsic that is not known may likewise want an operand to be the same in all.
    const bool mayWantScalar = mismatch.after && !mismatch.location &&
                               trial_.after().op(*mismatch.after).effect < Effect::Export;
    if (pairing_.before().copiesVectorToScalar ||
        (pairing_.before().isGeneric && (pairing_.after().copiesVectorToScalar || mayWantScalar)))
      wave.onlyLane = firstLane(mismatch.lanes);
    const std::optional<Mismatch> again = trial_.run(wave, true).mismatch;
    auto finding =
        again && (again->doubts & ~mismatch.doubts) == 0 && again->kind != Mismatch::Kind::Effects
            ? explainMismatch(trial_, *again)
            : std::nullopt;
    needsEqualLanes_ |= !finding && mismatch.doubts == 0;
    if (finding && finding->witness->example)
      finding->witness->example->wave = wave;
    return finding;
  }

  Simulation verdict(bool hasFinished) const {
    if (!hasFinished || (!observed_ && doubts_ == 0))
      return {Verdict::NothingObserved, hasFinished ? hasNoEffect : shortfall_};
    if (doubts_ != 0 || hasNewStandIn(pairing_))
      return {observed_ ? Verdict::PartlyChecked : Verdict::NothingObserved,
              doubtOf(doubts_ != 0 ? doubts_ : mark::standIn)};
    if (needsEqualLanes_)
      return {Verdict::PartlyChecked, needsEqualLanes};
    if (!coverage_.isComplete())
      return {Verdict::PartlyChecked, leavesCodeUnreached};
    return {Verdict::NoDifference};
  }

  const Pairing &pairing_;
  RealTrial trial_;
  Coverage coverage_;
  Marks doubts_ = 0;
  unsigned searches_ = 0;
  bool observed_ = false;
  bool needsEqualLanes_ = false;
  std::string_view shortfall_;
};

} // namespace

Simulation simulateOnRealValues(const Pairing &pairing, const PassRules &rules) {
  return RealSimulation(pairing, rules).run();
}

} // namespace mirscope::check
