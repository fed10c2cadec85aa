#include "check/cause.h"

#include "analysis/compare/diff.h"

#include <algorithm>

namespace mirscope::check {
namespace {

using Kind = Cause::Kind;
using Chain = std::vector<Hop>;
/// The same read before the pass and after it.
using SpotPair = std::pair<Spot, Spot>;

/// Bounds the searches that start again from each move of a chain.
constexpr std::size_t hopLimit = 32;

class Diagnosis {
public:
  explicit Diagnosis(const Trial &trial)
      : trial_(trial), pairing_(trial.pairing()),
        before_(trial.before(), trial.store(), trial.launch()),
        after_(trial.after(), trial.store(), trial.launch()),
        diff_(findDiff(*pairing_.before().listing, *pairing_.after().listing)) {}

  Cause run(const Difference &difference) {
    const StepIndex limit = difference.after.value_or(trial_.after().end());
    if (const auto cause = divergedBranch(limit))
      return *cause;
    if (const auto cause = turnedBranch(limit))
      return *cause;
    if (difference.reads)
      return follow(spotsOf({*difference.before, difference.reads->first},
                            {*difference.after, difference.reads->second},
                            firstLane(difference.lanes)));
    if (difference.kind == Difference::Kind::Changed) {
      const auto spots =
          firstDiffering(*difference.before, *difference.after, firstLane(difference.lanes));
      const bool stores = trial_.after().op(*difference.after).action == Action::Store;
      return spots ? follow(*spots)
                   : Cause{stores ? Kind::OtherAddress : Kind::OtherSource, *difference.after};
    }
    if (const auto spots = switchedLanes(difference))
      return follow(*spots);
    if (const auto spots = firstDifferingCondition(limit))
      return follow(*spots);
    if (difference.before && !pairing_.successor(trial_.before().step(*difference.before).op))
      return {Kind::EffectMissing, *difference.before, true};
    if (difference.after && isDisplaced(*difference.after))
      return {trial_.launch().isReal && trial_.after().op(*difference.after).action == Action::Store
                  ? Kind::OtherAddress
                  : Kind::EffectAdded,
              *difference.after};

    if (difference.before)
      return {Kind::EffectMissing, *difference.before, true};
    return difference.after ? Cause{Kind::EffectAdded, *difference.after}
                            : Cause{Kind::Hang, idAt<StepIndex>(indexOf(limit) - 1)};
  }

private:
  Change change(StepIndex after) const {
    return diff_.line(diff_.lineOfAfter(trial_.after().op(after).row)).change;
  }
  bool isNew(StepIndex after) const { return change(after) == Change::Inserted; }
  bool isDisplaced(StepIndex after) const {
    return isNew(after) || change(after) == Change::MovedHere;
  }
  bool isRewritten(StepIndex after) const {
    const Link *link = pairing_.link(trial_.after().step(after).op);
    return link != nullptr && link->kind == Link::Kind::Rewritten;
  }
  bool isRemoved(StepIndex before) const {
    return !pairing_.after().listing->rowOf(before_.instr(before).id());
  }
  bool isSameInstr(StepIndex before, StepIndex after) const {
    return before_.instr(before).id() == after_.instr(after).id() ||
           pairing_.successor(trial_.before().step(before).op) == trial_.after().step(after).op;
  }

  /// Whether an instruction that both sides have names another register or constant in this access.
  bool isRedirected(StepIndex after, std::size_t access) const {
    const Link *link = pairing_.link(trial_.after().step(after).op);
    if (link == nullptr || link->kind == Link::Kind::Rewritten)
      return false;
    const Op &earlier = pairing_.before().op(link->before);
    const Op &later = trial_.after().op(after);
    if (link->kind == Link::Kind::Altered || earlier.writes != later.writes)
      return true;
    const auto isSame = [&](std::size_t index) {
      const Access &from = pairing_.before().accesses[earlier.firstAccess + index];
      const Access &to = pairing_.after().accesses[later.firstAccess + access];
      const Cell &a = pairing_.before().cell(from.cell);
      const Cell &b = pairing_.after().cell(to.cell);
      if (a.reg.file == RegFile::None || b.reg.file == RegFile::None)
        return a.initial == b.initial;
      return from.isUndef == to.isUndef && pairing_.renaming().isSame(a.reg, b.reg);
    };
    return !isSame(access);
  }

