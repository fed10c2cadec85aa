/// Keeps text from an input from steering a terminal.
#pragma once

#include <string>
#include <string_view>

namespace mirscope {

/// Spells control characters other than newline and tab as LLVM does: ESC becomes `\1B`.
std::string escapeControls(std::string_view text);

/// The same for JSON text, which may hold DEL and the C1 controls as they are: `\u009b`.
std::string escapeControlsInJson(std::string_view json);

} // namespace mirscope
