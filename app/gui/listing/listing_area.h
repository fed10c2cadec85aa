/// The middle of the window: the listing of one run or of two, and the commands that move in them.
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
  Pane &pane() { return pane_; }

private:
  void addCursorCommands();
  void addContentCommands();
  void add(Command command);
  void moveCursor(double lines, bool extend);
  void addJumps();
  void jumpAmong(std::vector<Line> lines, bool forward, std::string_view none);
  PaneContent content() const;

  App &app_;
  Pane pane_;
  Search search_;
};

} // namespace mirscope::gui
