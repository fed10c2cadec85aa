#include "gui/columns/column.h"
#include "gui/commands/command_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

void addSwitch(App &app, std::string id, std::string title, std::string key, bool &setting) {
  app.commands.add({.id = std::move(id),
                    .title = std::move(title),
                    .menu = Menu::View,
                    .keys = {std::move(key)},
                    .run = [&setting] { setting = !setting; },
                    .checked = [&setting] { return setting; }});
}

void addZoom(App &app, std::string id, std::string title, std::vector<std::string> keys, float by) {
  const auto zoom = [&settings = app.settings, by] {
    settings.zoom =
        by == 0 ? 1 : std::clamp(std::round((settings.zoom + by) * 10) / 10, minZoom, maxZoom);
  };
  app.commands.add({.id = std::move(id),
                    .title = std::move(title),
                    .menu = Menu::View,
                    .keys = std::move(keys),
                    .run = zoom,
                    .needsPass = false});
}

void resetLayout(Settings &settings) {
  const Settings fresh;
  settings.columns = fresh.columns;
  settings.sidebarWidth = fresh.sidebarWidth;
  settings.panelShare = fresh.panelShare;
  settings.chartShare = fresh.chartShare;
  settings.showSidebar = settings.showPanels = true;
}

} // namespace

void addViewCommands(App &app) {
  Settings &settings = app.settings;
  for (const ColumnRow &row : columnTable())
    addSwitch(app, fmt::format("column.{}", columnNames[indexOf(row.column)]),
              fmt::format("{} column", row.title), fmt::format("Alt+{}", indexOf(row.column) + 1),
              settings.column(row.column).visible);
  addSwitch(app, "text.exact", "Exact MIR", "E", settings.exactText);
  addSwitch(app, "text.debug", "Debug instructions", "Shift+E", settings.debugInstrs);
  addSwitch(app, "text.wrap", "Always wrap long lines", "W", settings.wrapLines);
  addSwitch(app, "text.fold-unchanged", "Fold unchanged stretches", "Z", settings.foldUnchanged);
  app.commands.add({"text.sides", "Draw both sides, before or after", Menu::View, {"B"}, [&app] {
                      app.navigation.flipDrawn();
                    }});
  addSwitch(app, "text.all-intervals", "All intervals", "I", settings.allIntervals);
  addSwitch(app, "text.changed-passes", "Changed passes only", "U", settings.changedPassesOnly);
  app.commands.add(
      {"register.pin",
       "Pin the selected register",
       Menu::View,
       {"P"},
       [&app] { app.navigation.togglePin(*app.selection().reg); },
       [&app] { return app.selection().reg.has_value(); },
       [&app] { return app.navigation.pinned().contains(app.selection().reg->whole()); }});
  addSwitch(app, "layout.sidebar", "Pass list", "Ctrl+E", settings.showSidebar);
  addSwitch(app, "layout.panels", "Panels", "Ctrl+J", settings.showPanels);
  app.commands.add(
      {"layout.reset", "Reset the layout", Menu::View, {}, [&settings] { resetLayout(settings); }});
  app.commands.add({.id = "zoom.theme",
                    .title = "Light theme",
                    .menu = Menu::View,
                    .keys = {"Ctrl+T"},
                    .run =
                        [&settings] {
                          settings.theme =
                              settings.theme == Theme::Dark ? Theme::Light : Theme::Dark;
                        },
                    .checked = [&settings] { return settings.theme == Theme::Light; },
                    .needsPass = false});
  addZoom(app, "zoom.in", "Zoom in", {"Ctrl+=", "Ctrl+Shift+=", "Ctrl++"}, 0.1F);
  addZoom(app, "zoom.out", "Zoom out", {"Ctrl+-"}, -0.1F);
  addZoom(app, "zoom.reset", "Actual size", {"Ctrl+0"}, 0);
}

} // namespace mirscope::gui
