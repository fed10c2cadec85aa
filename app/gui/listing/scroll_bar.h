/// The listing's scroll bar, with marks for changes, search hits, the selection and findings.
#pragma once

#include "gui/columns/column.h"

namespace mirscope::gui {

/// The lines of a diff that differ in more than names and flags, each list in order.
struct ChangedLines {
  std::vector<Line> inserted, removed, changed, moved;
  /// The first line of each run of changes.
  std::vector<Line> hunks;

  explicit ChangedLines(const Diff &diff);
};

struct ScrollMarks {
  /// Null until they are known.
  const ChangedLines *changes = nullptr;
  const std::vector<Line> *hits = nullptr;
  /// Of the selected register, on the side that the selection is of.
  std::span<const Interval> intervals;
  std::vector<Line> findings;
  std::optional<Line> cursor;
};

/// Draws between `left` and `right`. Returns the scroll position that the user dragged it to.
std::optional<double> drawScrollBar(const Sheet &sheet, float left, float right,
                                    const ScrollMarks &marks);

} // namespace mirscope::gui
