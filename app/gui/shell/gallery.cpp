#include "gui/shell/gallery.h"

#include "fix_catalog/catalog.h"
#include "gui/commands/command_table.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

float cardHeight() { return px(176); }

void drawFrame(ImVec2 corner, ImVec2 size, bool lit) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, plus(corner, size), lit ? palette().hovered : palette().surface,
                     px(8));
  list.AddRect(corner, plus(corner, size), lit ? palette().accent : palette().border, px(8));
}

void drawFixCard(App &app, const FixInfo &fix, ImVec2 corner, float width) {
  ImGui::SetCursorScreenPos(corner);
  if (ImGui::InvisibleButton(std::string(fix.name).c_str(), {width, cardHeight()}))
    openFix(app, fix.name);
  tooltip(fix.symptom);
  if (ImGui::IsItemHovered())
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  drawFrame(corner, {width, cardHeight()}, ImGui::IsItemHovered());
  const ImVec2 at = plus(corner, {px(16), px(14)});
  const float room = width - px(32);
  {
    const UseFont font(Font::Code);
    drawText(at, palette().accent, fix.name);
  }
  drawWrapped(plus(at, {0, px(26)}), room, 2, palette().text, fix.title);
  const UseFont font(Font::Small);
  drawText(plus(at, {room - textWidth(fix.change), px(1)}), palette().faint, fix.change);
  drawWrapped(plus(at, {0, px(66)}), room, 4, palette().dim, fix.background);
  const ImVec2 foot = plus(at, {0, px(135)});
  const float after = drawText(foot, palette().warning, "Off: ");
  drawText({after, foot.y}, palette().text, elide(fix.offShows, foot.x + room - after));
}

void drawOwnCard(App &app, ImVec2 corner, float width) {
  drawFrame(corner, {width, cardHeight()}, false);
  const ImVec2 at = plus(corner, {px(16), px(14)});
  drawText(at, palette().text, "Your own input");
  {
    const UseFont font(Font::Small);
    drawWrapped(plus(at, {0, px(28)}), width - px(32), 5, palette().dim,
                "MIR, LLVM IR, bitcode, a log from -print-after-all or -print-changed, or a saved "
                "trace. A lit test runs with the flags of its RUN line. You can also drop a file "
                "on this window.");
  }
  ImGui::SetCursorScreenPos(plus(at, {0, px(124)}));
  if (button("Open…  Ctrl+O"))
    app.commands.request("open.file");
  ImGui::SameLine();
  if (button("Paste  Ctrl+V"))
    app.commands.request("open.paste");
}

void drawRecentFiles(App &app, ImVec2 at, float width) {
  ImGui::SetCursorScreenPos(at);
  ImGui::BeginGroup();
  heading(app.settings.recent.empty() ? "" : "Recent files");
  for (const std::filesystem::path file : app.settings.recent) {
    if (link(elide(file.filename().string(), width / 2)))
      openFile(app, file);
    ImGui::SameLine();
    label(elide(file.parent_path().string(), (width / 2) - px(8)), palette().faint);
  }
  ImGui::EndGroup();
  ImGui::Dummy({1, px(16)});
}

} // namespace

void drawGallery(App &app) {
  const float gap = px(16);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = std::min(room.x - (2 * px(24)), px(1160));
  const std::size_t across = std::clamp(static_cast<int>(width / px(320)), 1, 3);
  const float pitch = std::floor((width + gap) / static_cast<float>(across));
  const ImVec2 origin =
      plus(ImGui::GetCursorScreenPos(),
           {std::floor((room.x - width) / 2), std::floor(ImGui::GetWindowHeight() / 14)});
  {
    const UseFont font(Font::Title);
    drawText(origin, palette().text, "mirscope");
  }
  drawWrapped(
      plus(origin, {0, px(34)}), width, 2, palette().dim,
      "See what LLVM's machine passes do to AMDGPU code. Open your own input, or step through "
      "a fix from LLVM's history, off beside on.");
  const auto cornerOf = [&](std::size_t card) {
    const std::size_t row = card / across;
    return plus(origin, {static_cast<float>(card % across) * pitch,
                         px(78) + (static_cast<float>(row) * (cardHeight() + gap))});
  };
  const std::span<const FixInfo> fixes = fixCatalog();
  for (std::size_t i = 0; i < fixes.size(); ++i)
    drawFixCard(app, fixes[i], cornerOf(i), pitch - gap);
  drawOwnCard(app, cornerOf(fixes.size()), pitch - gap);
  drawRecentFiles(app, {origin.x, cornerOf(fixes.size()).y + cardHeight() + px(24)}, width);
}

} // namespace mirscope::gui
