#include "gui/listing/column_set.h"

#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mirscope::gui {
namespace {

std::string capitals(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](char letter) { return std::toupper(letter); });
  return result;
}

void drawTitle(const Sheet &sheet, const ColumnRow &row, const Strip &strip) {
  const UseFont font(Font::Small);
  const bool both = row.column == Column::After && sheet.merged;
  const float room = strip.width() - px(row.column == Column::Intervals ? 70 : 12);
  std::string title = capitals(both ? "Before → after" : row.title);
  if (textWidth(title) > room)
    title = elide(capitals(row.shortTitle), strip.width() - px(11));
  const ImVec2 at(strip.left + px(10), sheet.headerTop + px(6));
  const float end = drawText(at, palette().dim, title);
  if (strip.headerHovered && ImGui::IsMouseHoveringRect(at, {end, at.y + px(14)}) && tooltipDue())
    showTooltip([&] { paragraph(row.help); });
}

float naturalWidth(const ColumnRow &row, float total, bool used) {
  if (!used && row.vanishes)
    return px(row.idle);
  return std::clamp(total * row.share * (used ? 1 : 0.85F), px(used ? row.narrowest : row.idle),
                    px(row.widest));
}

float sidewaysScroll(const Strip &strip) {
  const ImGuiIO &io = ImGui::GetIO();
  if (!strip.hovered && !strip.headerHovered)
    return 0;
  const bool turned = (io.KeyShift || strip.headerHovered) && !io.KeyCtrl;
  return -px(48) * (io.MouseWheelH + (turned ? io.MouseWheel : 0));
}

} // namespace

ColumnSet::ColumnSet() {
  for (const ColumnRow &row : columnTable())
    views_[indexOf(row.column)] = row.make();
}

void ColumnSet::forgetContent() {
  used_ = {};
  widestText_ = 0;
}

void ColumnSet::shareSlack(Widths &narrow, float slack) const {
  Widths wishes{};
  for (const ColumnRow &row : columnTable()) {
    const std::size_t i = indexOf(row.column);
    if (narrow[i] > 0 && (used_[i] || !row.vanishes))
      wishes[i] = px(row.widest) - narrow[i];
  }
  const float wished = std::accumulate(wishes.begin(), wishes.end(), 1.0F);
  for (std::size_t i = 0; i < narrow.size(); ++i)
    narrow[i] += wishes[i] * std::clamp(slack / wished, 0.0F, 1.0F);
}

ColumnSet::Widths ColumnSet::widthsFor(const Sheet &sheet, float total) const {
  // In a longer function, lines that scroll into sight would keep moving the columns.
  constexpr std::size_t shortFunction = 48;
  const Settings &settings = sheet.app.settings;
  Widths narrow{};
  Widths text{};
  float textColumns = 0;
  for (const ColumnRow &row : columnTable()) {
    const std::size_t i = indexOf(row.column);
    const ColumnLayout &layout = settings.columns[i];
    if (!layout.visible || (sheet.merged && row.column == Column::Before) ||
        (sheet.cramped && row.vanishes && !used_[i]))
      continue;
    if (row.isText()) {
      text[i] = layout.width > 0 ? layout.width : 400;
      ++textColumns;
    } else if (layout.width > 0) {
      narrow[i] = px(layout.width);
    } else {
      narrow[i] = naturalWidth(row, total, used_[i]);
    }
  }
  const bool arranged =
      std::ranges::count(settings.columns, 0.0F, &ColumnLayout::width) != std::ssize(text);
  if (sheet.map.size() <= shortFunction && widestText_ > 0 && !arranged)
    shareSlack(narrow, total - std::accumulate(narrow.begin(), narrow.end(), 0.0F) -
                           (textColumns * std::max(widestText_ + px(16), px(280))));
  const float narrowSum = std::accumulate(narrow.begin(), narrow.end(), 0.0F);
  const float textSum = std::accumulate(text.begin(), text.end(), 0.0F);
  const float narrowRoom =
      textSum == 0 ? total
                   : std::min(narrowSum, std::max(total - (textColumns * px(150)), total / 2));
  Widths widths{};
  for (std::size_t i = 0; i < widths.size(); ++i)
    if (narrow[i] > 0 || text[i] > 0)
      widths[i] = std::round(narrow[i] > 0 ? narrow[i] * narrowRoom / narrowSum
                                           : text[i] * (total - narrowRoom) / textSum);
  return widths;
}

