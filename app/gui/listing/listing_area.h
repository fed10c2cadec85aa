/// The middle of the window: one listing, or two runs together, and the commands that move in them.
#pragma once

#include "gui/listing/search.h"

namespace mirscope::gui {

class ListingArea {
public:
  explicit ListingArea(App &app);

  /// Call before each frame.
  void update();
  /// Fills the rest of the current window.
  void draw();
  Search &search() { return search_; }
  /// That of `App::position`.
  Pane &focused() { return panes_[focusedSide()]; }

private:
  void addCursorCommands();
  void addContentCommands();
  void add(Command command);
  void moveCursor(double lines, bool extend);
  /// Off is left of on, and an earlier run left of a later one.
  std::size_t focusedSide() const;
  PaneContent contentOf(std::size_t side) const;
  /// A short function takes two lines a row where one would cut its text.
  bool wraps() const;
  void drawPane(std::size_t side, ImVec2 size);

  App &app_;
  std::array<Pane, 2> panes_;
  Search search_;
};

} // namespace mirscope::gui