  /// Follows the half that differs.
  SpotPair spotsOf(std::pair<StepIndex, std::size_t> before,
                   std::pair<StepIndex, std::size_t> after, unsigned lane) const {
    SpotPair spots{before_.readSpot(before.first, before.second, lane),
                   after_.readSpot(after.first, after.second, lane)};
    const bool lowAgrees = refines(extract(before_.word(spots.first), Part::Low),
                                   extract(after_.word(spots.second), Part::Low));
    for (Spot *spot : {&spots.first, &spots.second})
      if (!spot->isHalf)
        spot->half = lowAgrees ? Part::High : Part::Low;
    return spots;
  }

  std::optional<SpotPair> differingRead(StepIndex before, StepIndex after, unsigned lane,
                                        bool isSwapped, unsigned &count) const {
    const Link *link = pairing_.link(trial_.after().step(after).op);
    const Op &op = trial_.after().op(after);
    const LaneMask lanes = op.isVector
                               ? trial_.after().step(after).exec & trial_.before().step(before).exec
                               : allLanes;
    std::optional<SpotPair> first;
    for (std::size_t read = 0; read < op.reads && trial_.before().op(before).reads > 0; ++read) {
      std::optional<std::size_t> other =
          isSwapped ? swappedRead(trial_.before().op(before), read) : read;
      const Value value = trial_.after().in(after)[read];
      if (isRewritten(after) && (link->reads[read] || !isSuspect(value, lanes)))
        other = link->reads[read];
      if (!other)
        continue;
      other = std::min<std::size_t>(*other, trial_.before().op(before).reads - 1);
      const Value recorded = trial_.before().in(before)[*other];
      const LaneMask wrong = trial_.wrongLanes(recorded, after, read, lanes);
      if (wrong != 0 && count++ == 0)
        first = spotsOf({before, *other}, {after, read},
                        hasLane(wrong, lane) ? lane : firstLane(wrong));
    }
    return first;
  }

  bool isSuspect(Value value, LaneMask lanes) const {
    return trial_.store().undefinedLanes(value, lanes) != 0 ||
           !trial_.store().at(value, firstLane(lanes)).has(mark::provenance | mark::exact);
  }

  /// A read of these two steps that differs, or else their EXEC if that does.
  std::optional<SpotPair> firstDiffering(StepIndex before, StepIndex after, unsigned lane) const {
    unsigned count = 0;
    unsigned swappedCount = 0;
    auto spots = differingRead(before, after, lane, false, count);
    if (trial_.after().op(after).commutes)
      if (auto swapped = differingRead(before, after, lane, true, swappedCount);
          swappedCount < count)
        spots = swapped;
    return spots ? spots : differingExec(before, after);
  }

  std::optional<SpotPair> differingExec(StepIndex before, StepIndex after) const {
    const LaneMask lanes = trial_.before().step(before).exec ^ trial_.after().step(after).exec;
    if (lanes == 0 || !trial_.after().op(after).isVector)
      return std::nullopt;
    return SpotPair{before_.execSpot(before, firstLane(lanes)),
                    after_.execSpot(after, firstLane(lanes))};
  }

  /// The first comparison with other inputs, or mask that is no longer defined. Once lanes have
  /// parted ways, later steps no longer correspond.
  std::optional<SpotPair> firstDifferingCondition(StepIndex limit) const {
    for (std::size_t i = 0; i < indexOf(limit); ++i) {
      const auto step = idAt<StepIndex>(i);
      const Action action = trial_.after().op(step).action;
      const auto partner = trial_.partner(step);
      if (!partner || (action != Action::Compare && action != Action::Logic))
        continue;
      const auto spots = firstDiffering(*partner, step, 0);
      if (spots && spots->second.read &&
          (action == Action::Compare || after_.word(spots->second).undefined != 0))
        return spots;
    }
    return std::nullopt;
  }

