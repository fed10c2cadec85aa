#include "gui/listing/column_set.h"

#include "gui/widgets/widgets.h"

#include <fmt/format.h>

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
  const float room = strip.width() - px(row.column == Column::Intervals ? 110 : 12);
  std::string title(row.title);
  if (row.isText() && sheet.merged && sheet.sides.listing(Side::Before).size() > 0 &&
      !sheet.sides.isUnchanged())
    title = fmt::format(fmt::runtime(sheet.sides.isOfRuns() ? "− {}   + {}" : "{} → {}"),
                        sheet.names[0], sheet.names[1]);
  else if (row.isText())
    title = sheet.names.at(row.column == Column::Before ? 0 : 1);
  title = capitals(title);
  if (textWidth(title) > room && !row.isText())
    title = elide(capitals(row.shortTitle), strip.width() - px(11));
  const ImVec2 at(strip.left + px(10), sheet.headerTop + px(6));
  const float end = drawText(at, palette().dim, title);
  if (strip.headerHovered && ImGui::IsMouseHoveringRect(at, {end, at.y + px(14)}) && tooltipDue())
    showTooltip([&] { paragraph(row.help); });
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
  wanted_ = {};
}

std::vector<ColumnSet::Slot> ColumnSet::slotsOf(const Settings &settings, bool merged,
                                                bool ofRuns) {
  const auto visible = [&](Column column) { return settings.columns[indexOf(column)].visible; };
  const bool twoMasks = ofRuns && !merged && visible(Column::Exec);
  std::vector<Slot> slots;
  if (twoMasks)
    slots.push_back({&columnTable()[indexOf(Column::Exec)], Side::Before});
  for (const ColumnRow &row : columnTable())
    if (visible(row.column) && (!merged || row.column != Column::Before))
      slots.push_back({&row, twoMasks && row.column == Column::Exec ? std::optional(Side::After)
                                                                    : std::nullopt});
  // The arcs of these last two are read along with the text.
  const auto columnOf = [](const Slot &slot) { return slot.row->column; };
  const auto waits =
      std::ranges::find_if(slots, [](Column column) { return column >= Column::Waits; }, columnOf);
  const auto after = std::ranges::find(slots, Column::After, columnOf);
  if (waits != slots.end() && after != slots.end())
    std::rotate(after + 1, waits, slots.end());
  return slots;
}

bool ColumnSet::fitsTwoTexts(const Settings &settings, bool ofRuns, float total) {
  for (const Slot &slot : slotsOf(settings, false, ofRuns))
    total -= px(slot.row->isText() ? 250 : (slot.row->idle > 0 ? slot.row->narrowest : 0));
  return total >= 0;
}

/// Each has its least width, and the rest is shared by how much more each wants. What nobody wants
/// goes to the text.
ColumnSet::Widths ColumnSet::widthsFor(const Sheet &sheet, const std::vector<Slot> &slots,
                                       float total) const {
  const Settings &settings = sheet.app.settings;
  Widths least{};
  Widths more{};
  Widths idle{};
  Widths text{};
  for (const Slot &slot : slots) {
    const ColumnRow &row = *slot.row;
    const std::size_t i = indexOf(row.column);
    const float chosen = settings.columns[i].width;
    const float wanted =
        row.isText() ? std::max(wanted_[indexOf(Column::Before)], wanted_[indexOf(Column::After)])
                     : wanted_[i];
    text[i] = row.isText() ? (chosen > 0 ? chosen : 400) : 0;
    if (chosen > 0 && !row.isText() && (used_[i] || row.idle > 0)) {
      least[i] = px(chosen);
    } else if (!used_[i] && !row.isText()) {
      idle[i] = px(row.idle);
    } else {
      least[i] = std::clamp(wanted, px(row.narrowest), px(row.preferred));
      more[i] = std::clamp(wanted, least[i], px(row.widest)) - least[i];
    }
  }
  const auto sum = [&](const Widths &widths) {
    return std::accumulate(slots.begin(), slots.end(), 0.0F, [&](float all, const Slot &slot) {
      return all + widths[indexOf(slot.row->column)];
    });
  };
  const float idleShare = sum(least) + sum(more) + sum(idle) <= total ? 1 : 0;
  const float squeeze = std::min(total / std::max(sum(least), 1.0F), 1.0F);
  const float share = std::clamp((total - sum(least)) / std::max(sum(more), 1.0F), 0.0F, 1.0F);
  Widths widths{};
  for (std::size_t i = 0; i < widths.size(); ++i)
    widths[i] = text[i] > 0
                    ? 0
                    : std::round((least[i] * squeeze) + (more[i] * share) + (idle[i] * idleShare));
  const float rest = total - sum(widths);
  const Widths weights = sum(text) > 0 ? text : widths;
  for (std::size_t i = 0; i < widths.size(); ++i)
    widths[i] += std::round(rest * weights[i] / std::max(sum(weights), 1.0F));
  return widths;
}

