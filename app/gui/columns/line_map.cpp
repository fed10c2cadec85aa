#include "gui/columns/line_map.h"

#include <algorithm>

namespace mirscope::gui {

LineMap::LineMap(const Sides &sides, const std::set<BlockId> &blocks,
                 const std::vector<LineRange> &stretches) {
  const Listing &after = sides.listing(Side::After);
  const Diff &diff = sides.diff();
  for (const BlockId id : blocks)
    if (const auto index = after.findBlock(id)) {
      const ListedBlock &block = after.block(*index);
      folds_.push_back(
          {indexOf(diff.lineOfAfter(block.label)),
           block.end == after.end() ? diff.lines.size() : indexOf(diff.lineOfAfter(block.end))});
    }
  std::ranges::sort(folds_, {}, &Fold::label);
  const std::vector<Fold> ofBlocks = folds_;
  for (const LineRange stretch : stretches) {
    const auto next = std::ranges::upper_bound(ofBlocks, indexOf(stretch.first), {}, &Fold::end);
    if (next == ofBlocks.end() || next->label >= indexOf(stretch.end))
      folds_.push_back({indexOf(stretch.first), indexOf(stretch.end), true});
  }
  std::ranges::inplace_merge(folds_, folds_.begin() + std::ssize(ofBlocks), {}, &Fold::label);
  std::size_t hidden = 0;
  for (Fold &fold : folds_) {
    fold.labelIndex = fold.label - hidden;
    hidden += fold.end - fold.label - 1;
  }
  size_ = diff.lines.size() - hidden;
}

Line LineMap::lineAt(std::size_t index) const {
  const auto next = std::ranges::lower_bound(folds_, index, {}, &Fold::labelIndex);
  if (next == folds_.begin())
    return idAt<Line>(index);
  const Fold &above = *std::prev(next);
  return idAt<Line>(above.end + (index - above.labelIndex - 1));
}

std::size_t LineMap::shownAt(Line line) const {
  const auto next = std::ranges::lower_bound(folds_, indexOf(line), {}, &Fold::label);
  if (next == folds_.begin())
    return indexOf(line);
  const Fold &above = *std::prev(next);
  return above.labelIndex + (indexOf(line) < above.end ? 0 : indexOf(line) - above.end + 1);
}

std::optional<LineRange> LineMap::stretchOf(Line line) const {
  const auto fold = std::ranges::upper_bound(folds_, indexOf(line), {}, &Fold::end);
  if (fold == folds_.end() || !fold->isStretch || fold->label > indexOf(line))
    return std::nullopt;
  return LineRange{idAt<Line>(fold->label), idAt<Line>(fold->end)};
}

} // namespace mirscope::gui