  /// For an effect that one side runs with no lane on.
  std::optional<SpotPair> switchedLanes(const Difference &difference) const {
    if (!difference.before && !difference.after)
      return std::nullopt;
    const Recording &idle = difference.before ? trial_.after() : trial_.before();
    for (std::size_t i = 0; i < idle.steps.size(); ++i) {
      const StepIndex before = difference.before.value_or(idAt<StepIndex>(i));
      const StepIndex after = difference.before ? idAt<StepIndex>(i) : *difference.after;
      if (idle.steps[i].exec == 0 && isSameInstr(before, after))
        return differingExec(before, after);
    }
    return std::nullopt;
  }

  /// The first branch that both sides ran and that goes another way because its condition differs.
  std::optional<Cause> divergedBranch(StepIndex limit) {
    const Recording &after = trial_.after();
    for (std::size_t i = 0; i < indexOf(limit); ++i) {
      const auto step = idAt<StepIndex>(i);
      const auto partner = trial_.partner(step);
      if (after.op(step).action != Action::Branch || !partner ||
          nextBlock(trial_.before(), *partner) == nextBlock(after, step))
        continue;
      if (const auto spots = firstDiffering(*partner, step, 0))
        return follow(*spots);
    }
    return std::nullopt;
  }

  /// An edited branch at the place where the paths part, if the blocks are as they were.
  std::optional<Cause> turnedBranch(StepIndex limit) const {
    const Recording &before = trial_.before();
    const Recording &after = trial_.after();
    const auto [was, is] = std::ranges::mismatch(before.path, after.path, [&](auto a, auto b) {
      return blockId(before, a) == blockId(after, b);
    });
    if (was == before.path.end() || is == after.path.end() || is->firstStep == StepIndex{} ||
        is->firstStep > limit || before.program->blocks.size() != after.program->blocks.size())
      return std::nullopt;
    for (std::size_t i = indexOf(is->firstStep);
         is != after.path.begin() && i-- > indexOf(is[-1].firstStep);)
      if (const auto step = idAt<StepIndex>(i);
          after.op(step).action == Action::Branch && change(step) != Change::Same)
        return Cause{Kind::OtherWay, step};
    return std::nullopt;
  }

  static BlockId blockId(const Recording &recording, Recording::Visit visit) {
    return recording.program->listing->block(visit.block).block->header.id;
  }

  static std::optional<BlockId> nextBlock(const Recording &recording, StepIndex step) {
    const auto visit =
        std::ranges::upper_bound(recording.path, step, {}, &Recording::Visit::firstStep);
    if (visit == recording.path.end())
      return std::nullopt;
    return blockId(recording, *visit);
  }

  /// Goes back through the computations that only pass a difference on.
  Cause follow(SpotPair spots) {
    while (true) {
      if (!spots.second.read)
        if (const auto cause = explainExec(spots))
          return withRead(*cause, spots);
      if (isExec(spots.second.cell))
        spots = firstDifferingCondition(spots.second.step).value_or(spots);
      const Chain was = before_.trace(spots.first);
      const Chain is = after_.trace(spots.second);
      auto earlier = commonOrigin(was, is);
      std::optional<Cause> cause;
      if (!earlier)
        cause = explainLoad(was, is);
      if (cause && cause->kind == Kind::OtherAddress)
        earlier = differingAddress(cause->culprit, spots.second.lane);
      if (!earlier && !cause)
        cause = explain(was, is);
      if (cause && cause->kind == Kind::LanesOff && !isDisplaced(cause->culprit))
        earlier = execOfSkipped(was, *cause);
      if (!earlier)
        return withRead(*cause, spots);
      spots = *earlier;
    }
  }

