/// The bars at the top and the bottom of the window.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

/// Menus, what is open and which compiler made it, and the stepping buttons. Returns its height.
float drawTopBar(App &app);

/// Progress and messages, and how far what is shown can be trusted. Fills the current window.
void drawStatusBar(App &app);

} // namespace mirscope::gui
