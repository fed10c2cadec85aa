/// Which lines of a diff are on show, once blocks are folded.
///
///   line    0     1  2  3     4        bb.0 is folded
///           bb.0  a  b  bb.1  c
///   index   0     .  .  1     2
#pragma once

#include "analysis/pass_view.h"

namespace mirscope::gui {

class LineMap {
public:
  LineMap() = default;
  LineMap(const PassView &view, const std::set<BlockId> &folded);

  std::size_t size() const { return size_; }
  Line lineAt(std::size_t index) const;
  /// For a line that is folded away, the index of its label.
  std::size_t shownAt(Line line) const;
  bool hides(Line line) const { return lineAt(shownAt(line)) != line; }

private:
  struct Fold {
    std::size_t label = 0;
    /// The line after the last hidden one.
    std::size_t end = 0;
    std::size_t labelIndex = 0;
  };

  std::vector<Fold> folds_;
  std::size_t size_ = 0;
};

/// The listing and row that stand for a line: the later where it has both.
std::pair<const Listing &, Row> subjectOf(const PassView &view, Line line);

/// Where the instruction is after the pass, or else where it was before.
std::optional<Line> lineOf(const PassView &view, InstrId id);

} // namespace mirscope::gui
