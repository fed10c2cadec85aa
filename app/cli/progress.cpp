#include "cli/progress.h"

#include "support/escape.h"

#include <cstdio>
#include <unistd.h>
#include <utility>

namespace mirscope::cli {

void ProgressLine::show(std::string_view text) {
  const bool isTerminal = isatty(STDERR_FILENO) != 0;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < std::chrono::milliseconds(isTerminal ? 100 : 10000))
    return;
  last_ = now;
  clear();
  std::fputs((escapeControls(text) + (isTerminal ? "" : "\n")).c_str(), stderr);
  isShown_ = isTerminal;
}

void ProgressLine::clear() {
  if (std::exchange(isShown_, false))
    std::fputs("\r\033[K", stderr);
}

} // namespace mirscope::cli
