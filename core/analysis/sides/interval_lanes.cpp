#include "analysis/sides/interval_lanes.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace mirscope {
namespace {

constexpr std::size_t stretchLines = 128;
constexpr std::uint32_t noLane = ~0U;
constexpr std::array mapBanks{Bank::Sgpr, Bank::Vgpr,  Bank::Av,
                              Bank::Agpr, Bank::Stack, Bank::Unknown};

std::size_t stretchOf(Line line) { return indexOf(line) / stretchLines; }

bool areAlike(const Diff &diff, const Interval &was, const Interval &is) {
  const auto sameRow = [&](Row a, Row b) { return diff.lineOfBefore(a) == diff.lineOfAfter(b); };
  const auto samePoint = [&](Point a, Point b) {
    return lineOfPoint(diff, Side::Before, a) == lineOfPoint(diff, Side::After, b);
  };
  return was.assigned == is.assigned && std::ranges::equal(was.defs, is.defs, sameRow) &&
         std::ranges::equal(was.uses, is.uses, sameRow) &&
         std::ranges::equal(was.segments, is.segments, [&](const Segment &a, const Segment &b) {
           return samePoint(a.from, b.from) && samePoint(a.to, b.to);
         });
}

/// Gives out columns to ranges that come in the order of their starts.
class ColumnPool {
public:
  std::uint32_t take(unsigned dwords, Point from, Point to, std::uint32_t &extent) {
    auto &busy = busy_[dwords];
    std::uint32_t first = extent;
    if (!busy.empty() && busy.top().first <= from) {
      first = busy.top().second;
      busy.pop();
    } else {
      extent += dwords;
    }
    busy.emplace(to, first);
    return first;
  }

private:
  using Taken = std::pair<Point, std::uint32_t>;
  std::map<unsigned, std::priority_queue<Taken, std::vector<Taken>, std::greater<>>> busy_;
};

} // namespace

std::string MapFile::name() const {
  if (bank == Bank::Unknown)
    return "other";
  return std::string(placed || bank == Bank::Stack ? "" : "%").append(bankName(bank));
}

Line lineOfPoint(const Diff &diff, Side side, Point point) {
  const Row row = rowAt(point);
  return indexOf(row) < diff.twins.at(indexOf(side)).size() ? diff.lineOf(side, row)
                                                            : idAt<Line>(diff.lines.size());
}

std::span<const Segment> segmentsIn(const Segments &segments, const Diff &diff, Side side,
                                    LineRange range) {
  const auto endsAbove = [&](const Segment &segment) {
    const Line line = lineOfPoint(diff, side, segment.to);
    return line < range.first || (line == range.first && slotAt(segment.to) == Slot::Start);
  };
  const auto first = std::ranges::partition_point(segments, endsAbove);
  return {first, std::partition_point(first, segments.end(), [&](const Segment &segment) {
            return lineOfPoint(diff, side, segment.from) < range.end;
          })};
}

std::span<const Row> rowsIn(const std::vector<Row> &rows, const Diff &diff, Side side,
                            LineRange range) {
  const auto lineOf = [&](Row row) { return diff.lineOf(side, row); };
  return {std::ranges::lower_bound(rows, range.first, {}, lineOf),
          std::ranges::lower_bound(rows, range.end, {}, lineOf)};
}

IntervalLanes::IntervalLanes(const PassView &before, const PassView &after, const Diff &diff)
    : liveness_{&before.liveness(), &after.liveness()}, diff_(diff) {
  for (const bool placed : {true, false})
    for (const Bank bank : mapBanks)
      files_.push_back({bank, placed});
  pairIntervals();
  group(findFamilies(before.after(), after.after()));
  place(Side::Before, before);
  place(Side::After, after);
  index();
}

