#include "gui/listing/caption.h"

#include "fix_catalog/catalog.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

/// Null for a plain run, and for a fix that this release does not have.
const FixModeInfo *modeOf(const Run &run) {
  if (!run.header.fix)
    return nullptr;
  const auto fix = std::ranges::find(fixCatalog(), run.header.fix->name, &FixInfo::name);
  return fix == fixCatalog().end() ? nullptr : fix->find(run.header.fix->mode);
}

std::string sentenceOf(const Run &run, const PassView *view) {
  if (view == nullptr)
    return {};
  if (view->step() && *view->step() == StepCount{})
    return "Before the first step.";
  if (view->step() && indexOf(*view->step()) <= view->steps().size()) {
    const Step step = view->steps().step(*view->step());
    const std::string_view maker = responsibleFunction(step.stack);
    const bool plain = maker.empty() || view->pass().kind == PassKind::Fix;
    return plain ? step.sentence : fmt::format("{}  ·  {}", step.sentence, maker);
  }
  if (const FixModeInfo *mode = modeOf(run))
    return std::string(mode->rule);
  return fmt::format("{}", fmt::join(run.header.flags, " "));
}

void drawIdentity(App &app, const Position &position) {
  const Run &run = app.trace().run(position.run);
  const FixModeInfo *mode = modeOf(run);
  const std::array colours{palette().warning, palette().good, palette().moved};
  if (mode == nullptr && !app.navigation.beside())
    return;
  badge((mode != nullptr ? "fix " : "") + runName(app.trace(), position.run),
        mode != nullptr ? colours.at(indexOf(mode->mode)) : palette().accent);
  ImGui::SameLine();
  label(mode != nullptr ? std::string(mode->release) : run.header.compiler.describe(),
        palette().dim);
  ImGui::SameLine();
}

void drawProgress(const App &app, const Position &position, const PassView *view) {
  std::string text = app.trace().run(position.run).function(position.function).label(position.pass);
  if (view != nullptr && position.step)
    text += fmt::format(", step {} of {}", indexOf(*position.step), view->steps().size());
  label(text);
  const auto &findings = app.findings.of(position.run).list;
  if (findings.empty() || !app.navigation.beside())
    return;
  const Severity worst = findings.front()->severity;
  ImGui::SameLine();
  badge(severityName(worst), worst == Severity::Wrong ? palette().error : palette().warning);
  tooltip(findings.front()->message);
}

} // namespace

void drawCaption(App &app, const Position &position, const PassView *view) {
  const Run &run = app.trace().run(position.run);
  const bool paired = app.navigation.beside().has_value();
  if (!paired && !position.step && !run.header.fix)
    return;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const unsigned lines = run.header.fix && width < px(1000) ? 2 : 1;
  const ImVec2 end = plus(corner, {width, px(36) + (static_cast<float>(lines) * px(17))});
  ImDrawList &list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, palette().surface);
  const bool own = position.run == app.position().run;
  if (paired && own)
    list.AddRectFilled(corner, plus(corner, {width, px(2)}), palette().accent);

  ImGui::SetCursorScreenPos(plus(corner, {px(10), px(9)}));
  drawIdentity(app, position);
  drawProgress(app, position, view);
  const std::string sentence = sentenceOf(run, view);
  const ImVec2 at = plus(corner, {px(10), px(31)});
  drawWrapped(at, width - px(20), lines, position.step ? palette().text : palette().dim, sentence);

  const bool hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, end);
  if (hovered && ImGui::GetIO().MousePos.y >= at.y && !sentence.empty() && tooltipDue())
    showTooltip([&] { paragraph(sentence); });
  if (hovered && !own && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    app.navigation.go(position);
  ImGui::SetCursorScreenPos({corner.x, end.y});
}

} // namespace mirscope::gui