void ColumnSet::draw(Sheet &sheet, float left, float right, bool analysed, bool hovered) {
  Settings &settings = sheet.app.settings;
  for (std::size_t i = 0; analysed && i < views_.size(); ++i) {
    const bool earlierToo = sheet.sides.isOfRuns() || idAt<Column>(i) != Column::Inserted;
    // One that has no idle width goes when its content does.
    used_[i] = (used_[i] && columnTable()[i].idle > 0) ||
               views_[i]->hasContent(sheet.view(Side::After)) ||
               (earlierToo && views_[i]->hasContent(sheet.view(Side::Before)));
  }
  const std::vector<Slot> slots = slotsOf(settings, sheet.merged, sheet.sides.isOfRuns());
  const Widths widths = widthsFor(sheet, slots, right - left);
  const Widths earlier = wanted_;
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  std::optional<Column> previous;
  for (const auto &[row, side] : slots) {
    const std::size_t i = indexOf(row->column);
    if (widths[i] <= 0)
      continue;
    const bool over = hovered && mouse.x >= left && mouse.x < left + widths[i];
    Strip strip{left, std::min(left + widths[i], right), over && mouse.y >= sheet.top,
                over && mouse.y >= sheet.headerTop && mouse.y < sheet.top};
    strip.sideways = sidewaysScroll(strip);
    strip.side = side;
    drawColumn(sheet, *row, strip, analysed || row->isText());
    if (listening_ > 0)
      wanted_[i] = std::max(wanted_[i], strip.wanted);
    if (previous) {
      ImGui::GetWindowDrawList()->AddRectFilled({left, sheet.headerTop}, {left + 1, sheet.bottom},
                                                palette().border);
      const std::string id = "divider " + std::string(columnNames[i]);
      if (const float by =
              splitter(id.c_str(), {left - px(3), sheet.headerTop}, {left + px(3), sheet.top});
          by != 0)
        resize(settings, widths, *previous, row->column, by);
    }
    previous = row->column;
    left += widths[i];
  }
  // Text that is cut only until the columns have heard it does not count as too long.
  sheet.overflowed = sheet.overflowed && analysed && wanted_ == earlier;
  if (analysed && listening_ > 0) {
    --listening_;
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
  if (row.needsLiveness() && !sheet.mainView().halfDone().empty()) {
    const UseFont font(Font::Small);
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().warning,
             elide("half done", strip.width() - px(12)));
    if (strip.hovered && tooltipDue())
      showTooltip([&] { paragraph(sheet.mainView().halfDone()); });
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
    if (widths[i] > 0 && used_[i])
      settings.columns[i].width = widths[i] / scale;
  settings.column(left).width = (widths[indexOf(left)] + by) / scale;
  settings.column(right).width = std::max(widths[indexOf(right)] - by, 1.0F) / scale;
}

} // namespace mirscope::gui
