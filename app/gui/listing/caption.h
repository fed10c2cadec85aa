/// The strip above a listing that says which run it is and what the current step did.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

/// One for each run on show. Draws nothing for the whole pass of a plain run by itself.
void drawCaptions(App &app);

} // namespace mirscope::gui
