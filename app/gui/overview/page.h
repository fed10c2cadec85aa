/// The overview of functions: what is compared, what is new, and the table.
#pragma once

#include "export/review_formats.h"
#include "gui/overview/table.h"
#include "review/wording.h"

namespace mirscope::gui {

class OverviewPage {
public:
  explicit OverviewPage(App &app);

  /// Call before each frame.
  void update();
  void draw();

private:
  void toggle();
  void drawNews();
  void askToExport(const exports::ReviewFormat &format);

  App &app_;
  FunctionOpener opener_{app_};
  FunctionTable table_{app_, opener_};
  /// The one that was last drawn, and what is said of it.
  std::shared_ptr<const Review> review_;
  std::string summary_;
  std::vector<Headline> headlines_;
  std::vector<std::pair<const ReviewedCompile *, std::string>> uncompared_;
};

} // namespace mirscope::gui
