#include "gui/listing/viewport.h"

#include "analysis/tokens.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mirscope::gui {

std::optional<std::pair<Line, double>> Viewport::anchorIn(const Sides &next,
                                                          const Selection &selection) const {
  if (!sides_)
    return std::nullopt;
  if (const auto there = selection.instr ? next.lineOf(own_, *selection.instr) : std::nullopt)
    if (const auto line = sides_->lineOf(own_, *selection.instr); line && inSight(*line))
      return {{*there, static_cast<double>(map_.shownAt(*line)) - scroll_}};
  const auto end = std::min(static_cast<std::size_t>(scroll_ + page_), map_.size());
  for (auto index = static_cast<std::size_t>(scroll_); scroll_ > 0 && index < end; ++index)
    if (const Instr *instr =
            sides_->instrAt(sides_->isOfRuns() ? own_ : Side::After, map_.lineAt(index)))
      if (const auto there = next.lineOf(own_, instr->id()))
        return {{*there, static_cast<double>(index) - scroll_}};
  return std::nullopt;
}

void Viewport::show(SidesRef sides, Side own, const Selection &selection) {
  own_ = own;
  const auto anchor = anchorIn(*sides, selection);
  sides_ = std::move(sides);
  setCursor(selection.instr ? sides_->lineOf(own, *selection.instr) : std::nullopt);
  chooseStretches();
  map_ = LineMap(*sides_, folded_, stretches_);
  scrollTo(anchor ? static_cast<double>(map_.shownAt(anchor->first)) - anchor->second : scroll_);
}

void Viewport::foldStretches(bool fold) {
  if (std::exchange(foldsStretches_, fold) == fold || !sides_)
    return;
  chooseStretches();
  remap();
}

void Viewport::chooseStretches() {
  stretches_ = foldsStretches_ ? sides_->quietStretches() : std::vector<LineRange>();
  std::erase_if(stretches_, [&](LineRange it) { return cursor_ >= it.first && cursor_ < it.end; });
}

void Viewport::unfoldStretch(Line line) {
  if (const std::optional<LineRange> stretch = map_.stretchOf(line)) {
    std::erase(stretches_, *stretch);
    remap();
  }
}

/// Keeps the top line at the top.
void Viewport::remap() {
  const Line first = map_.lineAt(static_cast<std::size_t>(scroll_));
  map_ = LineMap(*sides_, folded_, stretches_);
  scrollTo(static_cast<double>(map_.shownAt(first)));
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
  unfoldStretch(line);
  if (map_.hides(line)) {
    const Listing &listing = sides_->listing(Side::After);
    const Row label = *sides_->diff().line(map_.lineAt(map_.shownAt(line))).after;
    toggleFold(listing.block(listing.blockOf(label)).block->header.id);
    unfoldStretch(line);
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
  remap();
}

void Viewport::foldAll(bool fold) {
  folded_.clear();
  for (const ListedBlock &block : sides_->listing(Side::After).blocks())
    if (fold)
      folded_.insert(block.block->header.id);
  remap();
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
    const DiffLine &line = sides_->diff().lines[i];
    const Side side = line.on(own_) ? own_ : otherSide(own_);
    (side == own_ ? kept : removed) +=
        rowText(sides_->listing(side), *line.on(side), TextStyle::Exact) + "\n";
  }
  return kept.empty() ? removed : kept;
}

} // namespace mirscope::gui
