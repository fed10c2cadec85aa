/// A mask or a register, drawn lane by lane.
///
///   ####....####....     tall where a lane is on, and low where it is off
///
/// A tooltip names the lane under the mouse.
#pragma once

#include "check/finding.h"
#include "gui/widgets/theme.h"

#include <span>

namespace mirscope::gui {

struct LaneFill {
  LaneMask lanes = 0;
  ImU32 colour = 0;
  /// For the tooltip, after the lane's number.
  std::string meaning;
  /// Drawn in outline, so that it stands out without its colour.
  bool isHollow = false;
};

/// Lanes in no fill are off, and `offMeaning` is their tooltip. The strip is at most `width` wide.
/// `marked` is underlined. Returns the lane that was clicked.
std::optional<unsigned> laneStrip(std::span<const LaneFill> fills, unsigned waveSize, float width,
                                  std::string_view offMeaning, std::optional<unsigned> marked = {});

} // namespace mirscope::gui
