/// The text of two runs after one pair of passes, as a diff in the place of the listing. IR and
/// assembly have no other form.
#pragma once

#include "analysis/compare/pass_compare.h"
#include "gui/panels/compare_lines.h"
#include "gui/state/app.h"

namespace mirscope::gui {

class ComparedCode {
public:
  void draw(App &app, const Position &a, const Position &b);

private:
  Async<std::tuple<Generation, Position, Position>, PassComparison> result_;
  std::shared_ptr<const PassComparison> shown_;
  ComparedLines lines_;
};

} // namespace mirscope::gui
