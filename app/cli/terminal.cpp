#include "cli/terminal.h"

#include "support/escape.h"
#include "support/files.h"

#include <cstdio>

namespace mirscope::cli {

void print(std::string_view text) { writeFile("-", escapeControls(text)); }

void printJson(std::string_view json) { writeFile("-", escapeControlsInJson(json)); }

void printToStandardError(std::string_view text) {
  std::fputs(escapeControls(text).c_str(), stderr);
}

void tell(std::string_view message) {
  printToStandardError("mirscope: " + std::string(message) + "\n");
}

} // namespace mirscope::cli
