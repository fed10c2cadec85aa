/// Finds the intervals that reach into some rows, in time that does not grow with the function.
#pragma once

#include "gui/columns/column.h"

namespace mirscope::gui {

/// The segments that reach into `span`.
std::span<const Segment> segmentsIn(const Segments &segments, RowSpan span);
/// Those of the sorted `rows` that lie in `span`.
std::span<const Row> rowsIn(const std::vector<Row> &rows, RowSpan span);

class IntervalIndex {
public:
  /// For use while `view` lives.
  explicit IntervalIndex(const PassView &view);

  /// Positions in `Liveness::intervals`, in order.
  std::vector<std::size_t> reaching(const std::vector<RowSpan> &spans, bool touchedOnly) const;

private:
  std::span<const Interval> intervals_;
  /// For each stretch of rows, the intervals that are live somewhere in it.
  std::vector<std::vector<std::uint32_t>> stretches_;
  std::vector<bool> touched_;
};

} // namespace mirscope::gui
