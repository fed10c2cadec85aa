#include "analysis/pass_view.h"

#include "analysis/steps/half_done.h"
#include "passes/passes.h"

#include <algorithm>
#include <mutex>

namespace mirscope {
namespace {

/// A value that is made once, by the first thread that wants it.
template <class Value> class Lazy {
public:
  template <class Make> const Value &get(Make make) {
    const std::scoped_lock lock(mutex_);
    if (!value_)
      value_.emplace(make());
    return *value_;
  }

private:
  std::mutex mutex_;
  std::optional<Value> value_;
};

/// What depends on one snapshot alone, and so can be shared between neighbouring passes.
struct SnapshotResults {
  explicit SnapshotResults(SnapshotRef of) : snapshot(std::move(of)) {}

  SnapshotRef snapshot;
  Lazy<Listing> listing;
  Lazy<Liveness> liveness;
  Lazy<ExecRegions> exec;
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
  return std::any_of(function.passes.data(), function.passes.data() + indexOf(upTo) + 1,
                     [](const PassRef &pass) { return allocatesRegisters(pass->name.argument); });
}

/// From the last allocator on, a register that is still virtual has its place.
bool allocationIsOver(const FunctionTrace &function, PassIndex upTo) {
  const auto assigns = [](const PassRef &pass) {
    return hasRole(pass->name.argument, PassRole::Assigns);
  };
  const std::span passes(function.passes);
  return std::ranges::any_of(passes.first(indexOf(upTo) + 1), assigns) &&
         std::ranges::none_of(passes.subspan(indexOf(upTo) + 1), assigns);
}

std::vector<std::size_t> findTouched(const Listing &before, const Listing &after, const Diff &diff,
                                     const Liveness &liveness, const CapturedLiveness *earlier) {
  std::vector<bool> touched(liveness.intervals.size());
  FlatMap<Reg, bool> seen;
  const auto touch = [&](const Instr &instr, const Instr *other) {
    const std::vector<bool> changed =
        other != nullptr ? changedOperands(instr, *other) : std::vector<bool>();
    for (std::size_t i = 0; i < instr.operands().size(); ++i) {
      const Operand &operand = instr.operands()[i];
      if ((operand.isReg() || operand.kind == OperandKind::StackSlot) &&
          (other == nullptr ? !operand.isImplicit : changed[i]) &&
          seen.try_emplace(operand.reg()).second)
        for (const Interval &interval : liveness.overlapping(operand.reg()))
          touched[static_cast<std::size_t>(&interval - liveness.intervals.data())] = true;
    }
  };
  for (const DiffLine &line : diff.lines) {
    const Instr *was = line.before ? before.instr(*line.before) : nullptr;
    const Instr *now = line.after ? after.instr(*line.after) : nullptr;
    if (line.change != Change::Same && was != nullptr)
      touch(*was, now);
    if (line.change != Change::Same && now != nullptr)
      touch(*now, was);
  }
  RegisterMap<Reg> assignedBefore;
  if (earlier != nullptr)
    for (const Assignment &assignment : earlier->assignments)
      assignedBefore[assignment.virt] = assignment.place;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < touched.size(); ++i) {
    const Interval &interval = liveness.intervals[i];
    if (touched[i] || (interval.assigned && assignedBefore.get(interval.reg) != interval.assigned))
      positions.push_back(i);
  }
  return positions;
}

} // namespace

struct PassView::Results {
  Results(const Run &run, const FunctionTrace &trace, PassIndex index, DebugInstrs wanted)
      : target(run.target), debug(wanted), function(trace.info),
        pass(trace.passes.at(indexOf(index))),
        previous(index == PassIndex{} ? nullptr : trace.passes[indexOf(index) - 1]),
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

  /// A stage of `other` that holds `snapshot`, else a new one.
  std::shared_ptr<SnapshotResults> stageFor(const SnapshotRef &snapshot, Results *other) const {
    if (before && before->snapshot == snapshot)
      return before;
    if (other != nullptr && other->target == target && other->debug == debug)
      for (const std::shared_ptr<SnapshotResults> &stage : {other->before, other->whole})
        if (stage->snapshot == snapshot)
          return stage;
    return std::make_shared<SnapshotResults>(snapshot);
  }

