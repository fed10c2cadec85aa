/// The table of functions, which takes the place of all else while it is shown. It is of the open
/// trace, unless the window was opened on a folder or on two sides.
#pragma once

#include "gui/state/async.h"
#include "gui/state/document.h"
#include "review/plan.h"

namespace mirscope::gui {

class Overview {
public:
  /// Makes the review in the background.
  void open(Jobs &jobs, const Document &document, ReviewPlan plan);
  /// Drops the plan once something else is opened than one of its functions.
  void follow(const Document &document, bool opensOwnFunction);
  const std::optional<ReviewPlan> &plan() const { return plan_; }

  /// That of the plan, or else of `run` and its partner. Null until it is there. Ask in every
  /// frame.
  std::shared_ptr<const Review> get(Jobs &jobs, const Document &document, RunIndex run);
  const std::string &error() const { return ofTrace_.error(); }

  /// Until the user goes anywhere else.
  void showAt(const Position &position) { shownAt_ = position; }
  void hide() { shownAt_.reset(); }
  bool isShownAt(const Position &position) const { return shownAt_ == position; }

private:
  std::optional<ReviewPlan> plan_;
  std::shared_ptr<const Review> planned_;
  std::uint64_t opening_ = 0;
  Job job_;
  Async<std::pair<Revision, RunIndex>, Review> ofTrace_;
  std::optional<Position> shownAt_;
};

/// The runs that an overview takes as A and B; twice the same where there is one.
std::pair<RunIndex, RunIndex> sidesOf(const Trace &trace, RunIndex run);

} // namespace mirscope::gui
