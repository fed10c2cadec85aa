#include "gui/listing/viewport.h"

#include "analysis/tokens.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {

std::optional<std::pair<InstrId, double>> Viewport::anchorIn(const PassView &next,
                                                             const Selection &selection) const {
  if (!view_)
    return std::nullopt;
  if (selection.instr && lineOf(next, *selection.instr))
    if (const auto line = lineOf(*view_, *selection.instr); line && inSight(*line))
      return {{*selection.instr, static_cast<double>(map_.shownAt(*line)) - scroll_}};
  const auto end = std::min(static_cast<std::size_t>(scroll_ + page_), map_.size());
  for (auto index = static_cast<std::size_t>(scroll_); scroll_ > 0 && index < end; ++index) {
    const auto [listing, row] = subjectOf(*view_, map_.lineAt(index));
    if (const Instr *instr = listing.instr(row); instr != nullptr && lineOf(next, instr->id()))
      return {{instr->id(), static_cast<double>(index) - scroll_}};
  }
  return std::nullopt;
}

void Viewport::show(PassViewRef view, const Selection &selection) {
  const auto anchor = anchorIn(*view, selection);
  view_ = std::move(view);
  map_ = LineMap(*view_, folded_);
  setCursor(std::nullopt);
  scrollTo(anchor
               ? static_cast<double>(map_.shownAt(*lineOf(*view_, anchor->first))) - anchor->second
               : scroll_);
}

void Viewport::setPage(double lines) {
  page_ = std::max(lines, 1.0);
  scrollTo(scroll_);
}

void Viewport::scrollTo(double lines) {
  const double last = std::ceil(static_cast<double>(map_.size()) - page_);
  scroll_ = std::clamp(std::round(lines), 0.0, std::max(last, 0.0));
}

bool Viewport::inSight(Line line) const {
  const auto index = static_cast<double>(map_.shownAt(line));
  return !map_.hides(line) && index >= scroll_ && index + 1 <= scroll_ + page_;
}

void Viewport::reveal(Line line) {
  if (map_.hides(line)) {
    const auto [listing, label] = subjectOf(*view_, map_.lineAt(map_.shownAt(line)));
    toggleFold(listing.block(listing.blockOf(label)).block->header.id);
  }
  if (inSight(line))
    return;
  const auto index = static_cast<double>(map_.shownAt(line));
  if (index == scroll_ - 1)
    scrollTo(index);
  else if (index > scroll_ && index <= scroll_ + page_)
    scrollTo(std::ceil(index + 1 - page_));
  else
    scrollTo(index - std::floor(page_ / 3));
}

void Viewport::toggleFold(BlockId block) {
  if (folded_.erase(block) == 0)
    folded_.insert(block);
  map_ = LineMap(*view_, folded_);
  scrollTo(scroll_);
}

void Viewport::foldAll(bool fold) {
  const Line first = map_.lineAt(static_cast<std::size_t>(scroll_));
  folded_.clear();
  for (const ListedBlock &block : view_->after().blocks())
    if (fold)
      folded_.insert(block.block->header.id);
  map_ = LineMap(*view_, folded_);
  scrollTo(static_cast<double>(map_.shownAt(first)));
}

void Viewport::setCursor(std::optional<Line> line, bool extend) {
  cursor_ = line;
  if (!extend || !rangeStart_ || !line)
    rangeStart_ = line;
}

bool Viewport::inRange(Line line) const {
  return cursor_ && line >= std::min(*cursor_, *rangeStart_) &&
         line <= std::max(*cursor_, *rangeStart_);
}

std::string Viewport::rangeText() const {
  if (!cursor_)
    return {};
  std::string kept;
  std::string removed;
  for (std::size_t i = indexOf(std::min(*cursor_, *rangeStart_));
       i <= indexOf(std::max(*cursor_, *rangeStart_)); ++i) {
    const auto [listing, row] = subjectOf(*view_, idAt<Line>(i));
    (view_->diff().lines[i].after ? kept : removed) +=
        rowText(listing, row, TextStyle::Exact) + "\n";
  }
  return kept.empty() ? removed : kept;
}

} // namespace mirscope::gui
