/// Two texts side by side on shared lines, for IR passes and for the comparison of runs.
#pragma once

#include "analysis/compare/text_diff.h"
#include "gui/panels/line_finder.h"

#include <functional>

namespace mirscope::gui {

class ComparedLines {
public:
  /// Call when the diff is another one. Scrolls to `line`, or else to the first change.
  void reset(const TextDiff &diff, std::optional<std::size_t> line = {});

  LineFinder &finder() { return finder_; }

  /// A field to find text, and buttons that step through the changes and copy them, on the current
  /// line.
  void drawControls(const TextDiff &diff);
  /// Fills the rest of the window. Returns the position in `diff.lines` of a line that was clicked.
  /// With no `beforeTitle`, only the later text is shown.
  std::optional<std::size_t> draw(const TextDiff &diff, std::string_view beforeTitle,
                                  std::string_view afterTitle,
                                  const std::function<bool(const TextPair &)> &selected);

private:
  /// The first line of each run of changes.
  std::vector<std::size_t> changes_;
  std::size_t current_ = 0;
  std::optional<std::size_t> scrollTo_;
  std::size_t longest_ = 0;
  LineFinder finder_;
  std::optional<std::size_t> found_;
};

} // namespace mirscope::gui
