/// Progress on standard error: one line that is rewritten on a terminal, and in a log a line every
/// ten seconds. For one thread at a time.
#pragma once

#include <chrono>
#include <string_view>

namespace mirscope::cli {

class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view text);
  /// Call this before printing anything else.
  void clear();

private:
  bool isShown_ = false;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

} // namespace mirscope::cli
