/// The table of loops, which the Graph tab shows in place of the graph.
#pragma once

#include "analysis/figures/loops.h"
#include "gui/state/app.h"

namespace mirscope::gui {

class LoopTable {
public:
  void draw(App &app);

private:
  Async<ViewKey, std::vector<LoopFigures>> loops_;
};

} // namespace mirscope::gui
