/// Draws the window to a PNG file, with no display and none of the user's settings.
///
///   saveScreenshot(trace, {.position = position}, "k.png");
#pragma once

#include "gui/state/settings.h"
#include "review/plan.h"

namespace mirscope::gui {

/// Applied in this order. What is empty stays as the window opens.
struct Shot {
  Settings settings;
  /// What the trace was made from, for actions that rerun it.
  Request request;
  /// Opens its overview, in place of a trace.
  std::optional<ReviewPlan> plan;
  std::optional<Position> position;
  std::optional<StepCount> step;
  /// A piece of an instruction's text.
  std::optional<std::string> select;
  /// As MIR writes it.
  std::optional<std::string> reg;
  std::optional<std::string> panel;
  /// `press F4`, `click TEXT`, `hover TEXT` or `type TEXT`.
  std::vector<std::string> actions;
};

/// A trace with no runs gives the gallery. Throws `UserError` for what is not there to be shown.
void saveScreenshot(Trace trace, const Shot &shot, const std::filesystem::path &path);

} // namespace mirscope::gui
