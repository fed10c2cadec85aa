/// What the checker has said so far of each run. It starts by itself, in the background, on each
/// run that has finished recording.
#pragma once

#include "check/finding.h"
#include "gui/state/document.h"

namespace mirscope::gui {

class Findings {
public:
  struct OfRun {
    /// Grows between frames while the check goes on.
    CheckReport report;
    /// `report.findings()`.
    std::vector<const Finding *> list;
    /// How many passes need checking; `report.passes.size()` of them are done.
    std::size_t total = 0;
    /// False while the check runs or waits, and after it was cancelled.
    bool complete = false;
  };

  /// Empty for a run that the check has not reached.
  const OfRun &of(RunIndex run) const;
  bool checking() const { return job_.running(); }
  /// Whether checks start by themselves.
  void setAutomatic(bool automatic) { automatic_ = automatic; }
  /// Checks again, as after a cancel.
  void restart();

  /// The one that the user last went to, by F5 or a click. Null for none.
  const Finding *current() const;
  void setCurrent(const Finding &finding);

  /// Call before each frame.
  void update(Jobs &jobs, const Document &document);

private:
  void start(Jobs &jobs, const Document &document, RunIndex run);

  bool automatic_ = true;
  Generation generation_{};
  std::map<RunIndex, OfRun> runs_;
  /// Its pass, and its place among that pass's findings.
  std::optional<std::pair<Position, std::size_t>> current_;
  Job job_;
};

struct App;

/// Goes to the finding's pass, selects its instruction, makes it current and shows its panel.
void goToFinding(App &app, const Finding &finding);

} // namespace mirscope::gui
