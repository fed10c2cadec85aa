/// Strips above the listing for what the user must not miss.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

/// What went wrong with the last command, until it is dismissed.
void drawErrorBanner(App &app);

/// A run that failed or was cut short, the verifier's complaint, notes, and a baseline in force.
void drawRunBanners(App &app);

/// `The compiler failed: ...`; empty for a run that ended well or is still going.
std::string outcomeSentence(const App &app);

} // namespace mirscope::gui