void ColumnSet::draw(Sheet &sheet, float left, float right, bool analysed, bool hovered) {
  Settings &settings = sheet.app.settings;
  for (std::size_t i = 0; analysed && i < views_.size(); ++i)
    used_[i] = used_[i] || views_[i]->hasContent(sheet.view);
  const Widths widths = widthsFor(sheet, right - left);
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  std::optional<Column> previous;
  for (const ColumnRow &row : columnTable()) {
    const float width = widths[indexOf(row.column)];
    if (width <= 0)
      continue;
    const bool over = hovered && mouse.x >= left && mouse.x < left + width;
    Strip strip{left, std::min(left + width, right), over && mouse.y >= sheet.top,
                over && mouse.y >= sheet.headerTop && mouse.y < sheet.top};
    strip.sideways = sidewaysScroll(strip);
    drawColumn(sheet, row, strip, analysed || row.isText());
    if (previous) {
      ImGui::GetWindowDrawList()->AddRectFilled({left, sheet.headerTop}, {left + 1, sheet.bottom},
                                                palette().border);
      const std::string id = "divider " + std::string(columnNames[indexOf(row.column)]);
      const float by =
          splitter(id.c_str(), {left - px(3), sheet.headerTop}, {left + px(3), sheet.top});
      if (by != 0)
        resize(settings, widths, *previous, row.column, by);
    }
    previous = row.column;
    left += width;
  }
  // Text that is cut only because it gave its room away gets that back in the next frame.
  if (sheet.widestText > widestText_) {
    widestText_ = sheet.widestText;
    sheet.overflowed = false;
    sheet.app.host.redrawAfter({});
  }
}

void ColumnSet::drawColumn(Sheet &sheet, const ColumnRow &row, const Strip &strip, bool ready) {
  ColumnView &view = *views_[indexOf(row.column)];
  drawTitle(sheet, row, strip);
  if (!ready) {
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().faint, "…");
    return;
  }
  if (row.needsLiveness() && !sheet.view.halfDone().empty()) {
    const UseFont font(Font::Small);
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().warning,
             elide("half done", strip.width() - px(12)));
    if (strip.hovered && tooltipDue())
      showTooltip([&] { paragraph(sheet.view.halfDone()); });
    return;
  }
  ImGui::PushClipRect({strip.left, sheet.top}, {strip.right, sheet.bottom}, true);
  view.drawRows(sheet, strip);
  ImGui::PopClipRect();
  ImGui::PushClipRect({strip.left, sheet.headerTop}, {strip.right, sheet.top}, true);
  view.drawHeader(sheet, strip);
  ImGui::PopClipRect();
}

void ColumnSet::resize(Settings &settings, const Widths &widths, Column left, Column right,
                       float by) const {
  const float least = px(40);
  by = std::max(std::min(by, widths[indexOf(right)] - least), least - widths[indexOf(left)]);
  const float scale = px(1000) / 1000;
  // An idle column is left to find its width once it has something to show.
  for (std::size_t i = 0; i < widths.size(); ++i)
    if (widths[i] > 0 && (used_[i] || !columnTable()[i].vanishes))
      settings.columns[i].width = widths[i] / scale;
  settings.column(left).width = (widths[indexOf(left)] + by) / scale;
  settings.column(right).width = std::max(widths[indexOf(right)] - by, 1.0F) / scale;
}

} // namespace mirscope::gui
