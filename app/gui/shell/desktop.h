/// The window on the desktop: GLFW, OpenGL and the loop that sleeps while nothing happens.
#pragma once

#include "driver/request.h"

namespace mirscope::gui {

/// Shows `request`, or the gallery, until the user closes the window. Where no window can be
/// opened, returns why at once.
std::optional<std::string> runWindow(const std::optional<Request> &request);

} // namespace mirscope::gui
