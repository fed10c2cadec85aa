/// Where everything stands in the window.
///
///   menus                                   buttons
///   sidebar | banners
///           | listing, or a panel in its place
///           | tabs                   | corner panel
///   status
#pragma once

#include "gui/listing/listing_area.h"
#include "gui/overview/page.h"
#include "gui/panels/panel.h"
#include "gui/shell/sidebar.h"

namespace mirscope::gui {

class Workbench {
public:
  struct Placed {
    PanelRow row;
    std::unique_ptr<Panel> panel;
  };

  explicit Workbench(App &app);

  /// Call before each frame.
  void update();
  void draw();

  ListingArea &listing() { return listing_; }
  const std::vector<Placed> &panels() const { return panels_; }
  /// Throws a `UserError` that lists the tabs there are.
  void showPanel(std::string_view id);

private:
  void drawTrace(ImVec2 corner, ImVec2 size);
  float heightOfPanels(float total);
  void drawMainArea();
  void drawPanels(ImVec2 corner, ImVec2 size);
  void drawTabs();

  App &app_;
  float panelWants_ = FLT_MAX;
  float panelHeight_ = FLT_MAX;
  bool inUse_ = false;
  ListingArea listing_;
  Sidebar sidebar_;
  OverviewPage overview_;
  std::vector<Placed> panels_;
};

} // namespace mirscope::gui
