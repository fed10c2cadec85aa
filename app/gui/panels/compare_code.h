/// The code of two runs after one pair of passes, aligned, in the place of the listing.
#pragma once

#include "analysis/compare/pass_compare.h"
#include "gui/panels/compare_lines.h"
#include "gui/state/app.h"

namespace mirscope::gui {

class ComparedCode {
public:
  void draw(App &app, const Position &a, const Position &b);

private:
  struct Result {
    PassComparison comparison;
    /// For MIR, the instruction on each line of each side; empty on a label.
    std::array<std::vector<std::optional<InstrId>>, 2> ids;
  };

  static Result compute(const Trace &trace, const Position &a, const Position &b, bool exact);

  Async<std::tuple<Generation, Position, Position, bool>, Result> result_;
  std::shared_ptr<const Result> shown_;
  ComparedLines lines_;
};

} // namespace mirscope::gui
