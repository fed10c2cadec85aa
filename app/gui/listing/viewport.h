/// Where one listing is scrolled to, what is folded and where its cursor stands. It keeps the same
/// instructions in sight from one pass to the next, and draws nothing.
#pragma once

#include "gui/columns/line_map.h"
#include "trace/walkthrough.h"

namespace mirscope::gui {

class Viewport {
public:
  /// Null until `show` is called.
  const SidesRef &sides() const { return sides_; }
  const LineMap &map() const { return map_; }
  const std::set<BlockId> &folded() const { return folded_; }

  /// Turns to another moment of the same function. The selection is of the side `own`.
  void show(SidesRef sides, Side own, const Selection &selection);
  /// Folds all the quiet stretches but that of the cursor, or none.
  void foldStretches(bool fold);
  void unfoldStretch(Line line);
  /// How many lines fit.
  void setPage(double lines);
  double page() const { return page_; }

  double scroll() const { return scroll_; }
  void scrollTo(double lines);
  bool inSight(Line line) const;
  /// Unfolds what hides it, and scrolls as little as will do or else puts it near the middle.
  void reveal(Line line);

  void toggleFold(BlockId block);
  void foldAll(bool fold);

  std::optional<Line> cursor() const { return cursor_; }
  /// With `extend`, the lines from the earlier cursor to this one are the range.
  void setCursor(std::optional<Line> line, bool extend = false);
  bool inRange(Line line) const;
  /// The exact MIR of the range, on the side `own` unless only the other has any.
  std::string rangeText() const;

private:
  /// A line of `next`, and how far below the top it should stand.
  std::optional<std::pair<Line, double>> anchorIn(const Sides &next,
                                                  const Selection &selection) const;
  void chooseStretches();
  void remap();

  SidesRef sides_;
  Side own_ = Side::After;
  bool foldsStretches_ = false;
  std::vector<LineRange> stretches_;
  LineMap map_;
  std::set<BlockId> folded_;
  double scroll_ = 0;
  double page_ = 1;
  std::optional<Line> cursor_;
  std::optional<Line> rangeStart_;
};

} // namespace mirscope::gui