  const PassSteps &passSteps() const {
    return steps->get([&] { return PassSteps(previous ? previous->mir : nullptr, pass, target); });
  }

  SnapshotResults &after() {
    if (!step)
      return *whole;
    return *partWay.get([&] {
      const SnapshotRef snapshot = passSteps().snapshotAfter(*step);
      return snapshot == whole->snapshot ? whole : stageFor(snapshot, nullptr);
    });
  }

  /// What LLVM knew at the end of the pass holds only there.
  const CapturedLiveness *captured() {
    return after().snapshot == pass->mir ? pass->liveness.get() : nullptr;
  }

  TargetRef target;
  DebugInstrs debug;
  FunctionInfo function;
  PassRef pass;
  PassRef previous;
  bool allocating;
  bool allocated;
  std::optional<StepCount> step;

  std::shared_ptr<SnapshotResults> before;
  std::shared_ptr<SnapshotResults> whole;
  Lazy<std::shared_ptr<SnapshotResults>> partWay;
  std::shared_ptr<Lazy<PassSteps>> steps = std::make_shared<Lazy<PassSteps>>();
  Lazy<Diff> diff;
  Lazy<std::string> halfDone;
  Lazy<Liveness> liveness;
  Lazy<std::vector<std::size_t>> touched;
  Lazy<AssignedBanks> banks;
  Lazy<Pressure> pressure;
  Lazy<CopyChains> copies;
  Lazy<std::vector<InsertedCopy>> inserted;
};

PassView::PassView(const Run &run, FunctionIndex function, PassIndex pass,
                   std::optional<StepCount> step, const PassView *neighbour, DebugInstrs debug)
    : results_(std::make_unique<Results>(run, run.function(function), pass, debug)) {
  Results &results = *results_;
  Results *other = neighbour != nullptr ? neighbour->results_.get() : nullptr;
  results.step = step;
  results.before = results.stageFor(results.pass->kind == PassKind::Input
                                        ? results.pass->mir
                                        : run.function(function).mirBefore(pass),
                                    other);
  results.whole = results.stageFor(results.pass->mir, other);
  if (other != nullptr && other->pass == results.pass && other->target == results.target)
    results.steps = other->steps;
}

PassView::PassView(const Run &run, FunctionIndex function, PassIndex pass, SnapshotRef baseline,
                   DebugInstrs debug)
    : results_(std::make_unique<Results>(run, run.function(function), pass, debug)) {
  results_->before = std::make_shared<SnapshotResults>(std::move(baseline));
  results_->whole = results_->stageFor(results_->pass->mir, nullptr);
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
    if (&now == results.whole.get() || now.snapshot == results.before->snapshot)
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
  return results_->liveness.get([&] {
    Liveness liveness = recomputedLiveness();
    applyCaptured(*pass().liveness, after(), liveness);
    return liveness;
  });
}

const std::vector<std::size_t> &PassView::touchedIntervals() const {
  return results_->touched.get([&] {
    const PassRef &previous = results_->previous;
    return findTouched(before(), after(), diff(), liveness(),
                       previous ? previous->liveness.get() : nullptr);
  });
}

const AssignedBanks &PassView::banks() const {
  return results_->banks.get([&] { return AssignedBanks(after(), results_->captured()); });
}

const Pressure &PassView::pressure() const {
  return results_->pressure.get([&] {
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

const CopyChains &PassView::copies() const {
  return results_->copies.get(
      [&] { return halfDone().empty() ? findCopyChains(after(), banks()) : CopyChains(); });
}

const std::vector<InsertedCopy> &PassView::inserted() const {
  return results_->inserted.get(
      [&] { return findInsertedCopies(pass(), before(), after(), diff()); });
}

} // namespace mirscope
