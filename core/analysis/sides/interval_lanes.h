/// The live intervals of two sides, one lane for each register, and where each stands on the map.
///
///   %4    %1          %4 was joined to %1: its lane has only the earlier range, and stands next
///   ┆     ┆           to that of %1, which has both
///   ┆     █
///
/// On the map a register stands at its place in its file. One that has none yet shares a column
/// with others of its size whose ranges it does not meet.
#pragma once

#include "analysis/pass_view.h"
#include "support/disjoint_sets.h"

namespace mirscope {

struct MapPlace {
  /// A position in `IntervalLanes::files`.
  std::uint16_t file = 0;
  std::uint16_t dwords = 1;
  std::uint32_t firstDword = 0;
};

struct MapFile {
  Bank bank = Bank::Unknown;
  /// False for the registers that are still to be assigned.
  bool placed = false;
  /// How many dwords it takes on each side.
  std::array<std::uint32_t, 2> dwords{};

  /// `VGPR`, `%VGPR`
  std::string name() const;
};

struct IntervalLane {
  /// By side; null where that side lacks the register.
  std::array<const Interval *, 2> intervals{};
  /// By side. A register that is gone has, as its later place, that of what it was joined to.
  std::array<std::optional<MapPlace>, 2> places;
  /// Its range, its defs, its uses or its assignment differ.
  bool changed = false;

  const Interval *on(Side side) const { return intervals.at(indexOf(side)); }
  /// The later, where there is one.
  const Interval &main() const { return *(intervals[1] != nullptr ? intervals[1] : intervals[0]); }
};

class IntervalLanes {
public:
  /// For use while both views live.
  IntervalLanes(const PassView &before, const PassView &after, const Diff &diff);

  /// By register, but that those which were renamed to one another stand together.
  const std::vector<IntervalLane> &lanes() const { return lanes_; }
  const std::vector<MapFile> &files() const { return files_; }
  bool anyChanged() const { return anyChanged_; }

  /// These give positions in `lanes`, in order.
  std::vector<std::uint32_t> of(Side side, Reg reg) const;
  /// Those that are live on either side somewhere in the sorted `ranges`, in time that does not
  /// grow with the function.
  std::vector<std::uint32_t> reaching(std::span<const LineRange> ranges) const;

private:
  void pairIntervals();
  /// Joins each register that is gone to those that took its place.
  DisjointSets findFamilies(const Listing &before, const Listing &after) const;
  void group(DisjointSets families);
  void place(Side side, const PassView &view);
  void index();
  bool reaches(const IntervalLane &lane, LineRange range) const;

  std::array<const Liveness *, 2> liveness_;
  const Diff &diff_;
  std::vector<IntervalLane> lanes_;
  std::vector<MapFile> files_;
  /// By side, for each interval.
  std::array<std::vector<std::uint32_t>, 2> laneOf_;
  /// For each lane, the first of those that it stands with.
  std::vector<std::uint32_t> leaders_;
  /// For each stretch of lines, the lanes that are live somewhere in it.
  std::vector<std::vector<std::uint32_t>> stretches_;
  bool anyChanged_ = false;
};

/// The line of a point's row; past the last row, the line after the last.
Line lineOfPoint(const Diff &diff, Side side, Point point);
/// The segments that reach into `range`.
std::span<const Segment> segmentsIn(const Segments &segments, const Diff &diff, Side side,
                                    LineRange range);
/// Those of the sorted `rows` that lie in `range`.
std::span<const Row> rowsIn(const std::vector<Row> &rows, const Diff &diff, Side side,
                            LineRange range);

} // namespace mirscope
