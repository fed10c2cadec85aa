/// The strip above a listing that says which run it is and what the current step did.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

/// Draws at the cursor and moves that down. Takes no room for a whole pass of a lone, plain run.
/// `view` is null while it is on its way.
void drawCaption(App &app, const Position &position, const PassView *view);

} // namespace mirscope::gui
