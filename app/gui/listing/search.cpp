#include "gui/listing/search.h"

#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

std::vector<Line> findLines(const Sides &sides, std::string_view text,
                            const std::stop_token &stop) {
  const auto holds = [&](const Listing &listing, std::optional<Row> row) {
    return row && (contains(lowerCase(rowText(listing, *row, TextStyle::Exact)), text) ||
                   contains(lowerCase(rowText(listing, *row, TextStyle::Compact)), text));
  };
  std::vector<Line> lines;
  const Diff &diff = sides.diff();
  for (std::size_t i = 0; i < diff.lines.size() && !stop.stop_requested(); ++i) {
    const DiffLine &line = diff.lines[i];
    if (holds(sides.listing(Side::After), line.after) ||
        ((line.change != Change::Same || sides.isOfRuns()) &&
         holds(sides.listing(Side::Before), line.before)))
      lines.push_back(idAt<Line>(i));
  }
  return lines;
}

} // namespace

Line neighbourIn(const std::vector<Line> &lines, std::optional<Line> from, bool forward) {
  if (forward) {
    const auto next = from ? std::ranges::upper_bound(lines, *from) : lines.end();
    return next == lines.end() ? lines.front() : *next;
  }
  const auto next = from ? std::ranges::lower_bound(lines, *from) : lines.begin();
  return next == lines.begin() ? lines.back() : *std::prev(next);
}

void Search::advance(bool forward) {
  wantsFocus_ = wantsFocus_ || typed_.empty();
  open_ = true;
  move_ = forward ? Move::Next : Move::Previous;
}

void Search::update(Pane &pane) {
  hits_ = nullptr;
  if (text().empty() || !pane.ready())
    return;
  const SidesRef &sides = pane.viewport().sides();
  hits_ = find_.get(app_.jobs, {sides, lowered_},
                    [sides, wanted = lowered_](const std::stop_token &stop) {
                      return findLines(*sides, wanted, stop);
                    });
  if (hits_ == nullptr)
    return;
  const Move move = std::exchange(move_, Move::None);
  if (move == Move::None || hits_->empty())
    return;
  const auto cursor = pane.viewport().cursor();
  const bool stay = move == Move::Nearest && cursor && std::ranges::binary_search(*hits_, *cursor);
  pane.moveTo(stay ? *cursor : neighbourIn(*hits_, cursor, move != Move::Previous));
}

void Search::drawBar(const Pane &pane) {
  if (std::exchange(wantsFocus_, false))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(300));
  // Escape would make ImGui put back the earlier text.
  std::string edited = typed_;
  const bool changed =
      textField("##find", edited, "Find in this pass", ImGuiInputTextFlags_AutoSelectAll);
  if (keyPressed("Escape")) {
    close();
  } else if (changed) {
    typed_ = edited;
    lowered_ = lowerCase(typed_);
    move_ = Move::Nearest;
  }
  if (ImGui::IsItemDeactivated() && (keyPressed("Enter") || keyPressed("Shift+Enter"))) {
    advance(keyPressed("Enter"));
    wantsFocus_ = true;
  }
  for (const bool forward : {false, true}) {
    ImGui::SameLine();
    if (button(forward ? "Next" : "Previous"))
      advance(forward);
  }
  ImGui::SameLine();
  if (button("Close"))
    close();
  if (hits_ == nullptr)
    return;
  ImGui::SameLine();
  const auto cursor = pane.viewport().cursor();
  if (hits_->empty())
    label("No line has this text", palette().warning);
  else if (cursor && std::ranges::binary_search(*hits_, *cursor))
    label(fmt::format("{} of {}", std::ranges::upper_bound(*hits_, *cursor) - hits_->begin(),
                      hits_->size()),
          palette().dim);
  else
    label(fmt::format("{} found", hits_->size()), palette().dim);
}

} // namespace mirscope::gui
