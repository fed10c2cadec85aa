#include "analysis/history/range_growth.h"

#include "analysis/copies/value_trail.h"
#include "analysis/history/lineage.h"
#include "isa/decoder.h"
#include "isa/opcode.h"

#include <algorithm>
#include <set>
#include <utility>

namespace mirscope {
namespace {

struct Measured {
  Listing listing;
  Liveness liveness;

  Measured(const Run &run, const FunctionTrace &function, const SnapshotRef &snapshot)
      : listing(snapshot, run.target, function.info.subtarget),
        liveness(recomputeLiveness(listing)) {}
};

std::vector<Reg> resultDwords(const Listing &listing, Row row) {
  std::vector<Reg> dwords;
  for (const Operand &operand : listing.instr(row)->operands())
    if (operand.isReg() && operand.isDef)
      for (unsigned i = 0; i < listing.regInfo(operand.reg()).dwords(); ++i)
        dwords.push_back(operand.reg().part(i));
  return dwords;
}

/// Where one value lives, in the register that it is computed in and in all its copies.
class Spread {
public:
  Spread(const Measured &stage, const ValueOrigins &origins) : stage_(stage) {
    for (const ValueOrigin &origin : origins)
      if (const auto row = stage.listing.rowOf(origin.instr))
        if (const auto results = resultDwords(stage.listing, *row); origin.dword < results.size())
          hold(*row, results[origin.dword]);
    std::size_t followed = 0;
    while (followed < holders_.size()) // Following one may add more.
      follow(holders_[followed++]);
    normalize(segments_);
  }

  using Holder = std::pair<Row, Reg>;
  /// Each write of a dword of it, the nearest to its origin first.
  const std::vector<Holder> &holders() const { return holders_; }
  const Segments &segments() const { return segments_; }

private:
  void hold(Row row, Reg dword) {
    if (known_.emplace(row, dword.part(0)).second)
      holders_.emplace_back(row, dword.part(0));
  }

  bool writes(Row row, Reg dword) const {
    const Instr *instr = stage_.listing.instr(row);
    return instr != nullptr && std::ranges::any_of(instr->operands(), [&](const Operand &operand) {
             return (operand.isDef && operand.reg().overlaps(dword) &&
                     !isa::onlyMarksLiveness(*instr, operand));
           });
  }

  /// A PHI reads at the end of `block`, where the value `leaves` it, and other moves at their row.
  void addCopies(Row row, Reg dword, std::optional<BlockIndex> leaves) {
    if (findMoves(stage_.listing, row, moves_))
      for (const DwordMove &move : moves_.dwords)
        if (move.edge == leaves && !move.to.lane && move.from.reg.part(0) == dword)
          hold(row, move.to.reg);
  }

  /// Adds what lies between `start` and the end of its block. Returns whether the value leaves it.
  bool crossBlock(const Interval &interval, const Segments &live, Reg dword, Point start) {
    const auto segment = std::ranges::upper_bound(live, start, {}, &Segment::to);
    if (segment == live.end() || segment->from > start)
      return false;
    const Listing &listing = stage_.listing;
    const BlockIndex block = listing.blockOf(rowAt(start));
    const Point blockEnd = pointAt(listing.block(block).end, Slot::Start);
    Point end = std::min(segment->to, blockEnd);
    for (auto def = std::ranges::upper_bound(interval.defs, rowAt(start));
         def != interval.defs.end() && pointAt(*def, Slot::Register) < end; ++def)
      if (writes(*def, dword))
        end = pointAt(*def, Slot::Register);
    segments_.push_back({start, end});
    for (auto use = std::ranges::upper_bound(interval.uses, rowAt(start));
         use != interval.uses.end() && pointAt(*use, Slot::Start) < end; ++use)
      addCopies(*use, dword, std::nullopt);
    if (end == blockEnd && stage_.listing.hasVirtualRegisters())
      for (const BlockIndex successor : listing.block(block).successors)
        addPhis(interval, dword, block, listing.block(successor));
    return end == blockEnd;
  }

  void addPhis(const Interval &interval, Reg dword, BlockIndex from, const ListedBlock &to) {
    for (auto use = std::ranges::upper_bound(interval.uses, to.label);
         use != interval.uses.end() && *use < to.end &&
         isa::isPhi(stage_.listing.instr(*use)->opcode());
         ++use)
      addCopies(*use, dword, from);
  }

  /// A register may hold many values in turn; this is the one that the holder's row gives it.
  void follow(Holder holder) {
    const auto [def, dword] = holder;
    const Listing &listing = stage_.listing;
    for (const Interval &interval : stage_.liveness.overlapping(dword)) {
      const HalfMask halves = halfMask(2 * (dword.firstDword() - interval.reg.firstDword()), 2);
      const auto part = std::ranges::find_if(
          interval.subRanges, [&](const SubRange &range) { return (range.halves & halves) != 0; });
      const Segments &live = part != interval.subRanges.end() ? part->segments : interval.segments;
      std::set<BlockIndex> seen;
      std::vector<Point> work{pointAt(def, Slot::Register)};
      while (!work.empty()) {
        const Point start = work.back();
        work.pop_back();
        if (crossBlock(interval, live, dword, start))
          for (const BlockIndex successor : listing.block(listing.blockOf(rowAt(start))).successors)
            if (seen.insert(successor).second)
              work.push_back(pointAt(listing.block(successor).label, Slot::Start));
      }
    }
  }

