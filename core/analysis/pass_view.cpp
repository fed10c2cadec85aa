#include "analysis/pass_view.h"

#include "analysis/decisions/allocation.h"
#include "analysis/steps/half_done.h"
#include "passes/passes.h"
#include "support/lazy.h"

#include <algorithm>
#include <mutex>

namespace mirscope {
namespace {

/// What also depends on what LLVM knew, and on how far allocation has come.
struct BankedResults {
  using Key = std::tuple<std::shared_ptr<const CapturedLiveness>, bool, bool>;

  Lazy<Liveness> liveness;
  Lazy<AssignedBanks> banks;
  Lazy<Pressure> pressure;
  Lazy<CopyChains> copies;
};

/// What depends on one snapshot alone, and so can be shared between neighbouring passes.
struct SnapshotResults {
  explicit SnapshotResults(SnapshotRef of) : snapshot(std::move(of)) {}

  SnapshotRef snapshot;
  Lazy<Listing> listing;
  Lazy<Liveness> liveness;
  Lazy<ExecRegions> exec;

  BankedResults &bankedFor(const BankedResults::Key &key) {
    const std::scoped_lock lock(mutex_);
    return banked_[key];
  }
  Lazy<Waits> &waitsAt(const waits::Insertion &insertion) {
    const std::scoped_lock lock(mutex_);
    return waits_[insertion];
  }

private:
  std::mutex mutex_;
  std::map<BankedResults::Key, BankedResults> banked_;
  std::map<waits::Insertion, Lazy<Waits>> waits_;
};

SnapshotRef withoutDebugInstrs(const SnapshotRef &snapshot) {
  const auto isDebug = [](const Instr *instr) { return isa::isDebug(instr->text()); };
  std::shared_ptr<Snapshot> plain;
  for (std::size_t i = 0; snapshot && i < snapshot->blocks.size(); ++i) {
    if (std::ranges::none_of(snapshot->blocks[i]->instrs, isDebug))
      continue;
    if (!plain)
      plain = std::make_shared<Snapshot>(*snapshot);
    Block block = *snapshot->blocks[i];
    std::erase_if(block.instrs, isDebug);
    plain->blocks[i] = std::make_shared<const Block>(std::move(block));
  }
  return plain ? plain : snapshot;
}

bool allocationHasBegun(const FunctionTrace &function, PassIndex upTo) {
  return std::any_of(
      function.passes.data(), function.passes.data() + indexOf(upTo) + 1,
      [](const PassRef &pass) { return pass->mir && allocatesRegisters(pass->name.argument); });
}

/// From the last allocator on, a register that is still virtual has its place.
bool allocationIsOver(const FunctionTrace &function, PassIndex upTo) {
  const auto assigns = [](const PassRef &pass) {
    return pass->mir && hasRole(pass->name.argument, PassRole::Assigns);
  };
  const std::span passes(function.passes);
  return std::ranges::any_of(passes.first(indexOf(upTo) + 1), assigns) &&
         std::ranges::none_of(passes.subspan(indexOf(upTo) + 1), assigns);
}

} // namespace

struct PassView::Results {
  Results(const Run &run, const FunctionTrace &trace, PassIndex index, DebugInstrs wanted)
      : target(run.target), debug(wanted), function(trace.info),
        pass(trace.passes.at(indexOf(index))),
        previous(index == PassIndex{} ? nullptr : trace.passes[indexOf(index) - 1]),
        waitInsertion(waits::findInsertion(trace, index)),
        allocating(allocationHasBegun(trace, index)), allocated(allocationIsOver(trace, index)) {}

  const Listing &listing(SnapshotResults &stage) const {
    return stage.listing.get([&] {
      return Listing(debug == DebugInstrs::Shown ? stage.snapshot
                                                 : withoutDebugInstrs(stage.snapshot),
                     target, function.subtarget);
    });
  }

