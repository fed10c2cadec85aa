/// One run's listing: the shared rows with their highlights, under all the columns.
#pragma once

#include "gui/listing/column_set.h"
#include "gui/listing/scroll_bar.h"
#include "gui/listing/viewport.h"
#include "gui/state/view_key.h"

namespace mirscope::gui {

struct PaneContent {
  const Scene &scene;
  Selection selection;
  /// The search text in lower case, and the lines that hold it where those are known.
  std::string_view found;
  const std::vector<Line> *hits = nullptr;
};

class Pane {
public:
  explicit Pane(App &app) : app_(app) {}

  /// Call before each frame and each command, so that the viewport is of the scene.
  void follow(const PaneContent &content);
  /// Fills the rest of the current window.
  void draw(const PaneContent &content, bool wraps);
  /// Whether some text of this function has been too long for one line.
  bool overflowed() const { return overflowed_; }
  /// Whether the whole listing would be in sight with rows of two lines.
  bool hasRoomToWrap() const;

  /// Whether the viewport shows the scene, and that has lines.
  bool ready() const { return ready_; }
  Viewport &viewport() { return viewport_; }
  const Viewport &viewport() const { return viewport_; }
  /// Null until they are known.
  const ChangedLines *changes() const { return changes_; }
  /// Puts the cursor there, scrolls to it and selects its instruction.
  void moveTo(Line line, bool extend = false);

private:
  void followSelection(const PaneContent &content);
  void revealChange();
  Sheet layOut(const PaneContent &content, bool hovered, bool wraps);
  void drawGround(const Sheet &sheet, float left, float right) const;
  void drawOutlines(const Sheet &sheet, float left, float right, const ScrollMarks &marks) const;
  ScrollMarks marksOf(const PaneContent &content) const;
  void handleMouse(const Sheet &sheet);

  App &app_;
  Viewport viewport_;
  ColumnSet columns_;
  bool ready_ = false;
  bool overflowed_ = false;
  /// Of the rows, in pixels.
  float height_ = 0;
  Position position_;
  std::uint64_t opening_ = 0;
  Generation generation_{};
  std::uint64_t revealed_ = 0;
  /// Whether to scroll to the pass's first change once that is known.
  bool seekingChange_ = false;
  /// The lines that the current step looks at.
  std::vector<Line> lookedAt_;
  /// What is left of a touchpad's scrolling once whole lines are taken.
  double wheel_ = 0;
  Async<ViewKey, ChangedLines> findChanges_;
  const ChangedLines *changes_ = nullptr;
};

} // namespace mirscope::gui