  static Cause withRead(Cause cause, const SpotPair &spots) {
    cause.readBefore = spots.first;
    cause.read = spots.second;
    return cause;
  }

  std::optional<SpotPair> commonOrigin(const Chain &was, const Chain &is) const {
    if (!was.back().writer || !is.back().writer)
      return std::nullopt;
    const StepIndex before = was.back().writer->step;
    const StepIndex after = is.back().writer->step;
    const auto partner = trial_.partner(after);
    const bool areTwins =
        trial_.before().op(before).signature == trial_.after().op(after).signature &&
        (isSameInstr(before, after) || (isRemoved(before) && isNew(after)));
    // With real values, what a changed instruction reads says nothing of what it should give.
    if (was.back().writer->index != is.back().writer->index ||
        (trial_.launch().isReal &&
         trial_.before().op(before).signature != trial_.after().op(after).signature) ||
        (partner ? partner != before : !areTwins))
      return std::nullopt;
    return firstDiffering(before, after, is.back().spot.lane);
  }

  std::optional<SpotPair> differingAddress(StepIndex after, unsigned lane) const {
    const auto before = trial_.partner(after);
    for (std::size_t read = 0;
         before && trial_.before().op(*before).action == trial_.after().op(after).action &&
         read < 2;
         ++read)
      if (hasLane(trial_.wrongLanes(trial_.before().in(*before)[read], after, read, allLanes),
                  lane))
        return spotsOf({*before, read}, {after, read}, lane);
    return std::nullopt;
  }

  /// For a load that no longer finds what a store, or a spill, had put there for it.
  std::optional<Cause> explainLoad(const Chain &was, const Chain &is) const {
    const auto load = std::ranges::find_if(is, [&](const Hop &hop) {
      return hop.writer && trial_.after().op(hop.writer->step).action == Action::Load;
    });
    const auto kept = std::ranges::find_if(was, [&](const Hop &hop) {
      const Op &op = trial_.before().op(hop.spot.step);
      return &hop != was.data() &&
             (op.action == Action::Store || op.moveKind == isa::MoveKind::Spill);
    });
    if (load == is.end() || kept == was.end())
      return std::nullopt;
    const Word wanted = before_.word(kept->spot);
    const auto isCounterpart = [&](const Stored *stored) {
      return isSameInstr(kept->spot.step, stored->step) ||
             (isRemoved(kept->spot.step) && isNew(stored->step) && refines(wanted, stored->word));
    };
    const StepIndex reader = load->writer->step;
    const std::vector<const Stored *> stores = after_.storesRead(*load->writer, load->spot.lane);
    if (!stores.empty() && isCounterpart(stores.front()))
      return std::nullopt;
    if (const auto older = std::ranges::find_if(stores, isCounterpart); older != stores.end())
      return Cause{Kind::StoredOver, stores.front()->step, false, (*older)->step,
                   after_.readSpot(reader, 0, load->spot.lane)};
    for (const Stored &stored : trial_.after().memory.stored)
      if (isCounterpart(&stored) && stored.step > reader &&
          isDisplaced(stored.step) != isDisplaced(reader))
        return Cause{Kind::TooLate, isDisplaced(reader) ? reader : stored.step, false, stored.step,
                     after_.readSpot(reader, 0, load->spot.lane)};
      else if (isCounterpart(&stored) &&
               (change(reader) == Change::Same || differingAddress(stored.step, load->spot.lane)))
        return Cause{Kind::OtherAddress, stored.step};
    return Cause{Kind::OtherAddress, reader};
  }

  std::optional<SpotPair> execOfSkipped(const Chain &was, const Cause &cause) const {
    for (const Hop &hop : was)
      if (hop.writer && isSameInstr(hop.writer->step, cause.culprit))
        return differingExec(hop.writer->step, cause.culprit);
    return std::nullopt;
  }

