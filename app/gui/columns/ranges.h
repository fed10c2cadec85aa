/// Draws a live range on the shared lines, for the lanes and for the register map.
#pragma once

#include "gui/columns/column.h"

namespace mirscope::gui {

struct RangeStyle {
  float left = 0;
  float right = 0;
  ImU32 colour = 0;
  bool isOutline = false;
};

void drawRange(const Sheet &sheet, Side side, const Segments &segments, const RangeStyle &style);

ImU32 rangeColour(const Interval &interval);

/// Sets what a click would select, and shows the tooltip.
void pointAtLane(Sheet &sheet, const IntervalLane &lane);

} // namespace mirscope::gui
