/// A part of the window. A new one is a file and a row in `panel_table.cpp`.
///
/// A panel is made once, with the `App`, which outlives it. It adds its commands as it is made. It
/// keeps no reference into the trace from one frame to the next, but through a `shared_ptr`.
#pragma once

#include "gui/state/app.h"

#include <span>

namespace mirscope::gui {

class Panel {
public:
  virtual ~Panel() = default;

  /// On its tab: `Findings (1)`. With none, it has no tab just now.
  virtual std::string title() const { return {}; }
  /// Fills the current ImGui child window, which scrolls. Called only while `App::hasPass`.
  virtual void draw() {}
  /// Called before every frame, even while the panel is hidden or nothing is open.
  virtual void update() {}
  /// Called in every frame after all else, for dialogs and floating windows.
  virtual void drawOverlay() {}
  /// Called in every frame while `App::hasPass`, for a strip above the listing. Draw into the
  /// current window; what it takes is taken from the listing.
  virtual void drawBanner() {}
  /// Whether `drawMain` should take the place of the listing now. The first in the table wins.
  virtual bool wantsMainArea() const { return false; }
  virtual void drawMain() {}
  /// Asked before the document is dropped or the window closes. To ask the user first, return
  /// false, and call `proceed` later if they agree; this panel is then not asked again.
  virtual bool allowClose(const std::function<void()> & /*proceed*/) { return true; }
};

enum class PanelPlace : std::uint8_t {
  /// A tab below the listing.
  Tab,
  /// To the right of the tabs.
  Corner,
  /// `draw` is never called.
  None
};

struct PanelRow {
  std::string_view id;
  PanelPlace place;
  std::unique_ptr<Panel> (*make)(App &app);
};

std::span<const PanelRow> panelTable();

std::unique_ptr<Panel> makeFlagsDialog(App &app);
std::unique_ptr<Panel> makePalette(App &app);
std::unique_ptr<Panel> makeKeyList(App &app);
std::unique_ptr<Panel> makeInstructionPanel(App &app);
std::unique_ptr<Panel> makeRunPanel(App &app);
std::unique_ptr<Panel> makeFindingsPanel(App &app);
std::unique_ptr<Panel> makeSourcePanel(App &app);
std::unique_ptr<Panel> makeInputPanel(App &app);
std::unique_ptr<Panel> makeLanesPanel(App &app);
std::unique_ptr<Panel> makeHistoryPanel(App &app);
std::unique_ptr<Panel> makeChartPanel(App &app);
std::unique_ptr<Panel> makePeakPanel(App &app);
std::unique_ptr<Panel> makeChainsPanel(App &app);
std::unique_ptr<Panel> makeGraphPanel(App &app);
std::unique_ptr<Panel> makeComparePanel(App &app);
std::unique_ptr<Panel> makeIrPanel(App &app);
std::unique_ptr<Panel> makeAssemblyPanel(App &app);
std::unique_ptr<Panel> makeWalkthroughPanel(App &app);
std::unique_ptr<Panel> makeExportPanel(App &app);

} // namespace mirscope::gui
