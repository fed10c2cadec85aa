#include "gui/columns/interval_index.h"

#include <algorithm>

namespace mirscope::gui {
namespace {

constexpr std::size_t stretchRows = 128;

std::size_t stretchOf(Row row) { return indexOf(row) / stretchRows; }

} // namespace

std::span<const Segment> segmentsIn(const Segments &segments, RowSpan span) {
  return {std::ranges::upper_bound(segments, pointAt(span.first, Slot::Start), {}, &Segment::to),
          std::ranges::upper_bound(segments, pointAt(span.last, Slot::Dead), {}, &Segment::from)};
}

std::span<const Row> rowsIn(const std::vector<Row> &rows, RowSpan span) {
  return {std::ranges::lower_bound(rows, span.first), std::ranges::upper_bound(rows, span.last)};
}

IntervalIndex::IntervalIndex(const PassView &view)
    : intervals_(view.liveness().intervals), stretches_(stretchOf(view.after().end()) + 1) {
  for (std::uint32_t i = 0; i < intervals_.size(); ++i)
    for (const Segment &segment : intervals_[i].segments) {
      const std::size_t last = std::min(stretchOf(rowAt(segment.to)), stretches_.size() - 1);
      for (std::size_t stretch = stretchOf(rowAt(segment.from)); stretch <= last; ++stretch)
        if (stretches_[stretch].empty() || stretches_[stretch].back() != i)
          stretches_[stretch].push_back(i);
    }
  touched_.resize(intervals_.size());
  for (const std::size_t i : view.touchedIntervals())
    touched_[i] = true;
}

std::vector<std::size_t> IntervalIndex::reaching(const std::vector<RowSpan> &spans,
                                                 bool touchedOnly) const {
  std::vector<std::size_t> found;
  for (const RowSpan span : spans)
    for (std::size_t stretch = stretchOf(span.first); stretch <= stretchOf(span.last); ++stretch)
      for (const std::uint32_t i : stretches_[stretch])
        if ((touched_[i] || !touchedOnly) && !segmentsIn(intervals_[i].segments, span).empty())
          found.push_back(i);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

} // namespace mirscope::gui
