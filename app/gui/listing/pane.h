/// The listing of one run or of two: the shared rows with their highlights, under all the columns.
#pragma once

#include "gui/listing/column_set.h"
#include "gui/listing/scroll_bar.h"
#include "gui/listing/viewport.h"
#include "gui/state/view_key.h"

namespace mirscope::gui {

struct PaneContent {
  const Scene &scene;
  /// The side that the current position and the selection are of.
  Side own = Side::After;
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
  void draw(const PaneContent &content);

  /// Whether the viewport shows the scene, and that has lines.
  bool ready() const { return ready_; }
  Viewport &viewport() { return viewport_; }
  const Viewport &viewport() const { return viewport_; }
  Side own() const { return own_; }
  /// Null until they are known.
  const ChangedLines *changes() const { return changes_; }
  /// Puts the cursor there, scrolls to it and selects its instruction.
  void moveTo(Line line, bool extend = false);

private:
  /// Of the run that has that side.
  Position positionOf(Side side) const;
  std::optional<InstrId> instrAt(Side side, Line line) const;
  void noteStep();
  void followSelection(const PaneContent &content);
  void revealChange();
  bool merges(float width) const;
  bool wraps(bool merged) const;
  Sheet layOut(const PaneContent &content, bool hovered, bool merged);
  void drawGround(const Sheet &sheet, float left, float right) const;
  void drawOutlines(const Sheet &sheet, float left, float right, const ScrollMarks &marks) const;
  void addFindings(Side side, std::vector<Line> &lines) const;
  ScrollMarks marksOf(const PaneContent &content) const;
  void handleMouse(const Sheet &sheet);

  App &app_;
  Viewport viewport_;
  ColumnSet columns_;
  Side own_ = Side::After;
  bool ready_ = false;
  /// Whether some text of this function has been too long for one line.
  bool overflowed_ = false;
  /// Of the rows, in pixels.
  float height_ = 0;
  FunctionIndex function_{};
  std::uint64_t opening_ = 0;
  Generation generation_{};
  std::uint64_t revealed_ = 0;
  /// What the columns last took their widths from.
  std::tuple<Drawn, bool, bool> measured_;
  /// Whether to scroll to the pass's first change once that is known.
  bool seekingChange_ = false;
  /// The lines that the current step looks at, and what it says.
  std::vector<Line> lookedAt_;
  std::string stepSentence_;
  std::vector<Reg> stepRegisters_;
  /// What is left of a touchpad's scrolling once whole lines are taken.
  double wheel_ = 0;
  Async<SidesKey, ChangedLines> findChanges_;
  const ChangedLines *changes_ = nullptr;
};

} // namespace mirscope::gui
