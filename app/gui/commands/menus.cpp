#include "gui/commands/menus.h"

#include "gui/commands/command_table.h"
#include "gui/widgets/widgets.h"

#include <algorithm>

namespace mirscope::gui {
namespace {

std::string_view groupOf(const Command &command) {
  return std::string_view(command.id).substr(0, command.id.find('.'));
}

void drawItem(App &app, const Command &command) {
  const bool enabled = app.commands.enabled(command);
  if (ImGui::MenuItem(command.title.c_str(),
                      command.keys.empty() ? nullptr : command.keys[0].c_str(),
                      enabled && command.checked && command.checked(), enabled))
    app.commands.request(command.id);
}

void drawRecent(App &app) {
  if (!ImGui::BeginMenu("Open recent", !app.settings.recent.empty()))
    return;
  for (const std::string &file : app.settings.recent) {
    if (listRow(false)) {
      openFile(app, file);
      ImGui::CloseCurrentPopup();
    }
    label(file);
  }
  ImGui::EndMenu();
}

void drawItems(App &app, Menu menu) {
  std::vector<std::string_view> groups;
  for (const Command &command : app.commands.all())
    if (command.menu == menu && std::ranges::count(groups, groupOf(command)) == 0)
      groups.push_back(groupOf(command));
  for (const std::string_view group : groups) {
    if (group != groups.front())
      ImGui::Separator();
    if (group == "quit" && ImGui::BeginMenu("Export", app.hasPass())) {
      drawItems(app, Menu::Export);
      ImGui::EndMenu();
    }
    const bool nested = group == "column";
    if (nested && !ImGui::BeginMenu("Columns", app.hasPass()))
      continue;
    for (const Command &command : app.commands.all())
      if (command.menu == menu && groupOf(command) == group)
        drawItem(app, command);
    if (nested)
      ImGui::EndMenu();
    if (group == "open")
      drawRecent(app);
  }
}

} // namespace

void drawMenus(App &app) {
  for (const auto &[menu, name] : menuBarMenus)
    if (std::ranges::count(app.commands.all(), menu, &Command::menu) != 0 &&
        ImGui::BeginMenu(name)) {
      ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(7)});
      drawItems(app, menu);
      ImGui::PopStyleVar();
      ImGui::EndMenu();
    }
}

void contextMenu(App &app, const char *id, std::initializer_list<std::string_view> prefixes) {
  if (!ImGui::BeginPopup(id))
    return;
  for (const std::string_view prefix : prefixes)
    for (const Command &command : app.commands.all())
      if (command.id.starts_with(prefix))
        drawItem(app, command);
  ImGui::EndPopup();
}

} // namespace mirscope::gui
