/// The start screen: the five fixes, the ways to open one's own input, and the recent files.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

/// Fills the current window.
void drawGallery(App &app);

} // namespace mirscope::gui
