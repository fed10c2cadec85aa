#include "analysis/history/range_growth.h"

#include "analysis/history/lineage.h"
#include "isa/opcode.h"

#include <algorithm>

namespace mirscope {
namespace {

struct Measured {
  Listing listing;
  Liveness liveness;

  Measured(const Run &run, const FunctionTrace &function, const SnapshotRef &snapshot)
      : listing(snapshot, run.target, function.info.subtarget),
        liveness(recomputeLiveness(listing)) {}
};

/// Measures ranges in one stage, counting only the instructions that `other` has too.
class Ruler {
public:
  Ruler(const Measured &stage, const Listing &other) : stage_(stage), sharedAbove_{0} {
    for (Row row{}; row != stage.listing.end(); ++row) {
      const Instr *instr = stage.listing.instr(row);
      const bool counts =
          instr != nullptr && !isa::isDebug(instr->opcode()) && other.rowOf(instr->id());
      sharedAbove_.push_back(sharedAbove_.back() + (counts ? 1 : 0));
    }
  }

  std::size_t length(const Carriers &carriers) const {
    Segments segments;
    for (const InstrId id : carriers)
      if (const auto row = stage_.listing.rowOf(id))
        addResult(*row, segments);
    normalize(segments);
    std::size_t total = 0;
    for (const Segment &segment : segments)
      total +=
          sharedAbove_[indexOf(rowAt(segment.to))] - sharedAbove_[indexOf(rowAt(segment.from))];
    return total;
  }

private:
  void addResult(Row row, Segments &segments) const {
    const std::vector<Operand> &operands = stage_.listing.instr(row)->operands();
    if (operands.empty() || !operands.front().isReg() || !operands.front().isDef)
      return;
    for (const Interval &interval : stage_.liveness.overlapping(operands.front().reg())) {
      if (interval.reg.isVirtual())
        segments.insert(segments.end(), interval.segments.begin(), interval.segments.end());
      else
        addUntilRewritten(interval, row, segments);
    }
  }

  /// A physical register holds many values in turn; this is the one that `def` gives it.
  void addUntilRewritten(const Interval &interval, Row def, Segments &segments) const {
    const Listing &listing = stage_.listing;
    std::vector<bool> seen(listing.blocks().size());
    std::vector<Point> work{pointAt(def, Slot::Register)};
    while (!work.empty()) {
      const Point start = work.back();
      work.pop_back();
      const auto segment = std::ranges::upper_bound(interval.segments, start, {}, &Segment::to);
      if (segment == interval.segments.end() || segment->from > start)
        continue;
      const ListedBlock &block = listing.block(listing.blockOf(rowAt(start)));
      const Point blockEnd = pointAt(block.end, Slot::Start);
      Point end = std::min(segment->to, blockEnd);
      if (const auto next = std::ranges::upper_bound(interval.defs, rowAt(start));
          next != interval.defs.end())
        end = std::min(end, pointAt(*next, Slot::Register));
      segments.push_back({start, end});
      for (const BlockIndex successor : block.successors)
        if (end == blockEnd && !seen[indexOf(successor)]) {
          seen[indexOf(successor)] = true;
          work.push_back(pointAt(listing.block(successor).label, Slot::Start));
        }
    }
  }

  const Measured &stage_;
  /// Indexed by row.
  std::vector<std::size_t> sharedAbove_;
};

/// Renames the carriers to what they were before the pass, and drops those that it made.
void stepBack(const PassRun &pass, const Listing &before, const Listing &after,
              std::vector<Carriers> &values) {
  std::optional<Lineage> lineage;
  for (Carriers &carriers : values) {
    Carriers earlier;
    for (const InstrId id : carriers) {
      if (before.rowOf(id)) {
        earlier.push_back(id);
        continue;
      }
      if (!lineage)
        lineage.emplace(pass, before, after, findDiff(before, after));
      if (const auto parent = lineage->parentOf(id))
        earlier.push_back(parent->instr);
    }
    carriers = std::move(earlier);
  }
}

bool outgrows(const Lengthening &growth, const std::optional<Lengthening> &best) {
  constexpr std::size_t leastGrowth = 3;
  return growth.to >= growth.from + std::max(leastGrowth, growth.from / 2) &&
         (!best || growth.to - growth.from >= best->to - best->from);
}

} // namespace

std::vector<std::optional<Lengthening>> findRangeGrowth(const Run &run, FunctionIndex function,
                                                        PassIndex last,
                                                        std::vector<Carriers> values,
                                                        const std::stop_token &stop) {
  const FunctionTrace &trace = run.function(function);
  std::vector<std::optional<Lengthening>> best(values.size());
  auto after = std::make_unique<Measured>(run, trace, trace.pass(last).mir);
  for (PassIndex pass = last; trace.mirBefore(pass) && !stop.stop_requested();
       pass = idAt<PassIndex>(indexOf(pass) - 1)) {
    if (trace.mirBefore(pass) == trace.pass(pass).mir)
      continue;
    auto before = std::make_unique<Measured>(run, trace, trace.mirBefore(pass));
    const std::vector<Carriers> later = values;
    stepBack(trace.pass(pass), before->listing, after->listing, values);
    const Ruler earlierRuler(*before, after->listing);
    const Ruler laterRuler(*after, before->listing);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Lengthening growth{pass, earlierRuler.length(values[i]), laterRuler.length(later[i])};
      if (!values[i].empty() && outgrows(growth, best[i]))
        best[i] = growth;
    }
    after = std::move(before);
  }
  return best;
}

} // namespace mirscope
