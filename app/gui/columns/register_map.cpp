#include "gui/columns/register_map.h"

#include "analysis/decisions/conflict.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

ImU32 colourOf(const Sheet &sheet, const IntervalLane &lane, const Interval *subject) {
  const Interval &interval = *lane.on(sheet.mainSide());
  if (subject != nullptr)
    return interferes(interval, *subject) ? fade(palette().warning, 0.8F)
                                          : fade(rangeColour(interval), 0.3F);
  const bool hasContrast = sheet.drawsBoth() && sheet.sides.lanes().anyChanged();
  return fade(rangeColour(interval), hasContrast ? (lane.changed ? 0.7F : 0.3F) : 0.55F);
}

} // namespace

RegisterFiles::RegisterFiles(const Sheet &sheet, float left, float right) {
  const float gap = px(6);
  // A small file is still wide enough for its name.
  const float least = px(26);
  float dwords = 0;
  float shown = 0;
  for (const MapFile &file : sheet.sides.lanes().files()) {
    const std::uint32_t size = file.dwords.at(indexOf(sheet.mainSide()));
    extents_.push_back({.dwords = size});
    dwords += static_cast<float>(size);
    shown += size > 0 ? 1 : 0;
  }
  wanted_ = (shown * (gap + least)) + std::min(dwords * px(3), px(160) + (dwords * px(0.7F)));
  const float room = right - left - (shown * gap);
  const float base = std::min(least, room / std::max(shown, 1.0F) / 2);
  for (Extent &extent : extents_) {
    if (extent.dwords == 0)
      continue;
    const auto size = static_cast<float>(extent.dwords);
    const float width = base + ((room - (shown * base)) * size / dwords);
    extent.left = std::floor(left);
    extent.perDword = std::min(width / size, px(12));
    left += width + gap;
  }
}

std::pair<float, float> RegisterFiles::edgesOf(const MapPlace &place) const {
  const Extent &extent = extents_[place.file];
  const float from =
      std::floor(extent.left + (extent.perDword * static_cast<float>(place.firstDword)));
  const float to = std::floor(
      extent.left + (extent.perDword * static_cast<float>(place.firstDword + place.dwords)));
  return {from, std::max(to - (to - from >= 2 ? 1 : 0), from + 1)};
}

void RegisterFiles::drawRows(Sheet &sheet, const Strip &strip, std::span<const std::uint32_t> lanes,
                             std::span<const std::uint32_t> marked, const Interval *subject) const {
  const IntervalLanes &all = sheet.sides.lanes();
  const Side side = sheet.mainSide();
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const auto hovered = std::ranges::find(sheet.lines, true, &SheetLine::hovered);
  ImDrawList &list = *ImGui::GetWindowDrawList();
  const IntervalLane *pointed = nullptr;
  float nearest = px(4);
  for (const std::uint32_t position : lanes) {
    const IntervalLane &lane = all.lanes()[position];
    const std::optional<MapPlace> &place = lane.places.at(indexOf(side));
    if (!place)
      continue;
    const auto [left, right] = edgesOf(*place);
    if (const Interval *ghost = lane.on(Side::Before);
        subject == nullptr && sheet.drawsBoth() && lane.changed && ghost != nullptr)
      drawRange(sheet, Side::Before, ghost->segments,
                {left, right, fade(sheet.ghostColour(), 0.4F), right - left > 2});
    const Interval *interval = lane.on(side);
    if (interval == nullptr)
      continue;
    const bool isMarked = interval == subject || std::ranges::binary_search(marked, position);
    drawRange(sheet, side, interval->segments,
              {left, right, isMarked ? palette().text : colourOf(sheet, lane, subject)});
    for (const LineRange range : sheet.ranges)
      for (const Row def : rowsIn(interval->defs, sheet.sides.diff(), side, range))
        list.AddRectFilled({left, sheet.middleOf(side, def) - px(1)},
                           {right, sheet.middleOf(side, def) + px(2)}, palette().text);
    const float distance = std::max({left - mouse.x, mouse.x - right, 0.0F});
    if (strip.hovered && hovered != sheet.lines.end() && distance < nearest &&
        !segmentsIn(interval->segments, sheet.sides.diff(), side,
                    {hovered->line, idAt<Line>(indexOf(hovered->line) + 1)})
             .empty()) {
      nearest = distance;
      pointed = &lane;
    }
  }
  if (pointed == nullptr)
    return;
  const auto [left, right] = edgesOf(*pointed->places.at(indexOf(side)));
  drawRange(sheet, side, pointed->on(side)->segments, {left - 1, right + 1, palette().text, true});
  pointAtLane(sheet, *pointed);
}

void RegisterFiles::drawHeader(const Sheet &sheet) const {
  const std::vector<MapFile> &files = sheet.sides.lanes().files();
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Extent &extent = extents_[i];
    if (extent.dwords == 0)
      continue;
    const float width = extent.perDword * static_cast<float>(extent.dwords);
    const ImU32 colour = palette().bank(files[i].bank);
    std::string name = files[i].name();
    if (textWidth(name) > width + px(1))
      name.resize(name.starts_with('%') || files[i].bank == Bank::Stack ? 2 : 1);
    drawText({extent.left, headerLine(sheet, 1)}, colour, name);
    if (const std::string last = fmt::format("0–{}", extent.dwords - 1);
        files[i].placed && textWidth(last) <= width + px(1))
      drawText({extent.left, headerLine(sheet, 0)}, palette().faint, last);
    ImGui::GetWindowDrawList()->AddRectFilled({extent.left, sheet.top - px(3)},
                                              {extent.left + width, sheet.top - px(1)},
                                              fade(colour, 0.6F));
    landmark("map " + files[i].name(),
             {extent.left + (extent.perDword / 2), sheet.top + (sheet.rowHeight / 2)});
  }
}

} // namespace mirscope::gui
