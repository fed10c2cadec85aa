/// All that a command prints goes through here, where control characters are escaped. A write to
/// standard output that fails is a `UserError`.
#pragma once

#include <string_view>

namespace mirscope::cli {

void print(std::string_view text);
void printJson(std::string_view json);
void printToStandardError(std::string_view text);

/// A line on standard error, after the program's name.
void tell(std::string_view message);

} // namespace mirscope::cli