  AnalysedState analysed(SnapshotResults &stage) const {
    const auto recompute = [&] {
      Liveness found = recomputeLiveness(listing(stage));
      if (&stage != whole.get() && &stage != before.get())
        trimToSubRanges(found);
      return found;
    };
    return {listing(stage), stage.liveness.get(recompute)};
  }

  /// Takes over the stages that `other` knows of, as far as anything still holds them.
  void inherit(const Results *other) {
    if (other == nullptr || other->target != target || other->debug != debug)
      return;
    known = other->known;
    std::erase_if(known, [](const std::weak_ptr<SnapshotResults> &it) { return it.expired(); });
  }

  std::shared_ptr<SnapshotResults> stageFor(const SnapshotRef &snapshot) {
    for (const std::weak_ptr<SnapshotResults> &each : known)
      if (const auto stage = each.lock(); stage && stage->snapshot == snapshot)
        return stage;
    auto stage = std::make_shared<SnapshotResults>(snapshot);
    known.push_back(stage);
    return stage;
  }

  const PassSteps &passSteps() const {
    return steps->get([&] {
      return PassSteps(previous ? previous->mir : nullptr, pass, target, function.subtarget);
    });
  }

  SnapshotResults &after() {
    if (!step)
      return *whole;
    return *partWay.get([&] {
      const SnapshotRef snapshot = passSteps().snapshotAfter(*step);
      for (const std::shared_ptr<SnapshotResults> &stage : {whole, before})
        if (stage->snapshot == snapshot)
          return stage;
      return std::make_shared<SnapshotResults>(snapshot);
    });
  }

  bool isAllocating() const {
    return step && pass->details->allocation && indexOf(*step) < passSteps().size();
  }

  /// What LLVM knew at the end of the pass holds only there. Part way through an allocator, its
  /// decisions give the assignments.
  std::shared_ptr<const CapturedLiveness> captured() {
    if (!isAllocating())
      return after().snapshot == pass->mir ? pass->liveness : nullptr;
    return replayed.get([&] {
      const bool hasStart = previous && previous->liveness;
      return std::make_shared<const CapturedLiveness>(CapturedLiveness{
          .assignments = replayAssignments(
              hasStart ? previous->liveness->assignments : std::span<const Assignment>(),
              std::span(*pass->details->allocation).first(indexOf(*step)))});
    });
  }

  BankedResults &banked() {
    return *ownBanked.get([&] {
      return isAllocating() ? &ofStep : &after().bankedFor({captured(), allocating, allocated});
    });
  }

  TargetRef target;
  DebugInstrs debug;
  FunctionInfo function;
  PassRef pass;
  PassRef previous;
  waits::Insertion waitInsertion;
  bool allocating;
  bool allocated;
  std::optional<StepCount> step;

