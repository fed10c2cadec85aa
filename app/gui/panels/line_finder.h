/// A field that finds text, whatever its case, in the views that take the place of the listing.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace mirscope::gui {

struct App;

class LineFinder {
public:
  void focus() { wantsFocus_ = true; }
  /// As Enter in the field would, or the other way.
  void advance(bool forward) { pending_ = forward; }

  /// Draws on the current line. Enter gives the next of `count` lines that has the text.
  std::optional<std::size_t> draw(std::size_t count,
                                  const std::function<std::string(std::size_t)> &line);

private:
  std::string text_;
  std::optional<std::size_t> found_;
  std::optional<bool> pending_;
  bool missing_ = false;
  bool wantsFocus_ = false;
};

/// Adds Ctrl+F, F3 and Shift+F3 for `finder`, while `shown`.
void addFindCommands(App &app, std::string_view group, std::string_view where, LineFinder &finder,
                     const std::function<bool()> &shown);

} // namespace mirscope::gui
