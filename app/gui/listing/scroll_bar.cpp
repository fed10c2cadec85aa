#include "gui/listing/scroll_bar.h"

#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

/// Maps lines to heights. A listing that fits has its marks beside its rows.
class Track {
public:
  explicit Track(const Sheet &sheet)
      : sheet_(sheet),
        perLine_(std::min<double>(sheet.rowHeight, (sheet.bottom - sheet.top) /
                                                       static_cast<double>(sheet.map.size() + 1))) {
  }

  double perLine() const { return perLine_; }

  /// Marks the sorted `items`, skipping those that fall on a mark that is drawn already.
  template <class Item, class LineOf>
  void mark(const std::vector<Item> &items, LineOf lineOfItem, float left, float right,
            ImU32 colour) const {
    const float height = std::max(px(2), static_cast<float>(perLine_));
    const auto topOf = [&](Item item) {
      const auto index = static_cast<double>(sheet_.map.shownAt(lineOfItem(item)));
      return sheet_.top + static_cast<float>(std::floor(index * perLine_));
    };
    for (auto item = items.begin(); item != items.end();) {
      const float top = topOf(*item);
      ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {right, top + std::ceil(height)},
                                                colour);
      item = std::ranges::lower_bound(item + 1, items.end(), top + std::floor(height), {}, topOf);
    }
  }

private:
  const Sheet &sheet_;
  double perLine_;
};

void drawMarks(const Sheet &sheet, const Track &track, float left, float right,
               const ScrollMarks &marks) {
  const float middle = std::floor((left + right) / 2);
  const auto mark = [&](const std::vector<Line> &lines, float from, float to, ImU32 colour) {
    track.mark(lines, std::identity(), from, to, colour);
  };
  if (marks.changes != nullptr) {
    mark(marks.changes->changed, left + px(2), middle, fade(palette().changed, 0.6F));
    mark(marks.changes->moved, left + px(2), middle, fade(palette().moved, 0.8F));
    mark(marks.changes->removed, left + px(2), middle, fade(palette().removed, 0.8F));
    mark(marks.changes->inserted, left + px(2), middle, fade(palette().inserted, 0.8F));
  }
  const auto lineOfRow = [&](Row row) { return sheet.sides.diff().lineOf(sheet.own, row); };
  for (const Interval &interval : marks.intervals) {
    track.mark(interval.uses, lineOfRow, middle + 1, right - px(2), palette().accent);
    track.mark(interval.defs, lineOfRow, middle + 1, right - px(2), palette().accent);
  }
  if (marks.hits != nullptr)
    mark(*marks.hits, middle + 1, right - px(2), palette().warning);
  if (marks.cursor)
    mark({*marks.cursor}, middle + 1, right, palette().text);
  mark(marks.findings, left, right, palette().error);
}

} // namespace

ChangedLines::ChangedLines(const Diff &diff) {
  for (std::size_t i = 0; i < diff.lines.size(); ++i) {
    const Change change = diff.lines[i].change;
    if (diff.lines[i].isQuiet())
      continue;
    if (i == 0 || diff.lines[i - 1].isQuiet())
      hunks.push_back(idAt<Line>(i));
    if (change == Change::Inserted)
      inserted.push_back(idAt<Line>(i));
    else if (change == Change::Removed)
      removed.push_back(idAt<Line>(i));
    else
      (change == Change::Changed ? changed : moved).push_back(idAt<Line>(i));
  }
}

std::optional<double> drawScrollBar(const Sheet &sheet, float left, float right,
                                    const ScrollMarks &marks) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({left, sheet.headerTop}, {left + 1, sheet.bottom}, palette().border);
  const Track track(sheet);
  const float height = sheet.bottom - sheet.top;
  if (track.perLine() >= sheet.rowHeight)
    return std::nullopt;
  drawMarks(sheet, track, left + 1, right, marks);

  ImGui::SetCursorScreenPos({left, sheet.top});
  ImGui::InvisibleButton("scroll", {right - left, height});
  landmark("scroll bar", {(left + right) / 2, sheet.top + (height / 2)});
  const double page = height / sheet.rowHeight;
  const float size = std::max(static_cast<float>(page * track.perLine()), px(16));
  const float middle =
      sheet.top + static_cast<float>((sheet.scroll + (page / 2)) * track.perLine());
  const float top = std::max(std::min(middle - (size / 2), sheet.bottom - size), sheet.top);
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  list.AddRectFilled({left + 1, top}, {right, top + size}, fade(palette().text, lit ? 0.3F : 0.18F),
                     px(2));
  if (!ImGui::IsItemActive())
    return std::nullopt;
  // Only one scroll bar is held at a time.
  static float grip = 0;
  const float mouse = ImGui::GetIO().MousePos.y;
  if (ImGui::IsItemActivated())
    grip = mouse >= top && mouse <= top + size ? mouse - middle : 0;
  return ((mouse - grip - sheet.top) / track.perLine()) - (page / 2);
}

} // namespace mirscope::gui
