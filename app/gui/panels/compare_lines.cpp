#include "gui/panels/compare_lines.h"

#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace mirscope::gui {
namespace {

/// For the line number and the sign, in letters.
constexpr float gutter = 8;
constexpr float linesAboveChange = 3;

struct Mark {
  std::string_view sign;
  ImU32 colour;
};

Mark markOf(Change change) {
  const Palette &colours = palette();
  const std::array marks{Mark{"", 0},
                         Mark{"~", colours.changed},
                         Mark{"+", colours.inserted},
                         Mark{"-", colours.removed},
                         Mark{"↔", colours.moved},
                         Mark{"↔", colours.moved}};
  return marks.at(indexOf(change));
}

/// Values stand out and comments recede, in IR and MIR alike.
void drawCode(ImVec2 at, std::string_view text) {
  while (!text.empty()) {
    ImU32 colour = palette().text;
    std::size_t end = text.find_first_of("%$;");
    if (text.front() == ';') {
      colour = palette().dim;
      end = text.size();
    } else if (end == 0) {
      colour = palette().accent;
      end = text.find_first_of(" ,:()[]");
    }
    at.x = drawText(at, colour, text.substr(0, end));
    text.remove_prefix(std::min(end, text.size()));
  }
}

struct Cell {
  const Lines &lines;
  std::optional<std::size_t> line;
  Change change;
  ImVec2 at;
  float width;
};

void drawCell(const Cell &cell) {
  if (!cell.line)
    return;
  ImDrawList *list = ImGui::GetWindowDrawList();
  const ImVec2 end = plus(cell.at, {cell.width, ImGui::GetTextLineHeightWithSpacing()});
  const float letter = textWidth("0");
  const Mark mark = markOf(cell.change);
  if (cell.change != Change::Same)
    list->AddRectFilled(cell.at, end, fade(mark.colour, rowTint));
  drawText(cell.at, palette().faint, fmt::format("{:>5}", *cell.line + 1));
  drawText(plus(cell.at, {(gutter - 2) * letter, 0}), mark.colour, mark.sign);
  list->PushClipRect(plus(cell.at, {gutter * letter, 0}), {end.x - letter, end.y}, true);
  drawCode(plus(cell.at, {(gutter * letter) - ImGui::GetScrollX(), 0}), cell.lines[*cell.line]);
  list->PopClipRect();
}

} // namespace

void ComparedLines::reset(const TextDiff &diff, std::optional<std::size_t> line) {
  changes_.clear();
  for (std::size_t i = 0; i < diff.lines.size(); ++i)
    if (diff.lines[i].change != Change::Same &&
        (i == 0 || diff.lines[i - 1].change == Change::Same))
      changes_.push_back(i);
  longest_ = 0;
  for (const Lines *side : {&diff.before, &diff.after})
    for (const std::string &text : *side)
      longest_ = std::max(longest_, text.size());
  current_ = 0;
  found_.reset();
  scrollTo_ = line.value_or(changes_.empty() ? 0 : changes_.front());
}

void ComparedLines::drawControls(const TextDiff &diff) {
  const auto bothSides = [&diff](std::size_t index) {
    const TextPair &line = diff.lines[index];
    return (line.before ? diff.before[*line.before] : "") + '\n' +
           (line.after ? diff.after[*line.after] : "");
  };
  if (const std::optional<std::size_t> line = finder_.draw(diff.lines.size(), bothSides))
    scrollTo_ = found_ = line;
  if (changes_.empty())
    return;
  for (const bool forward : {false, true}) {
    ImGui::SameLine();
    if (button(forward ? "↓" : "↑")) {
      current_ = (current_ + (forward ? 1 : changes_.size() - 1)) % changes_.size();
      scrollTo_ = changes_[current_];
    }
  }
  ImGui::SameLine();
  label(fmt::format("change {} of {}", current_ + 1, changes_.size()), palette().dim);
  ImGui::SameLine();
  if (button("Copy diff"))
    ImGui::SetClipboardText(diff.print().c_str());
}

std::optional<std::size_t>
ComparedLines::draw(const TextDiff &diff, std::string_view beforeTitle, std::string_view afterTitle,
                    const std::function<bool(const TextPair &)> &selected) {
  const float whole = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize;
  const float left = beforeTitle.empty() ? 0 : whole / 2;
  const ImVec2 titles = ImGui::GetCursorScreenPos();
  drawText(titles, palette().dim, elide(beforeTitle, left - px(12)));
  drawText(plus(titles, {left, 0}), palette().dim, elide(afterTitle, whole - left));
  ImGui::Dummy({1, ImGui::GetTextLineHeight()});

  std::optional<std::size_t> clicked;
  const UseFont font(Font::Code);
  const float height = ImGui::GetTextLineHeightWithSpacing();
  const float width = left + ((static_cast<float>(longest_) + gutter + 2) * textWidth("0"));
  const auto drawLine = [&](std::size_t index) {
    const TextPair &line = diff.lines[index];
    const ImVec2 at{ImGui::GetWindowPos().x, ImGui::GetCursorScreenPos().y};
    if (ImGui::InvisibleButton("line", {std::max(width, whole), ImGui::GetTextLineHeight()}))
      clicked = index;
    if (selected(line) || found_ == index)
      ImGui::GetWindowDrawList()->AddRectFilled(at, plus(at, {whole, height}), palette().selected);
    if (left > 0)
      drawCell({diff.before, line.before, line.change, at, left});
    drawCell({diff.after, line.after, line.change, plus(at, {left, 0}), whole - left});
  };
  child(
      "lines", {0, -ImGui::GetStyle().ItemSpacing.y},
      [&] {
        if (const auto line = std::exchange(scrollTo_, std::nullopt))
          ImGui::SetScrollY(
              std::max(0.0F, (static_cast<float>(*line) - linesAboveChange) * height));
        visibleRows(diff.lines.size(), drawLine);
      },
      ImGuiWindowFlags_HorizontalScrollbar);
  return clicked;
}

} // namespace mirscope::gui
