/// Which lines of a diff are on show, once blocks and quiet stretches are folded.
///
///   line    0     1  2  3     4        bb.0 is folded
///           bb.0  a  b  bb.1  c
///   index   0     .  .  1     2
#pragma once

#include "analysis/sides/sides.h"

namespace mirscope::gui {

class LineMap {
public:
  LineMap() = default;
  /// A stretch takes one row, in the place of its first line.
  LineMap(const Sides &sides, const std::set<BlockId> &blocks,
          const std::vector<LineRange> &stretches);

  std::size_t size() const { return size_; }
  Line lineAt(std::size_t index) const;
  /// For a line that is folded away, the index of its label or of its stretch.
  std::size_t shownAt(Line line) const;
  /// The folded stretch that holds the line.
  std::optional<LineRange> stretchOf(Line line) const;
  bool hides(Line line) const { return lineAt(shownAt(line)) != line || stretchOf(line); }

private:
  struct Fold {
    std::size_t label = 0;
    /// The line after the last hidden one.
    std::size_t end = 0;
    bool isStretch = false;
    std::size_t labelIndex = 0;
  };

  std::vector<Fold> folds_;
  std::size_t size_ = 0;
};

} // namespace mirscope::gui
