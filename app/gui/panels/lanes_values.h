/// The part of the Lanes panel that draws what one side reads, writes and touches in memory.
#pragma once

#include "check/lanes.h"
#include "gui/state/app.h"

namespace mirscope::gui {

/// How the user wants values shown.
struct LaneView {
  unsigned lane = 0;
  NumberStyle style = NumberStyle::Hex;
  bool showsAllLanes = false;
};

struct SideValues {
  std::vector<LaneValues> registers;
  std::vector<LaneAccess> accesses;
};

/// A click on a strip changes `view.lane`. Returns the moment that the user asked to go to.
std::optional<MomentIndex> drawLaneSide(App &app, const WaveReplay &replay, MomentIndex moment,
                                        PassSide side, const SideValues *values, LaneView &view);

} // namespace mirscope::gui
