/// What the window has to tell the user.
#pragma once

#include <string>

namespace mirscope::gui {

class Messages {
public:
  /// Stands in the status bar until the next command: `Saved k.mirtrace`.
  void inform(std::string text) { status_ = std::move(text); }
  /// Stands in a banner until it is dismissed.
  void fail(std::string text) { error_ = std::move(text); }
  void dismissError() { error_.clear(); }

  const std::string &status() const { return status_; }
  const std::string &error() const { return error_; }

private:
  std::string status_;
  std::string error_;
};

} // namespace mirscope::gui
