#include "gui/columns/line_map.h"

#include <algorithm>

namespace mirscope::gui {

LineMap::LineMap(const PassView &view, const std::set<BlockId> &folded) {
  const Listing &after = view.after();
  const Diff &diff = view.diff();
  for (const BlockId id : folded)
    if (const auto index = after.findBlock(id)) {
      const ListedBlock &block = after.block(*index);
      folds_.push_back(
          {indexOf(diff.lineOfAfter(block.label)),
           block.end == after.end() ? diff.lines.size() : indexOf(diff.lineOfAfter(block.end))});
    }
  std::ranges::sort(folds_, {}, &Fold::label);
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

std::pair<const Listing &, Row> subjectOf(const PassView &view, Line line) {
  const DiffLine &rows = view.diff().line(line);
  if (rows.after)
    return {view.after(), *rows.after};
  return {view.before(), *rows.before};
}

std::optional<Line> lineOf(const PassView &view, InstrId id) {
  if (const auto row = view.after().rowOf(id))
    return view.diff().lineOfAfter(*row);
  if (const auto row = view.before().rowOf(id))
    return view.diff().lineOfBefore(*row);
  return std::nullopt;
}

} // namespace mirscope::gui
