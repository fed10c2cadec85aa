#include "analysis/liveness/liveness.h"

#include "analysis/liveness/live_ranges.h"

#include <algorithm>
#include <bit>

namespace mirscope {
namespace {

/// Cuts a register wherever an access begins or ends.
void partition(const std::vector<Access> &accesses, HalfMask all, std::vector<HalfMask> &parts) {
  HalfMask starts = 1;
  for (const Access &access : accesses)
    starts |= access.halves ^ (access.halves << 1U);
  parts.clear();
  for (HalfMask rest = all; rest != 0; rest &= ~parts.back()) {
    starts &= starts - 1;
    parts.push_back(rest & halfMask(0, std::countr_zero(starts)));
  }
}

/// Joins the subranges that are alike, and drops them all where they say no more than the whole.
void simplifySubRanges(Interval &interval) {
  std::vector<SubRange> distinct;
  for (SubRange &range : interval.subRanges) {
    const auto same = std::ranges::find(distinct, range.segments, &SubRange::segments);
    if (same != distinct.end())
      same->halves |= range.halves;
    else if (!range.segments.empty())
      distinct.push_back(std::move(range));
  }
  std::ranges::sort(distinct, {}, [](auto &range) { return std::countr_zero(range.halves); });
  if (distinct.size() == 1 && distinct[0] == SubRange{interval.allHalves(), interval.segments})
    distinct.clear();
  interval.subRanges = std::move(distinct);
}

/// `parts` is only room to work in.
Interval solveRegister(RegisterAccesses &entry, LiveRangeSolver &solver,
                       std::vector<HalfMask> &parts) {
  Interval interval{.reg = entry.reg,
                    .info = entry.info,
                    .defs = std::move(entry.defs),
                    .uses = std::move(entry.uses)};
  partition(entry.accesses, interval.allHalves(), parts);
  if (entry.reg.isVirtual() || parts.size() == 1)
    interval.segments = solver.mainRange(entry);
  if (parts.size() == 1)
    return interval;
  for (const HalfMask part : parts) {
    const Segments &segments =
        interval.subRanges.emplace_back(SubRange{part, solver.subRange(entry, part)}).segments;
    if (!entry.reg.isVirtual())
      interval.segments.insert(interval.segments.end(), segments.begin(), segments.end());
  }
  normalize(interval.segments);
  simplifySubRanges(interval);
  return interval;
}

bool continuesTuple(const Interval &tuple, const Interval &next) {
  constexpr unsigned widestTuple = 32;
  return tuple.reg.isPhysical() && tuple.reg.dwords() < widestTuple &&
         tuple.reg.part(tuple.reg.dwords()) == next.reg && tuple.subRanges.empty() &&
         next.subRanges.empty() && tuple.segments == next.segments && tuple.defs == next.defs &&
         tuple.uses == next.uses;
}

std::optional<Point> locate(CapturedPoint point, const Listing &listing) {
  using Kind = CapturedPoint::Kind;
  if (point.kind == Kind::BlockStart || point.kind == Kind::BlockEnd) {
    const auto index = listing.findBlock(idAt<BlockId>(point.id));
    if (!index)
      return std::nullopt;
    const ListedBlock &block = listing.block(*index);
    return pointAt(point.kind == Kind::BlockStart ? block.label : block.end, Slot::Start);
  }
  const auto row = listing.rowOf(idAt<InstrId>(point.id));
  if (!row)
    return std::nullopt;
  if (point.kind == Kind::EarlyClobber)
    return pointAt(*row, Slot::EarlyClobber);
  return pointAt(*row, point.kind == Kind::Dead ? Slot::Dead : Slot::Register);
}

/// Leaves `interval` alone where a point of the captured ranges is not in the listing.
void adoptRanges(const std::string &text, const Listing &listing, Interval &interval) {
  Segments main;
  std::vector<SubRange> subRanges;
  for (const CapturedRange &range : parseRanges(text)) {
    Segments &segments =
        range.halves == 0 ? main : subRanges.emplace_back(SubRange{range.halves}).segments;
    for (const auto &[first, second] : range.segments) {
      const auto from = locate(first, listing);
      const auto to = locate(second, listing);
      if (!from || !to)
        return;
      if (*from < *to)
        segments.push_back({*from, *to});
    }
    normalize(segments);
  }
  interval.segments = std::move(main);
  interval.subRanges = std::move(subRanges);
  interval.provenance = Provenance::Captured;
  simplifySubRanges(interval);
}

} // namespace

void normalize(Segments &segments) {
  std::ranges::sort(segments, {}, &Segment::from);
  std::size_t kept = 0;
  for (const Segment segment : segments) {
    if (kept > 0 && segments[kept - 1].to >= segment.from)
      segments[kept - 1].to = std::max(segments[kept - 1].to, segment.to);
    else
      segments[kept++] = segment;
  }
  segments.resize(kept);
}

bool covers(const Segments &segments, Point point) {
  const auto found = std::ranges::upper_bound(segments, point, {}, &Segment::to);
  return found != segments.end() && found->from <= point;
}

unsigned dwordCount(HalfMask halves) {
  constexpr HalfMask lowHalves = 0x5555555555555555;
  return static_cast<unsigned>(std::popcount((halves | (halves >> 1U)) & lowHalves));
}

HalfMask Interval::liveHalves(Point point) const {
  if (subRanges.empty())
    return covers(segments, point) ? allHalves() : 0;
  HalfMask halves = 0;
  for (const SubRange &range : subRanges)
    if (covers(range.segments, point))
      halves |= range.halves;
  return halves;
}

Bank Interval::bank() const {
  return assigned && assigned->isPhysical() ? bankOf(*assigned) : info.bank;
}

std::span<const Interval> Liveness::overlapping(Reg reg) const {
  const auto first = std::ranges::partition_point(intervals, [reg](const Interval &interval) {
    const Reg other = interval.reg;
    if (other.file != reg.file || other.number != reg.number)
      return std::pair(other.file, other.number) < std::pair(reg.file, reg.number);
    return other.firstHalf < reg.firstHalf && !other.overlaps(reg);
  });
  return {first, std::find_if(first, intervals.end(),
                              [reg](const Interval &it) { return !it.reg.overlaps(reg); })};
}

Liveness recomputeLiveness(const Listing &listing) {
  Liveness liveness;
  LiveRangeSolver solver(listing);
  std::vector<RegisterAccesses> registers = findAccesses(listing);
  liveness.intervals.reserve(registers.size());
  std::vector<HalfMask> parts;
  for (RegisterAccesses &entry : registers) {
    Interval interval = solveRegister(entry, solver, parts);
    if (!liveness.intervals.empty() && continuesTuple(liveness.intervals.back(), interval)) {
      liveness.intervals.back().reg.halves += 2;
      liveness.intervals.back().info.bits += 32;
    } else if (!interval.segments.empty() || !interval.uses.empty()) {
      liveness.intervals.push_back(std::move(interval));
    }
  }
  return liveness;
}

void applyCaptured(const CapturedLiveness &captured, const Listing &listing, Liveness &liveness) {
  const auto find = [&](Reg reg) -> Interval * {
    const std::span<const Interval> found = liveness.overlapping(reg);
    return found.empty() || !reg.isVirtual() ? nullptr
                                             : &liveness.intervals[static_cast<std::size_t>(
                                                   found.data() - liveness.intervals.data())];
  };
  for (const auto &ranges : captured.intervals)
    if (Interval *interval = find(ranges->reg))
      adoptRanges(ranges->ranges, listing, *interval);
  for (const Assignment &assignment : captured.assignments)
    if (Interval *interval = find(assignment.virt))
      interval->assigned = assignment.place;
}

} // namespace mirscope