  std::optional<Cause> explainExec(const SpotPair &spots) const {
    const StepIndex step = spots.second.step;
    const auto was = before_.writer(spots.first);
    const auto is = after_.writer(spots.second);
    if (isDisplaced(step))
      return Cause{Kind::OtherLanes, step, false, step};
    if (is && isDisplaced(is->step))
      return Cause{Kind::OtherLanes, is->step, false, step};
    if (was && isRemoved(was->step))
      return Cause{Kind::OtherLanes, was->step, true, step};
    if (const auto late = was ? laterRun(was->step, step) : std::nullopt;
        late && isDisplaced(*late))
      return Cause{Kind::OtherLanes, *late, false, step};
    return std::nullopt;
  }

  /// The first run after the pass, from `from` on, of the instruction of a step before it.
  std::optional<StepIndex> laterRun(StepIndex before, StepIndex from) const {
    for (std::size_t i = indexOf(from); i < trial_.after().steps.size(); ++i)
      if (isSameInstr(before, idAt<StepIndex>(i)))
        return idAt<StepIndex>(i);
    return std::nullopt;
  }

  /// Whether a write after the pass gives, or in this lane would give, the value that was read
  /// before.
  bool suppliesValue(const Write &write, unsigned lane, const Chain &was) const {
    const Word wanted = before_.word(was.front().spot);
    if (trial_.after().op(write.step).action == Action::Move && !wanted.has(mark::exact))
      return refines(wanted, after_.written(write, lane));
    return std::ranges::any_of(was, [&](const Hop &hop) {
      return hop.writer && hop.writer->index == write.index &&
             isSameInstr(hop.writer->step, write.step);
    });
  }

  std::optional<Cause> skippedWrite(const Hop &hop, const Chain &was) const {
    Spot spot = hop.spot;
    const StepIndex since = hop.writer ? hop.writer->step : StepIndex{};
    for (auto write = after_.previousWrite(spot, since); write;
         write = after_.previousWrite(spot, since)) {
      const Op &op = trial_.after().op(write->step);
      const bool isOnlyWrite =
          !hop.writer && isNew(write->step) &&
          (op.isComputed() || after_.written(*write, spot.lane).undefined == 0);
      if (!after_.reaches(*write, spot.lane) &&
          (isOnlyWrite || suppliesValue(*write, spot.lane, was)))
        return Cause{Kind::LanesOff, write->step, false, write->step, hop.spot};
      spot.step = write->step;
    }
    return std::nullopt;
  }

  std::optional<Cause> lostWrite(const Hop &hop, const Chain &was) const {
    const bool isReplaced =
        hop.writer &&
        (isNew(hop.writer->step) || (trial_.launch().isReal && isRewritten(hop.writer->step)));
    // Then a copy in between was rightly removed, and the fault lies further back.
    const bool isOnChain = hop.writer && std::ranges::any_of(was, [&](const Hop &old) {
                             return old.writer && isSameInstr(old.writer->step, hop.writer->step) &&
                                    trial_.after().op(hop.writer->step).action == Action::Move;
                           });
    for (const Hop &old : was) {
      if (!old.writer || !(isSameInstr(old.spot.step, hop.spot.step) ||
                           pairing_.renaming().isSame(before_.reg(old.spot), after_.reg(hop.spot))))
        continue;
      // So was a copy whose value was already in place, until something overwrote it.
      if (isRemoved(old.writer->step) && !isReplaced && !isNew(hop.spot.step) && !isOnChain &&
          (trial_.before().op(old.writer->step).action != Action::Move || !overwritten(hop, was)))
        return Cause{Kind::Removed, old.writer->step, true, std::nullopt, hop.spot};
      const auto late = laterRun(old.writer->step, hop.spot.step);
      if (late && *late != hop.spot.step && (isDisplaced(*late) || isDisplaced(hop.spot.step)) &&
          !(hop.writer && isSameInstr(old.writer->step, hop.writer->step)))
        return Cause{Kind::TooLate, isDisplaced(*late) ? *late : hop.spot.step, false, late,
                     hop.spot};
    }
    return std::nullopt;
  }

