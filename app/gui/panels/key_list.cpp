// Every command that has a key, by menu, and what the mouse does.
#include "gui/commands/menus.h"
#include "gui/panels/panel.h"
#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

/// A heading has no key.
struct KeyLine {
  std::string key;
  std::string text;
};

std::vector<KeyLine> keyLines(const Commands &commands) {
  std::vector<KeyLine> lines;
  const auto section = [&](const char *name, std::initializer_list<Menu> menus) {
    lines.push_back({"", name});
    for (const Command &command : commands.all())
      if (std::ranges::count(menus, command.menu) != 0 && !command.keys.empty() &&
          !command.id.starts_with("extend."))
        lines.push_back({command.keys.front(), command.title});
    if (lines.back().key.empty())
      lines.pop_back();
  };
  for (const auto &[menu, name] : menuBarMenus)
    section(name, {menu, menu == Menu::File ? Menu::Export : menu});
  section("Listing and panels", {Menu::None});
  lines.insert(lines.end(), {{"Shift+Down", "Select several lines"},
                             {"", "Mouse"},
                             {"Click", "Select an instruction or a register"},
                             {"Shift+Click", "Select several lines"},
                             {"Right click", "On a row, a header or a pass: a menu"},
                             {"Shift+Wheel", "Scroll a column sideways"},
                             {"Ctrl+Wheel", "Zoom"}});
  return lines;
}

class KeyList : public Panel {
public:
  explicit KeyList(App &app) : app_(app) {
    app.commands.add({.id = "help.keys",
                      .title = "Keys",
                      .menu = Menu::Help,
                      .keys = {"F1"},
                      .run = [this] { open_ = true; },
                      .needsPass = false});
  }

  void drawOverlay() override {
    dialog("Keys", open_, px(1120), [this] { drawContent(); });
  }

private:
  void drawContent() {
    const std::vector<KeyLine> lines = keyLines(app_.commands);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const std::size_t columns = std::clamp(static_cast<int>(width / px(330)), 1, 3);
    const std::size_t rows = (lines.size() + columns - 1) / columns;
    const float pitch = std::floor(width / static_cast<float>(columns));
    {
      const UseFont font(Font::Small);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::size_t column = i / rows;
        const ImVec2 at = plus(
            corner, {static_cast<float>(column) * pitch, static_cast<float>(i % rows) * px(18)});
        const bool isHeading = lines[i].key.empty();
        drawText(at, palette().dim, lines[i].key);
        drawText(plus(at, {isHeading ? 0 : px(96), 0}),
                 isHeading ? palette().accent : palette().text,
                 elide(lines[i].text, pitch - px(104)));
      }
    }
    ImGui::Dummy({width, static_cast<float>(rows) * px(18)});
    if (button("Close") || keyPressed("F1"))
      open_ = false;
  }

  App &app_;
  bool open_ = false;
};

} // namespace

std::unique_ptr<Panel> makeKeyList(App &app) { return std::make_unique<KeyList>(app); }

} // namespace mirscope::gui