void IntervalLanes::pairIntervals() {
  const std::vector<Interval> &earlier = liveness_[0]->intervals;
  const std::vector<Interval> &later = liveness_[1]->intervals;
  for (const Interval &interval : later) {
    laneOf_[1].push_back(static_cast<std::uint32_t>(lanes_.size()));
    lanes_.push_back({.intervals = {nullptr, &interval}, .changed = !earlier.empty()});
  }
  for (const Interval &interval : earlier) {
    const std::optional<Reg> name = diff_.renaming.counterpartOf(interval.reg);
    const std::span<const Interval> same =
        name ? liveness_[1]->overlapping(*name) : std::span<const Interval>();
    if (same.size() != 1 || same[0].reg != *name) {
      laneOf_[0].push_back(static_cast<std::uint32_t>(lanes_.size()));
      lanes_.push_back({.intervals = {&interval, nullptr}, .changed = true});
      continue;
    }
    laneOf_[0].push_back(static_cast<std::uint32_t>(same.data() - later.data()));
    IntervalLane &lane = lanes_[laneOf_[0].back()];
    lane.intervals[0] = &interval;
    lane.changed = &interval != same.data() && !areAlike(diff_, interval, same[0]);
  }
  anyChanged_ = std::ranges::any_of(lanes_, &IntervalLane::changed);
}

DisjointSets IntervalLanes::findFamilies(const Listing &before, const Listing &after) const {
  DisjointSets families(lanes_.size());
  const auto laneOf = [&](Side side, const Operand &operand) {
    const Liveness &liveness = *liveness_.at(indexOf(side));
    const auto found = operand.isReg() && operand.reg().isVirtual()
                           ? liveness.overlapping(operand.reg())
                           : std::span<const Interval>();
    return found.empty() ? noLane
                         : laneOf_.at(indexOf(side))[found.data() - liveness.intervals.data()];
  };
  for (const DiffLine &line : diff_.lines) {
    const Instr *was = line.change == Change::Changed ? before.instr(*line.before) : nullptr;
    const Instr *is = was != nullptr ? after.instr(*line.after) : nullptr;
    for (std::size_t i = 0;
         is != nullptr && i < std::min(was->operands().size(), is->operands().size()); ++i) {
      const std::uint32_t old = was->operands()[i].payload != is->operands()[i].payload
                                    ? laneOf(Side::Before, was->operands()[i])
                                    : noLane;
      if (old != noLane && lanes_[old].on(Side::After) == nullptr)
        if (const std::uint32_t now = laneOf(Side::After, is->operands()[i]); now != noLane)
          families.join(now, old);
    }
  }
  return families;
}

void IntervalLanes::group(DisjointSets families) {
  // A family stands where its leader would, and a register that is gone before those that are not.
  std::vector<std::uint32_t> order(lanes_.size());
  std::iota(order.begin(), order.end(), 0);
  if (lanes_.size() != laneOf_[1].size()) {
    using Key =
        std::tuple<RegFile, std::uint32_t, std::uint16_t, std::uint32_t, bool, std::uint32_t>;
    std::vector<Key> keys;
    keys.reserve(lanes_.size());
    for (const std::uint32_t lane : order) {
      const Reg leader = lanes_[families.leader(lane)].main().reg;
      keys.emplace_back(leader.file, leader.number, leader.firstHalf, families.leader(lane),
                        lanes_[lane].on(Side::After) != nullptr, lane);
    }
    std::ranges::sort(keys);
    std::ranges::transform(keys, order.begin(), [](const Key &key) { return std::get<5>(key); });
  }
  std::vector<std::uint32_t> positions(lanes_.size());
  std::vector<IntervalLane> sorted;
  sorted.reserve(lanes_.size());
  for (const std::uint32_t lane : order) {
    positions[lane] = static_cast<std::uint32_t>(sorted.size());
    sorted.push_back(lanes_[lane]);
  }
  for (const std::uint32_t lane : order)
    leaders_.push_back(positions[families.leader(lane)]);
  lanes_ = std::move(sorted);
  for (std::vector<std::uint32_t> &side : laneOf_)
    for (std::uint32_t &lane : side)
      lane = positions[lane];
}