  std::vector<std::weak_ptr<SnapshotResults>> known;
  std::shared_ptr<SnapshotResults> before;
  std::shared_ptr<SnapshotResults> whole;
  Lazy<std::shared_ptr<SnapshotResults>> partWay;
  std::shared_ptr<Lazy<PassSteps>> steps = std::make_shared<Lazy<PassSteps>>();
  Lazy<Diff> diff;
  Lazy<std::string> halfDone;
  Lazy<std::shared_ptr<const CapturedLiveness>> replayed;
  BankedResults ofStep;
  Lazy<BankedResults *> ownBanked;
  Lazy<Picks> picks;
  Lazy<std::vector<InsertedCopy>> inserted;
};

PassView::PassView(const Run &run, FunctionIndex function, PassIndex pass,
                   std::optional<StepCount> step, const PassView *neighbour, DebugInstrs debug)
    : results_(std::make_unique<Results>(run, run.function(function), pass, debug)) {
  Results &results = *results_;
  const Results *other = neighbour != nullptr ? neighbour->results_.get() : nullptr;
  results.step = step;
  results.inherit(other);
  results.before = results.stageFor(results.pass->kind == PassKind::Input
                                        ? results.pass->mir
                                        : run.function(function).mirBefore(pass));
  results.whole = results.stageFor(results.pass->mir);
  if (other != nullptr && other->pass == results.pass && other->target == results.target)
    results.steps = other->steps;
}

PassView::PassView(const Run &run, FunctionIndex function, PassIndex pass,
                   const SnapshotRef &baseline, DebugInstrs debug)
    : results_(std::make_unique<Results>(run, run.function(function), pass, debug)) {
  results_->before = results_->stageFor(baseline);
  results_->whole = results_->stageFor(results_->pass->mir);
}

PassView::~PassView() = default;

const PassRun &PassView::pass() const { return *results_->pass; }

const FunctionInfo &PassView::function() const { return results_->function; }

std::optional<StepCount> PassView::step() const { return results_->step; }

const Listing &PassView::before() const { return results_->listing(*results_->before); }

const Listing &PassView::after() const { return results_->listing(results_->after()); }

const Diff &PassView::diff() const {
  return results_->diff.get([&] { return findDiff(before(), after()); });
}

const PassSteps &PassView::steps() const { return results_->passSteps(); }

std::size_t PassView::hiddenInstrs() const {
  const SnapshotRef &all = results_->after().snapshot;
  return all ? all->instrCount() - after().snapshot().instrCount() : 0;
}

const std::string &PassView::halfDone() const {
  return results_->halfDone.get([&] {
    Results &results = *results_;
    SnapshotResults &now = results.after();
    const bool isBetweenDecisions = pass().details->allocation || pass().details->schedule;
    if (isBetweenDecisions || &now == results.whole.get() ||
        now.snapshot == results.before->snapshot)
      return std::string();
    return findHalfDone(results.analysed(now), results.analysed(*results.before),
                        results.analysed(*results.whole));
  });
}

const Liveness &PassView::recomputedLiveness() const {
  static const Liveness none;
  return halfDone().empty() ? results_->analysed(results_->after()).liveness : none;
}

const Liveness &PassView::liveness() const {
  if (results_->captured() == nullptr)
    return recomputedLiveness();
  return results_->banked().liveness.get([&] {
    Liveness liveness = recomputedLiveness();
    applyCaptured(*results_->captured(), after(), liveness);
    return liveness;
  });
}

const AssignedBanks &PassView::banks() const {
  return results_->banked().banks.get(
      [&] { return AssignedBanks(after(), results_->captured().get()); });
}

const Pressure &PassView::pressure() const {
  return results_->banked().pressure.get([&] {
    const bool all = results_->allocating || !after().hasVirtualRegisters();
    Pressure pressure = findPressure(after(), recomputedLiveness(), banks(),
                                     all ? PressureScope::All : PressureScope::VirtualOnly);
    pressure.splitUnknown = results_->allocated && !pass().liveness && pressure.peak.av > 0;
    return pressure;
  });
}

const ExecRegions &PassView::exec() const {
  return results_->after().exec.get([&] { return findExecRegions(after()); });
}

const Waits &PassView::waits() const {
  const waits::Insertion &insertion = results_->waitInsertion;
  return results_->after().waitsAt(insertion).get([&] { return explainWaits(after(), insertion); });
}

const Picks &PassView::picks() const {
  return results_->picks.get([&] {
    return Picks(results_->pass, after(), step() ? indexOf(*step()) : pass().decisionCount());
  });
}

std::optional<Conflict> PassView::conflictAt(Row row) const {
  if (!hasRole(pass().name.argument, PassRole::Coalesces) ||
      results_->after().snapshot != pass().mir)
    return std::nullopt;
  return findConflict(after(), liveness(), row);
}

const CopyChains &PassView::copies() const {
  return results_->banked().copies.get(
      [&] { return halfDone().empty() ? findCopyChains(after(), banks()) : CopyChains(); });
}

const std::vector<InsertedCopy> &PassView::inserted() const {
  return results_->inserted.get(
      [&] { return findInsertedCopies(pass(), before(), after(), diff()); });
}

} // namespace mirscope
