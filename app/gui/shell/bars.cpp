#include "gui/shell/bars.h"

#include "gui/commands/menus.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

struct ToolButton {
  std::string_view command;
  std::string_view text;
  bool showsKey = false;
};

std::vector<ToolButton> toolButtons(const App &app) {
  std::vector<ToolButton> buttons{{"pass.previous", "← Pass"},
                                  {"pass.next", "Pass →"},
                                  {"step.previous", "← Step"},
                                  {"step.next", "Step →"}};
  if (app.run().header.fix && app.trace().runs.size() > 1)
    buttons.push_back({"pair.difference", "First difference", true});
  else
    buttons.push_back({"finding.next", "First finding", true});
  return buttons;
}

/// Lays the buttons out leftwards from `right`, as far as they fit. Returns where they begin.
float drawToolButtons(App &app, float left, float right, float top) {
  std::vector<ToolButton> buttons = toolButtons(app);
  std::ranges::reverse(buttons);
  for (const ToolButton &tool : buttons) {
    const Command &command = *app.commands.find(tool.command);
    const std::string text =
        fmt::format("{}{}", tool.text, tool.showsKey ? "  " + command.keys.front() : "");
    const float width = std::ceil(textWidth(text)) + (2 * ImGui::GetStyle().FramePadding.x);
    if (right - width < left)
      break;
    right -= width + px(6);
    ImGui::SetCursorScreenPos({right, top});
    if (button(text, app.commands.enabled(command)))
      app.commands.request(tool.command);
    tooltip(fmt::format("{} ({})", command.title, command.keys.front()));
  }
  return right;
}

float drawPaletteButton(App &app, float right, float top) {
  const std::string_view text = ImGui::GetWindowWidth() > px(app.hasPass() ? 1500 : 800)
                                    ? "Search or command   Ctrl+P"
                                    : "Ctrl+P";
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 size(std::ceil(textWidth(text)) + (2 * padding.x), ImGui::GetFrameHeight());
  const ImVec2 corner(right - size.x, top);
  ImGui::SetCursorScreenPos(corner);
  if (ImGui::InvisibleButton("palette", size))
    app.commands.request("palette.open");
  ImGui::GetWindowDrawList()->AddRectFilled(corner, plus(corner, size), palette().canvas, px(4));
  drawText(plus(corner, padding), ImGui::IsItemHovered() ? palette().text : palette().dim, text);
  return corner.x - px(10);
}

/// The name gives way before the processor and the compiler do.
void drawSubject(const App &app, ImVec2 at, float right) {
  const Subtarget &subtarget = app.function().info.subtarget;
  std::string facts = "  ·  " + (subtarget.cpu.empty() ? "CPU unknown" : subtarget.cpu);
  if (subtarget.waveSize)
    facts += fmt::format("  ·  wave{}", *subtarget.waveSize);
  const float room = right - at.x;
  at.x = drawText(at, palette().text,
                  elide(app.run().header.input.name, std::max(room - textWidth(facts), room / 3)));
  drawText(at, palette().dim, elide(facts, right - at.x));
}

void drawActivity(App &app, const Jobs::Activity &activity, float right) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetTextLineHeight();
  if (const auto fraction = activity.progress.fraction) {
    const ImVec2 from = plus(at, {0, std::floor(height / 2) - px(2)});
    ImDrawList &list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(from, plus(from, {px(90), px(5)}), palette().control, px(2));
    list.AddRectFilled(from, plus(from, {px(90) * std::clamp(*fraction, 0.0F, 1.0F), px(5)}),
                       palette().accent, px(2));
    ImGui::Dummy({px(90), height});
    ImGui::SameLine();
  }
  if (link("Cancel"))
    app.commands.request("job.cancel");
  ImGui::SameLine();
  const std::string &detail = activity.progress.activity;
  label(elide(activity.title + (detail.empty() ? "…" : ": " + detail),
              right - ImGui::GetCursorScreenPos().x));
}

struct Source {
  std::string_view what;
  Provenance provenance;
};

std::vector<Source> sourcesOf(const App &app) {
  const PassRun &pass = app.pass();
  if (!pass.mir)
    return {};
  std::vector<Source> sources;
  if (pass.kind != PassKind::Input)
    sources.push_back({"Instruction identity", pass.identity});
  if (pass.liveness && !pass.liveness->intervals.empty() && !app.position().step) {
    sources.push_back({"Virtual intervals", Provenance::Captured});
    sources.push_back({"Other views", Provenance::Recomputed});
  } else {
    sources.push_back({"Views", Provenance::Recomputed});
  }
  return sources;
}

/// Returns where it begins.
float drawProvenance(const App &app, float top, float right) {
  std::vector<Source> sources = sourcesOf(app);
  std::ranges::reverse(sources);
  const std::string compiler = elide(app.run().header.compiler.describe(), right / 3);
  float left = right - textWidth(compiler);
  drawText({left, top}, palette().text, compiler);
  for (const Source &source : sources) {
    const float width =
        textWidth(source.what) + textWidth(provenanceName(source.provenance)) + px(32);
    if (left - width < px(240))
      break;
    left = std::floor(left - width);
    ImGui::SetCursorScreenPos({left, top});
    label(source.what, palette().dim);
    ImGui::SameLine(0, px(5));
    provenanceBadge(source.provenance);
  }
  return left;
}

} // namespace

float drawTopBar(App &app) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(10), px(11)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  const float height = ImGui::GetFrameHeight();
  const bool shown = ImGui::BeginMainMenuBar();
  ImGui::PopStyleVar(2);
  if (!shown)
    return height;
  drawMenus(app);
  const float left = ImGui::GetCursorScreenPos().x + px(20);
  const float top = std::floor((height - ImGui::GetFrameHeight()) / 2);
  float right = ImGui::GetWindowWidth() - px(10);
  if (right - left > px(80))
    right = drawPaletteButton(app, right, top);
  if (app.hasPass()) {
    right = drawToolButtons(app, left, right, top);
    drawSubject(app, {left, top + ImGui::GetStyle().FramePadding.y}, right - px(12));
  }
  ImGui::EndMainMenuBar();
  return height;
}

void drawStatusBar(App &app) {
  const UseFont font(Font::Small);
  const ImVec2 corner = ImGui::GetWindowPos();
  const float top =
      corner.y + std::floor((ImGui::GetWindowHeight() - ImGui::GetTextLineHeight()) / 2);
  float right = corner.x + ImGui::GetWindowWidth() - px(12);
  if (app.hasPass())
    right = drawProvenance(app, top, right) - px(16);
  ImGui::SetCursorScreenPos({corner.x + px(12), top});
  const std::vector<Jobs::Activity> activities = app.jobs.activities();
  const float room = right - corner.x - px(12);
  if (!activities.empty() && app.messages.status().empty())
    drawActivity(app, activities.front(), right);
  else if (!app.messages.status().empty())
    label(elide(app.messages.status(), room));
  else
    label(elide(app.hasPass() ? *app.pass().title : "F1 lists the keys", room), palette().dim);
}

} // namespace mirscope::gui
