/// A field that finds text, whatever its case, in the views that take the place of the listing.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace mirscope::gui {

class LineFinder {
public:
  void focus() { wantsFocus_ = true; }

  /// Draws on the current line. Enter gives the next of `count` lines that has the text.
  std::optional<std::size_t> draw(std::size_t count,
                                  const std::function<std::string(std::size_t)> &line);

private:
  std::string text_;
  std::optional<std::size_t> found_;
  bool missing_ = false;
  bool wantsFocus_ = false;
};

} // namespace mirscope::gui
