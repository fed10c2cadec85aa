/// Menus, drawn from the command table.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

struct MenuName {
  Menu menu;
  const char *name;
};
inline constexpr std::array<MenuName, 7> menuBarMenus{{{Menu::File, "File"},
                                                       {Menu::View, "View"},
                                                       {Menu::Go, "Go"},
                                                       {Menu::Step, "Step"},
                                                       {Menu::Run, "Run"},
                                                       {Menu::Walkthrough, "Walkthrough"},
                                                       {Menu::Help, "Help"}}};

/// Inside a menu bar.
void drawMenus(App &app);

/// The popup `id`, once opened, with the commands whose ids begin with one of `prefixes`.
void contextMenu(App &app, const char *id, std::initializer_list<std::string_view> prefixes);

} // namespace mirscope::gui
