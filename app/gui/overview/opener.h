/// Opens a function of the overview at the pass that matters. For a folder, that first records the
/// function on each side.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

class FunctionOpener {
public:
  explicit FunctionOpener(App &app) : app_(app) {}

  /// Of two sides, goes to a finding, else to the pass behind the gravest cost that differs, else
  /// to where they part. Of one, to a finding, else to the biggest jump in the chart. With `cost`,
  /// it goes to the pass behind that.
  void open(const ReviewEntry &entry, std::optional<Cost> cost = {});
  /// Call before each frame.
  void update();

private:
  struct Target {
    std::string function;
    std::optional<PassName> pass;
    bool isInB = true;
    bool isFinding = false;
    /// Side B, while it is yet to be recorded.
    std::optional<Request> second;
  };

  static Target targetOf(const ReviewedFunction &function, std::optional<Cost> cost);
  /// Returns false while it waits for the chart.
  bool arrive(const Target &target);

  App &app_;
  std::optional<Target> target_;
};

} // namespace mirscope::gui
