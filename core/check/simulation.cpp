#include "check/simulation.h"

#include "check/witness.h"

#include <algorithm>
#include <set>

namespace mirscope::check {
namespace {

/// The blocks with an edit that no wave has yet run to a compared end.
class Coverage {
public:
  explicit Coverage(const Pairing &pairing) : isWanted_(pairing.after().blocks.size()) {
    const Listing &before = *pairing.before().listing;
    const Listing &after = *pairing.after().listing;
    for (std::size_t i = 0; i < isWanted_.size(); ++i) {
      const ListedBlock &block = after.blocks()[i];
      const auto old = before.findBlock(block.block->header.id);
      isWanted_[i] =
          block.reachable && (!old || before.block(*old).block->instrs != block.block->instrs);
    }
  }

  void add(const Recording &after) {
    for (const Recording::Visit &visit : after.path)
      if (visit.hasLanes)
        isWanted_[indexOf(visit.block)] = false;
  }
  bool isComplete() const { return std::ranges::find(isWanted_, true) == isWanted_.end(); }

private:
  std::vector<bool> isWanted_;
};

/// The ways between two blocks that the pass closed, and that no wave has yet taken before it. A
/// branch that was dropped shows only in a wave that would have taken it.
class ClosedEdges {
public:
  explicit ClosedEdges(const Pairing &pairing) {
    const Listing &before = *pairing.before().listing;
    const Listing &after = *pairing.after().listing;
    const auto kept = [&](BlockIndex block) {
      return after.findBlock(before.block(block).block->header.id);
    };
    for (std::size_t i = 0; i < before.blocks().size(); ++i) {
      const auto from = idAt<BlockIndex>(i);
      for (const BlockIndex to : before.block(from).successors)
        if (const auto source = kept(from), target = kept(to);
            source && target && std::ranges::count(after.block(*source).successors, *target) == 0)
          untaken_.emplace(from, to);
    }
  }

  void add(const Recording &before) {
    for (std::size_t i = 1; i < before.path.size() && !untaken_.empty(); ++i)
      untaken_.erase({before.path[i - 1].block, before.path[i].block});
  }
  bool wereAllTaken() const { return untaken_.empty(); }

private:
  std::set<std::pair<BlockIndex, BlockIndex>> untaken_;
};

struct SeedCounts {
  unsigned least;
  unsigned most;
};

/// A fault that needs a certain branch or compare to go one way needs several seeds to show. Large
/// functions get fewer, to keep the time in proportion to the compiler's.
SeedCounts seedCounts(const Program &program) {
  constexpr std::size_t large = 5000;
  return program.ops.size() > large ? SeedCounts{4, 6} : SeedCounts{8, 32};
}

/// What the seeds so far have shown, none of them a difference.
struct Evidence {
  bool excused = false;
  bool reordered = false;
  bool observed = false;
  bool finished = false;
  bool onlyUniform = false;
  bool withdrawn = false;
  std::string_view shortfall;

  void add(const TrialResult &result) {
    excused |= result.excused;
    reordered |= result.reordered;
    observed |= result.observed;
    finished |= result.shortfall.empty();
    withdrawn |= result.difference.has_value();
    shortfall = shortfall.empty() ? result.shortfall : shortfall;
  }

  Simulation verdict(bool reachedAllEdits) const {
    if (!observed)
      return {Verdict::NothingObserved,
              finished ? "no store, call, export or returned value" : shortfall};
    if (!finished)
      return {Verdict::PartlyChecked, shortfall};
    if (withdrawn)
      return {Verdict::PartlyChecked, reusesUndefined};
    if (onlyUniform)
      return {Verdict::PartlyChecked, "illegal copies from VGPRs to SGPRs allow only equal lanes"};
    if (excused)
      return {Verdict::PartlyChecked, "rewritten arithmetic or addresses were taken on trust"};
    if (!reachedAllEdits)
      return {Verdict::PartlyChecked, "no simulated wave reached some of the changed code"};
    if (reordered)
      return {Verdict::PartlyChecked, reordersMemory};
    return {Verdict::NoDifference};
  }
};

/// Tries the strictest comparison first, and a looser one where that finds a difference.
TrialResult runSeed(Trial &trial, unsigned seed, const Evidence &evidence) {
  if (evidence.excused)
    return trial.run(seed, Trial::Depth::Replay);
  if (!evidence.reordered)
    if (const TrialResult result = trial.run(seed, Trial::Depth::Ordered); !result.difference)
      return result;
  TrialResult result = trial.run(seed, Trial::Depth::Effects);
  result.reordered = true;
  return result.difference ? trial.run(seed, Trial::Depth::Replay) : result;
}

} // namespace

Simulation simulate(const Pairing &pairing, const std::function<bool(unsigned seed)> &isWithdrawn) {
  Trial trial(pairing);
  Coverage coverage(pairing);
  ClosedEdges edges(pairing);
  Evidence evidence;
  const SeedCounts seeds = seedCounts(pairing.after());
  // Such a copy has a meaning only where all lanes agree, and then not always.
  const bool hasIllegalCopies = pairing.before().copiesVectorToScalar && pairing.isTolerant();
  const auto hasSeenAll = [&] { return coverage.isComplete() && edges.wereAllTaken(); };
  const auto isEnough = [&](unsigned count) {
    return count >= seeds.most || (count >= seeds.least && evidence.observed && hasSeenAll());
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
      return {Verdict::Differs, "", explainDifference(trial, *result.difference)};
    evidence.add(result);
    coverage.add(trial.after());
    edges.add(trial.before());
    if (seed + 1 >= seeds.least && !evidence.finished)
      break;
  }
  return evidence.verdict(hasSeenAll());
}

} // namespace mirscope::check
