#include "gui/columns/ranges.h"

#include "gui/widgets/explain.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace mirscope::gui {
namespace {

float heightOf(const Sheet &sheet, Side side, Point point, bool isEnd) {
  const Diff &diff = sheet.sides.diff();
  const Row row = rowAt(point);
  if (slotAt(point) == Slot::Start && isEnd && row != Row{})
    return sheet.topOf(diff.lineOf(side, rowBefore(row))) + sheet.rowHeight;
  constexpr std::array depths{0.0F, 0.3F, 0.5F, 0.75F};
  return sheet.topOf(lineOfPoint(diff, side, point)) +
         std::floor(depths.at(indexOf(slotAt(point))) * sheet.rowHeight);
}

} // namespace

void drawRange(const Sheet &sheet, Side side, const Segments &segments, const RangeStyle &style) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  const Segment *last = nullptr;
  for (const LineRange range : sheet.ranges)
    for (const Segment &segment : segmentsIn(segments, sheet.sides.diff(), side, range)) {
      if (std::exchange(last, &segment) == &segment)
        continue;
      const ImVec2 from(style.left,
                        std::max(heightOf(sheet, side, segment.from, false), sheet.top - 2));
      const ImVec2 to(style.right,
                      std::min(heightOf(sheet, side, segment.to, true), sheet.bottom + 2));
      if (style.isOutline)
        list.AddRect(from, to, style.colour);
      else
        list.AddRectFilled(from, to, style.colour);
    }
}

ImU32 rangeColour(const Interval &interval) {
  return interval.reg.file == RegFile::Vcc ? palette().sgpr : palette().bank(interval.bank());
}

void pointAtLane(Sheet &sheet, const IntervalLane &lane) {
  const Side preferred = sheet.sides.isOfRuns() ? sheet.own : sheet.mainSide();
  const Side side = lane.on(preferred) != nullptr ? preferred : otherSide(preferred);
  const Interval &interval = *lane.on(side);
  sheet.pointedReg = interval.reg;
  sheet.pointedSide = side;
  if (!tooltipDue())
    return;
  showTooltip([&] {
    code(compactName(interval.reg), rangeColour(interval));
    ImGui::SameLine();
    provenanceBadge(interval.provenance);
    paragraph(explainReg(sheet.sides.listing(side), interval.reg));
    for (const Side each : bothSides)
      if (lane.changed || each == side)
        paragraph(fmt::format("{}{}", lane.changed ? sheet.names.at(indexOf(each)) + ": " : "",
                              lane.on(each) != nullptr ? explainInterval(*lane.on(each))
                                                       : "there is no such register"),
                  palette().dim);
    paragraph("Click to select it, and press P to pin it.", palette().faint);
  });
}

} // namespace mirscope::gui