  const Measured &stage_;
  std::vector<Holder> holders_;
  std::set<Holder> known_;
  Segments segments_;
  Moves moves_;
};

/// Measures ranges in one stage, counting only the instructions that `other` has too.
class Ruler {
public:
  Ruler(const Listing &listing, const Listing &other) : sharedAbove_{0} {
    for (Row row{}; row != listing.end(); ++row) {
      const Instr *instr = listing.instr(row);
      const bool counts =
          instr != nullptr && !isa::isDebug(instr->opcode()) && other.rowOf(instr->id());
      sharedAbove_.push_back(sharedAbove_.back() + (counts ? 1 : 0));
    }
  }

  std::size_t length(const Segments &segments) const {
    std::size_t total = 0;
    for (const Segment &segment : segments)
      total +=
          sharedAbove_[indexOf(rowAt(segment.to))] - sharedAbove_[indexOf(rowAt(segment.from))];
    return total;
  }

private:
  /// Indexed by row.
  std::vector<std::size_t> sharedAbove_;
};

/// Says what computed a value before a pass.
class Ancestry {
public:
  Ancestry(const PassRun &pass, const Measured &before, const Measured &after)
      : pass_(pass), before_(before), after_(after) {}

  /// Leaves out the dwords that the pass made from nothing.
  ValueOrigins of(const ValueOrigins &origins) {
    ValueOrigins earlier;
    for (const ValueOrigin &origin : origins)
      if (const std::optional<ValueOrigin> found = of(origin))
        earlier.push_back(*found);
    return earlier;
  }

private:
  /// Through the moves that the pass may have folded into the instruction.
  ValueOrigin computedBefore(Row row, Reg dword) {
    if (!trails_)
      trails_.emplace(before_.listing);
    const ValueTrail trail = trails_->outOf(row, {dword});
    if (!trail.computed || trail.oneOfSeveral)
      return originAt(before_.listing, row, dword);
    return originAt(before_.listing, *trail.computed, trail.place.reg);
  }

  std::optional<ValueOrigin> of(const ValueOrigin &origin) {
    const Listing &before = before_.listing;
    if (before.rowOf(origin.instr) || !after_.listing.rowOf(origin.instr))
      return before.rowOf(origin.instr) ? std::optional(origin) : std::nullopt;
    // Where two loads became one, the registers of the old results still hold its parts.
    const Spread spread(after_, {origin});
    for (const auto &[row, dword] : spread.holders())
      if (dword.isVirtual())
        for (const Interval &interval : before_.liveness.overlapping(dword))
          if (interval.defs.size() == 1 &&
              !after_.listing.rowOf(before.instr(interval.defs[0])->id()))
            return computedBefore(interval.defs[0], dword);
    if (!lineage_)
      lineage_.emplace(pass_, before, after_.listing, findDiff(before, after_.listing));
    const std::optional<Parent> parent = lineage_->parentOf(origin.instr);
    return parent ? std::optional(ValueOrigin{parent->instr, origin.dword}) : std::nullopt;
  }

  const PassRun &pass_;
  const Measured &before_;
  const Measured &after_;
  std::optional<Lineage> lineage_;
  std::optional<ValueTrails> trails_;
};

bool outgrows(const Lengthening &growth, const std::optional<Lengthening> &best) {
  constexpr std::size_t leastGrowth = 3;
  return growth.to >= growth.from + std::max(leastGrowth, growth.from / 2) &&
         (!best || growth.to - growth.from >= best->to - best->from);
}

} // namespace

ValueOrigin originAt(const Listing &listing, Row row, Reg reg) {
  const std::vector<Reg> results = resultDwords(listing, row);
  return {listing.instr(row)->id(),
          static_cast<unsigned>(std::ranges::find(results, reg.part(0)) - results.begin())};
}

std::vector<std::optional<Lengthening>> findRangeGrowth(const Run &run, FunctionIndex function,
                                                        PassIndex last,
                                                        std::vector<ValueOrigins> values,
                                                        const std::stop_token &stop) {
  const FunctionTrace &trace = run.function(function);
  std::vector<std::optional<Lengthening>> best(values.size());
  auto after = std::make_unique<Measured>(run, trace, trace.pass(last).mir);
  std::vector<Segments> ranges;
  ranges.reserve(values.size());
  for (const ValueOrigins &origins : values)
    ranges.push_back(Spread(*after, origins).segments());
  for (PassIndex pass = last; trace.mirBefore(pass) && !stop.stop_requested();
       pass = idAt<PassIndex>(indexOf(pass) - 1)) {
    if (trace.mirBefore(pass) == trace.pass(pass).mir)
      continue;
    auto before = std::make_unique<Measured>(run, trace, trace.mirBefore(pass));
    Ancestry ancestry(trace.pass(pass), *before, *after);
    const Ruler earlierRuler(before->listing, after->listing);
    const Ruler laterRuler(after->listing, before->listing);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t dwords = values[i].size();
      values[i] = ancestry.of(values[i]);
      const Segments later = std::exchange(ranges[i], Spread(*before, values[i]).segments());
      const Lengthening growth{pass, earlierRuler.length(ranges[i]), laterRuler.length(later)};
      if (values[i].size() == dwords && !ranges[i].empty() && outgrows(growth, best[i]))
        best[i] = growth;
    }
    after = std::move(before);
  }
  return best;
}

} // namespace mirscope
