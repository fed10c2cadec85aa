#include "gui/listing/caption.h"

#include "fix_catalog/catalog.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

/// Null for a plain run, and for a fix that this release does not have.
const FixModeInfo *modeOf(const Run &run) {
  const FixInfo *fix = fixOf(run.header);
  return fix != nullptr ? fix->find(run.header.fix->mode) : nullptr;
}

/// Where a fix opens, each mode says the decision in which it parts from the other.
std::string partingOf(const App &app, const Position &position) {
  const FixStory::Told *told = app.fixStory.told();
  if (told == nullptr || !told->partings.contains(position.run) ||
      counterpart(app.trace(), told->position, position.run) != position)
    return {};
  const Position &at = told->partings.at(position.run);
  return app.trace()
      .run(at.run)
      .function(at.function)
      .pass(at.pass)
      .details->decisions.at(indexOf(*at.step) - 1)
      .sentence;
}

std::string sentenceOf(const App &app, const Position &position, const PassView *view) {
  const Run &run = app.trace().run(position.run);
  if (view == nullptr)
    return {};
  if (view->step() && *view->step() == StepCount{})
    return "Before the first step.";
  if (view->step() && indexOf(*view->step()) <= view->steps().size()) {
    const Step step = view->steps().step(*view->step());
    const std::string_view maker = responsibleFunction(step.stack);
    const Scene &scene = position.run == app.position().run ? app.scene : app.besideScene;
    if (const Region *region = scene.regionAt(*view->step()))
      return fmt::format("{}  ·  {}", step.sentence, region->describePressure());
    const bool plain = maker.empty() || view->pass().decisionCount() > 0;
    return plain ? step.sentence : fmt::format("{}  ·  {}", step.sentence, maker);
  }
  if (std::string parting = partingOf(app, position); !parting.empty())
    return parting;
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
  if (view != nullptr && position.step && view->pass().details->allocation &&
      !app.navigation.beside()) {
    ImGui::SameLine();
    label("Amber on the map is in the way of its register, or of the selected one.", palette().dim);
  }
  const auto &findings = app.findings.of(position.run).list;
  if (findings.empty() || !app.navigation.beside())
    return;
  const Severity worst = findings.front()->severity;
  ImGui::SameLine();
  badge(severityName(worst), worst == Severity::Wrong ? palette().error : palette().warning);
  tooltip(findings.front()->message);
}

void drawCaption(App &app, const Position &position, const std::string &sentence,
                 const PassView *view, ImVec2 corner, ImVec2 end, unsigned lines) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, palette().surface);
  const bool own = position.run == app.position().run;
  if (app.navigation.beside() && own)
    list.AddRectFilled(corner, {end.x, corner.y + px(2)}, palette().accent);
  ImGui::SetCursorScreenPos(plus(corner, {px(10), px(7)}));
  drawIdentity(app, position);
  drawProgress(app, position, view);
  const ImVec2 at = plus(corner, {px(10), px(28)});
  drawWrapped(at, end.x - corner.x - px(20), lines,
              position.step || !partingOf(app, position).empty() ? palette().text : palette().dim,
              sentence);
  const bool hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, end);
  if (hovered && ImGui::GetIO().MousePos.y >= at.y && !sentence.empty() && tooltipDue())
    showTooltip([&] { paragraph(sentence); });
  if (hovered && !own && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    app.navigation.go(position);
}

} // namespace

void drawCaptions(App &app) {
  if (!app.navigation.beside() && !app.position().step && !app.run().header.fix)
    return;
  if (app.navigation.beside() && !app.showsPair())
    paragraph(" The other run has no function of this name.", palette().dim);
  std::vector<std::pair<Position, const PassView *>> runs{
      {app.position(), app.scene.listed().get()}};
  if (app.showsPair())
    runs.emplace(app.ownSide() == Side::Before ? runs.end() : runs.begin(),
                 *counterpart(app.trace(), app.position(), *app.navigation.beside()),
                 app.besideScene.listed().get());
  ImVec2 corner = ImGui::GetCursorScreenPos();
  const float left = corner.x;
  const float width =
      std::floor(ImGui::GetContentRegionAvail().x / static_cast<float>(runs.size()));
  const unsigned lines =
      (app.run().header.fix || app.pass().details->allocation) && width < px(1000) ? 2 : 1;
  const float bottom = corner.y + px(32) + (static_cast<float>(lines) * px(17));
  for (const auto &[position, view] : runs) {
    drawCaption(app, position, sentenceOf(app, position, view), view, corner,
                {corner.x + width - (runs.size() > 1 ? px(2) : 0), bottom}, lines);
    corner.x += width;
  }
  ImGui::SetCursorScreenPos({left, bottom});
}

} // namespace mirscope::gui