void IntervalLanes::place(Side side, const PassView &view) {
  std::vector<std::pair<Point, std::uint32_t>> unplaced;
  for (const std::uint32_t position : laneOf_.at(indexOf(side))) {
    const Interval &interval = *lanes_[position].on(side);
    if (interval.segments.empty())
      continue;
    const Reg home = interval.assigned.value_or(interval.reg);
    const bool placed =
        home.file == RegFile::Sgpr || home.file == RegFile::Vgpr || home.file == RegFile::Agpr;
    const Bank bank = interval.info.bank == Bank::Mask ? Bank::Sgpr : view.banks().of(interval.reg);
    const auto *known = std::find(mapBanks.begin(), mapBanks.end() - 1,
                                  home.isPhysical() && !placed ? Bank::Unknown : bank);
    const MapPlace where{
        static_cast<std::uint16_t>((known - mapBanks.begin()) + (placed ? 0 : mapBanks.size())),
        static_cast<std::uint16_t>(std::max(interval.info.dwords(), 1U)),
        placed ? home.firstDword() : 0};
    lanes_[position].places.at(indexOf(side)) = where;
    std::uint32_t &extent = files_[where.file].dwords.at(indexOf(side));
    if (placed)
      extent = std::max(extent, where.firstDword + where.dwords);
    else
      unplaced.emplace_back(interval.segments.front().from, position);
  }
  std::ranges::sort(unplaced);
  std::vector<ColumnPool> pools(files_.size());
  for (const auto &[from, position] : unplaced) {
    MapPlace &where = *lanes_[position].places.at(indexOf(side));
    where.firstDword =
        pools[where.file].take(where.dwords, from, lanes_[position].on(side)->segments.back().to,
                               files_[where.file].dwords.at(indexOf(side)));
  }
  for (std::size_t i = 0; side == Side::After && i < lanes_.size(); ++i) {
    IntervalLane &lane = lanes_[i];
    if (lane.on(Side::After) == nullptr && lane.places[0])
      lane.places[1] =
          files_[lane.places[0]->file].placed ? lane.places[0] : lanes_[leaders_[i]].places[1];
    if (lane.places[1] && lane.on(Side::After) == nullptr) {
      std::uint32_t &extent = files_[lane.places[1]->file].dwords[1];
      extent = std::max(extent, lane.places[1]->firstDword + lane.places[1]->dwords);
    }
  }
}

void IntervalLanes::index() {
  stretches_.resize(stretchOf(idAt<Line>(diff_.lines.size())) + 1);
  for (std::uint32_t i = 0; i < lanes_.size(); ++i)
    for (const Side side : bothSides) {
      const Interval *interval = lanes_[i].on(side);
      if (interval == nullptr || (side == Side::Before && !lanes_[i].changed))
        continue;
      for (const Segment &segment : interval->segments) {
        const std::size_t last = stretchOf(lineOfPoint(diff_, side, segment.to));
        for (std::size_t stretch = stretchOf(lineOfPoint(diff_, side, segment.from));
             stretch <= last; ++stretch)
          if (stretches_[stretch].empty() || stretches_[stretch].back() != i)
            stretches_[stretch].push_back(i);
      }
    }
}

std::vector<std::uint32_t> IntervalLanes::of(Side side, Reg reg) const {
  const Liveness &liveness = *liveness_.at(indexOf(side));
  std::vector<std::uint32_t> found;
  for (const Interval &interval : liveness.overlapping(reg))
    if (!interval.segments.empty())
      found.push_back(laneOf_.at(indexOf(side))[&interval - liveness.intervals.data()]);
  std::ranges::sort(found);
  return found;
}

bool IntervalLanes::reaches(const IntervalLane &lane, LineRange range) const {
  return std::ranges::any_of(bothSides, [&](Side side) {
    return lane.on(side) != nullptr &&
           !segmentsIn(lane.on(side)->segments, diff_, side, range).empty();
  });
}

std::vector<std::uint32_t> IntervalLanes::reaching(std::span<const LineRange> ranges) const {
  std::vector<std::uint32_t> found;
  for (const LineRange range : ranges)
    for (std::size_t stretch = stretchOf(range.first); stretch <= stretchOf(range.end); ++stretch)
      found.insert(found.end(), stretches_[stretch].begin(), stretches_[stretch].end());
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found, [&](std::uint32_t lane) {
    return std::ranges::none_of(ranges,
                                [&](LineRange range) { return reaches(lanes_[lane], range); });
  });
  return found;
}

} // namespace mirscope