  std::optional<Cause> overwritten(const Hop &hop, const Chain &was) const {
    if (!hop.writer || suppliesValue(*hop.writer, hop.spot.lane, was))
      return std::nullopt;
    const StepIndex writer = hop.writer->step;
    const bool isReadersFault = change(writer) == Change::Same;
    if (isReadersFault && !isDisplaced(hop.spot.step))
      return std::nullopt;
    Cause cause{Kind::Overwritten, isReadersFault ? hop.spot.step : writer, false, std::nullopt,
                hop.spot};
    Spot spot{writer, hop.spot.cell, hop.spot.lane};
    for (std::size_t tried = 0; tried < hopLimit; ++tried) {
      const auto write = after_.writer(spot);
      if (!write)
        return refines(before_.word(was.front().spot), after_.word(spot)) ? std::optional(cause)
                                                                          : std::nullopt;
      if (suppliesValue(*write, spot.lane, was)) {
        cause.other = write->step;
        return cause;
      }
      spot.step = write->step;
    }
    return std::nullopt;
  }

  bool reloads(StepIndex after) const {
    const Op &op = trial_.after().op(after);
    return op.moveKind == isa::MoveKind::Reload || op.action == Action::ReadLane;
  }

  bool existedBefore(Reg reg) const {
    return std::ranges::any_of(pairing_.before().cells, [&](const Cell &cell) {
      return pairing_.renaming().isSame(cell.reg, reg);
    });
  }

  Cause explain(const Chain &was, const Chain &is) const {
    const auto hops = std::span(is).first(std::min(is.size(), hopLimit));
    for (const Hop &hop : hops)
      if (const auto cause = skippedWrite(hop, was))
        return *cause;
    // The reader may have been pointed at it, but its result is what is new.
    if (const auto &origin = is.back().writer;
        trial_.launch().isReal && origin && isRewritten(origin->step))
      return Cause{Kind::OtherSource, origin->step, false, std::nullopt, is.back().spot};
    const auto isStray = [&](const Hop &hop) {
      return hop.spot.read && isRedirected(hop.spot.step, *hop.spot.read);
    };
    const auto blame = [](Kind kind, StepIndex step, const Hop &hop) {
      return Cause{kind, step, false, std::nullopt, hop.spot};
    };
    for (const Hop &hop : hops)
      if (const auto cause = isStray(hop) && hop.writer ? std::nullopt : lostWrite(hop, was))
        return *cause;
    // A reload only hands on what its slot holds, so a fault there comes first.
    std::optional<Cause> byReload;
    for (const Hop &hop : hops) {
      if (!byReload && isStray(hop) && existedBefore(after_.reg(hop.spot)))
        return blame(Kind::OtherSource, hop.spot.step, hop);
      const auto cause = overwritten(hop, was);
      if (cause && !reloads(hop.writer->step))
        return *cause;
      if (byReload)
        break;
      byReload = cause;
    }
    if (byReload)
      return *byReload;
    for (auto hop = is.rbegin(); hop != is.rend(); ++hop) {
      if (hop->writer &&
          (isDisplaced(hop->writer->step) ||
           (hop == is.rbegin() && change(hop->writer->step) == Change::Changed &&
            was.back().writer && isSameInstr(was.back().writer->step, hop->writer->step))))
        return blame(Kind::OtherSource, hop->writer->step, *hop);
      if (isStray(*hop))
        return blame(Kind::OtherSource, hop->spot.step, *hop);
    }
    const Hop &last = is.back();
    const bool isUnwritten = !last.writer && after_.word(last.spot).undefined != 0;
    return blame(isUnwritten ? Kind::Unwritten : Kind::OtherSource,
                 isUnwritten ? last.spot.step : is.front().spot.step, last);
  }

  const Trial &trial_;
  const Pairing &pairing_;
  History before_;
  History after_;
  Diff diff_;
};

} // namespace

Cause findCause(const Trial &trial, const Difference &difference) {
  return Diagnosis(trial).run(difference);
}

} // namespace mirscope::check
