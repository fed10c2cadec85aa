#include "check/simulation.h"

#include "check/coverage.h"
#include "check/real/convention.h"
#include "check/stand_in_trial.h"
#include "check/witness.h"

#include <algorithm>

namespace mirscope::check {
namespace {

constexpr std::size_t largeProgram = 5000;

struct SeedCounts {
  unsigned least;
  unsigned most;
};

/// A fault that needs a certain branch or compare to go one way needs several seeds to show. Large
/// functions get fewer, to keep the time in proportion to the compiler's.
SeedCounts seedCounts(const Program &program) {
  return program.ops.size() > largeProgram ? SeedCounts{4, 6} : SeedCounts{8, 32};
}

/// What the seeds so far have shown, none of them a difference.
struct Evidence {
  bool excused = false;
  bool reordered = false;
  bool observed = false;
  bool finished = false;
  bool onlyUniform = false;
  bool withdrawn = false;
  bool overlooked = false;
  std::string_view shortfall;

  void add(const TrialResult &result) {
    excused |= result.excused;
    reordered |= result.reordered;
    observed |= result.observed;
    overlooked |= result.overlooked;
    finished |= result.shortfall.empty();
    withdrawn |= result.difference.has_value();
    shortfall = shortfall.empty() ? result.shortfall : shortfall;
  }

  Simulation verdict(bool reachedAllEdits, bool isSmall) const {
    if (!observed)
      return {Verdict::NothingObserved, finished ? hasNoEffect : shortfall, {}, false, !finished};
    if (!finished)
      return {Verdict::PartlyChecked, shortfall, {}, excused || reordered, true};
    if (withdrawn)
      return {Verdict::PartlyChecked, reusesUndefined};
    if (onlyUniform)
      return {Verdict::PartlyChecked, needsEqualLanes};
    if (excused)
      return {Verdict::PartlyChecked,
              "rewritten arithmetic or addresses were taken on trust",
              {},
              true};
    if (!reachedAllEdits)
      return {Verdict::PartlyChecked, leavesCodeUnreached, {}, reordered, isSmall};
    if (reordered)
      return {Verdict::PartlyChecked, "it reorders accesses to memory", {}, true};
    return {Verdict::NoDifference};
  }
};

/// Tries the strictest comparison first, and a looser one where that finds a difference.
TrialResult runSeed(StandInTrial &trial, unsigned seed, const Evidence &evidence) {
  if (evidence.excused)
    return trial.run(seed, StandInTrial::Depth::Replay);
  if (!evidence.reordered)
    if (const TrialResult result = trial.run(seed, StandInTrial::Depth::Ordered);
        !result.difference)
      return result;
  TrialResult result = trial.run(seed, StandInTrial::Depth::Effects);
  result.reordered = true;
  if (result.difference) {
    result = trial.run(seed, StandInTrial::Depth::Replay);
    result.excused = true;
  }
  return result;
}

/// Arithmetic may give the same result from other inputs, which stand-ins never do.
Simulation report(const Trial &trial, const Difference &difference) {
  const Cause cause = findCause(trial, difference);
  bool isArithmetic = trial.pairing().isTolerant() && cause.kind == Cause::Kind::OtherSource &&
                      cause.read && cause.read->read;
  if (isArithmetic) {
    const Op &op = trial.after().op(cause.read->step);
    isArithmetic = op.isComputed() && op.effect == Effect::None;
  }
  return {Verdict::Differs, "", explainDifference(trial, difference, cause), isArithmetic};
}

} // namespace

Simulation simulate(const Pairing &pairing, const PassRules &rules,
                    const std::function<bool(unsigned seed)> &isWithdrawn) {
  StandInTrial trial(pairing);
  Coverage coverage(pairing);
  Evidence evidence;
  const SeedCounts seeds = seedCounts(pairing.after());
  // Such a copy has a meaning only where all lanes agree, and then not always.
  const bool hasIllegalCopies = pairing.before().copiesVectorToScalar && pairing.isTolerant();
  const auto isEnough = [&](unsigned count) {
    return count >= seeds.most ||
           (count >= seeds.least && evidence.observed && coverage.isComplete());
  };
  for (unsigned seed = 0; !isEnough(seed); ++seed) {
    const TrialResult result = runSeed(trial, seed, evidence);
    if (result.difference && hasIllegalCopies && !Launch::isUniform(seed)) {
      evidence.onlyUniform = true;
      continue;
    }
    if (result.difference && hasIllegalCopies && pairing.changesComputation())
      return {Verdict::NotChecked, "illegal copies from VGPRs to SGPRs"};
    if (result.difference && !isWithdrawn(seed))
      return report(trial, *result.difference);
    evidence.add(result);
    evidence.excused |= mayBreakConvention(trial, rules);
    coverage.add(trial);
    if (seed + 1 >= seeds.least && !evidence.finished)
      break;
  }
  evidence.excused |= lowersSpills(pairing);
  Simulation simulation =
      evidence.verdict(coverage.isComplete(), pairing.after().ops.size() <= largeProgram);
  simulation.fellShort |= evidence.overlooked;
  return simulation;
}

} // namespace mirscope::check
