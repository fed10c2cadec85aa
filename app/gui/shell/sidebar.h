/// The left of the window: the run and function, their passes, and the steps of the current pass.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

class Sidebar {
public:
  explicit Sidebar(App &app) : app_(app) {}

  /// Fills the current window.
  void draw();

private:
  /// What each pass changed: `+2 -1`.
  using Summaries = std::map<PassRef, std::string>;

  void drawRuns();
  void drawFunction();
  void drawPasses(const std::vector<PassIndex> &passes, bool moved);
  void drawPass(PassIndex index, const Summaries *summaries);
  void drawPassMenu();
  void drawSteps(bool moved);
  const Summaries *summaries();

  App &app_;
  Async<std::pair<PassRef, std::size_t>, Summaries> summaries_;
  /// Where the lists were last scrolled to.
  std::optional<std::tuple<Position, std::size_t, std::size_t>> followed_;
  /// Kept while the next step's view is on its way.
  PassViewRef stepsOf_;
  PassIndex menuPass_{};
  /// Lists learn their new length a frame late, so they are scrolled twice.
  unsigned following_ = 0;
};

} // namespace mirscope::gui
