/// The window on the desktop: GLFW, OpenGL and the loop that sleeps while nothing happens.
#pragma once

#include "review/plan.h"

#include <variant>

namespace mirscope::gui {

/// The gallery, an input, or an overview of many.
using Opening = std::variant<std::monostate, Request, ReviewPlan>;

/// Shows that until the user closes the window. Where no window can be
/// opened, returns why at once.
std::optional<std::string> runWindow(const Opening &opening);

} // namespace mirscope::gui
