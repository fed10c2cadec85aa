#include "gui/shell/sidebar.h"

#include "analysis/decisions/allocation.h"
#include "gui/commands/command_table.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/demangle.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

float passHeight() { return px(24); }
float stepHeight() { return px(40); }
float margin() { return px(12); }

/// `+2 −1 ~4 ↕7`: inserted, removed, changed and moved. Only where there is none of those, `≈8`:
/// renamed.
std::string briefCounts(const DiffCounts &counts) {
  std::string text;
  for (const auto &[sign, count] : {std::pair("+", counts.inserted), std::pair("−", counts.removed),
                                    std::pair("~", counts.changed), std::pair("↕", counts.moved)})
    if (count != 0)
      text += fmt::format("{}{}{}", text.empty() ? "" : " ", sign, count);
  if (text.empty())
    return counts.renamed > 0 ? fmt::format("≈{}", counts.renamed) : "~";
  return text;
}

/// Drops whole counts from the end until the rest fits, but keeps the first.
std::string fitCounts(std::string counts, float width) {
  std::string fitted = counts;
  while (textWidth(fitted) > width && contains(counts, " ") && !counts.starts_with("IR")) {
    counts.erase(counts.rfind(' '));
    fitted = counts + " …";
  }
  return fitted;
}

std::string summaryOf(const FunctionTrace &function, PassIndex index) {
  const PassRun &pass = function.pass(index);
  if (!pass.changed || pass.kind == PassKind::Input || pass.kind == PassKind::Assembly)
    return {};
  if (pass.mir)
    return briefCounts(countChanges(function.mirBefore(index), pass.mir));
  const IrRef before = function.irBefore(index);
  if (!pass.ir || !before || pass.ir->instrs == before->instrs)
    return "IR";
  return fmt::format("IR {:+}", static_cast<std::int64_t>(pass.ir->instrs - before->instrs));
}

/// Whether the verifier complains here, and did not the last time that it ran.
bool breaksVerifier(const FunctionTrace &function, PassIndex index) {
  const auto &own = function.pass(index).details->complaints;
  if (!own || own->empty())
    return false;
  for (std::size_t i = indexOf(index); i-- > 0;)
    if (const auto &earlier = function.passes[i]->details->complaints)
      return earlier->size() < own->size();
  return true;
}

/// Draws the mark of a pass, and returns what it means. Each kind has a shape of its own.
std::string drawMark(const App &app, PassIndex index, ImVec2 centre) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  const PassCheck *check = app.findings.of(app.position().run).report.find(app.at(index));
  const bool found = check != nullptr && !check->findings.empty();
  const bool broken = breaksVerifier(app.function(), index);
  if (found || broken)
    landmark("mark on " + app.function().label(index), centre);
  if (broken) {
    list.AddTriangleFilled(plus(centre, {0, -px(5)}), plus(centre, {px(5), px(4)}),
                           plus(centre, {-px(5), px(4)}), palette().error);
    return "LLVM's verifier: " + app.function().pass(index).details->complaints->front().message;
  }
  if (!found)
    return check != nullptr ? fmt::format("Check: {}{}{}", verdictName(check->verdict),
                                          check->reason.empty() ? "" : ", ", check->reason)
                            : std::string();
  if (check->verdict == Verdict::Differs)
    list.AddCircleFilled(centre, px(4), palette().error);
  else
    list.AddCircle(centre, px(4), palette().warning, 0, px(1) * 1.5F);
  return check->findings.front().message;
}

/// A row as wide as the window. Returns whether it was clicked.
bool wideRow(float height, bool selected) {
  const bool clicked =
      ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), height});
  if (selected || ImGui::IsItemHovered())
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              selected ? palette().selected : palette().hovered);
  return clicked;
}

void keepInSight(std::size_t index, float height) {
  const float top = static_cast<float>(index) * height;
  const float context = std::min(height, (ImGui::GetWindowHeight() - height) / 2);
  const float lowest = top + height + context - ImGui::GetWindowHeight();
  ImGui::SetScrollY(std::max(std::min(std::max(ImGui::GetScrollY(), lowest), top - context), 0.0F));
}

void sectionHeading(std::string_view title) {
  ImGui::SetCursorPos({margin(), ImGui::GetCursorPosY() + px(8)});
  heading(title);
}

/// A small link at the right of the last heading.
bool cornerLink(std::string_view text) {
  const UseFont font(Font::Small);
  ImGui::SameLine(ImGui::GetWindowWidth() - margin() - textWidth(text));
  return link(text);
}

void tightList(const char *id, float height, const std::function<void()> &content) {
  child(id, {0, height}, [&] {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    content();
    ImGui::PopStyleVar();
  });
}

void drawStep(App &app, const PassSteps &steps, StepCount count) {
  const bool current = app.position().step == count;
  if (wideRow(stepHeight(), current)) {
    Position position = app.position();
    position.step = current ? std::nullopt : std::optional(count);
    app.navigation.go(position);
  }
  const Step step = steps.step(count);
  const Region *region = app.scene.regionAt(count);
  std::string maker(app.pass().decisionCount() > 0 ? "" : responsibleFunction(step.stack));
  const std::string &text = step.brief.empty() ? step.sentence : step.brief;
  tooltip(
      fmt::format("{}\n{}", step.sentence, region != nullptr ? region->describePressure() : maker));
  if (region != nullptr)
    maker = region->describePressure(true) +
            (region->aim ? ", for " + counted(*region->aim, "wave") : "");
  const ImVec2 corner = plus(ImGui::GetItemRectMin(), {margin(), px(5)});
  const UseFont font(Font::Small);
  const float indent = textWidth(std::string(std::to_string(steps.size()).size(), '0')) + px(8);
  const float room = ImGui::GetItemRectMax().x - corner.x - indent - px(4);
  drawText(corner, palette().dim, std::to_string(indexOf(count)));
  drawWrapped(plus(corner, {indent, 0}), room, maker.empty() ? 2 : 1, palette().text, text);
  const UseFont makerFont(Font::SmallCode);
  drawText(plus(corner, {indent, px(16)}), palette().dim, elide(maker, room));
}

} // namespace

void Sidebar::draw() {
  drawRuns();
  drawFunction();
  const FunctionTrace &function = app_.function();
  std::vector<PassIndex> passes;
  for (std::size_t i = 0; i < function.passes.size(); ++i)
    if (!app_.settings.changedPassesOnly || isNotable(*function.passes[i]) ||
        i == indexOf(app_.position().pass) || breaksVerifier(function, idAt<PassIndex>(i)))
      passes.push_back(idAt<PassIndex>(i));

  const PassViewRef &stepped = app_.position().step ? app_.scene.listed() : app_.scene.analysed();
  if (stepped || (stepsOf_ && &stepsOf_->pass() != &app_.pass()))
    stepsOf_ = stepped;
  const std::size_t steps = stepsOf_ && app_.pass().mir ? stepsOf_->steps().size() : 0;
  const std::tuple place(app_.position(), app_.settings.changedPassesOnly ? 1 : 0, steps);
  if (std::exchange(followed_, place) != followed_)
    following_ = 2;
  const bool moved = following_ != 0;
  following_ -= moved ? 1 : 0;

  sectionHeading("Passes");
  if (cornerLink(app_.settings.changedPassesOnly ? "changed only" : "all passes"))
    app_.commands.request("text.changed-passes");
  tooltip(fmt::format("{} of {} passes are listed. Click to switch (U).", passes.size(),
                      function.passes.size()));
  // The list keeps its height from pass to pass, so that rows do not move under the mouse.
  const float wanted = static_cast<float>(passes.size() + 1) * passHeight();
  const float share =
      std::floor(ImGui::GetContentRegionAvail().y * 0.62F / passHeight()) * passHeight();
  tightList("passes", std::max(std::min(wanted, share), passHeight()),
            [&] { drawPasses(passes, moved); });

  sectionHeading(steps == 0 ? "No steps in this pass"
                            : fmt::format("{} {}{} in this pass", steps,
                                          app_.pass().decisionCount() > 0 ? "decision" : "step",
                                          steps == 1 ? "" : "s"));
  if (const std::string lack = whyNoDecisions(app_.run(), app_.pass()); !lack.empty()) {
    const UseFont font(Font::Small);
    ImGui::SetCursorPosX(margin());
    paragraph(lack, palette().dim);
  }
  if (steps != 0)
    tightList("steps", 0, [&] { drawSteps(moved); });
}

void Sidebar::drawRuns() {
  const Trace &trace = app_.trace();
  if (trace.runs.size() < 2)
    return;
  sectionHeading(app_.run().header.fix ? "Mode of the fix" : "Runs");
  if (cornerLink(app_.navigation.beside() ? "show one" : "show two"))
    app_.commands.request("pair.beside");
  ImGui::SetCursorPosX(margin());
  for (std::size_t i = 0; i < trace.runs.size(); ++i) {
    const auto run = idAt<RunIndex>(i);
    if (i != 0)
      ImGui::SameLine(0, px(4));
    if (ImGui::GetContentRegionAvail().x < px(56)) {
      ImGui::NewLine();
      ImGui::SetCursorPosX(margin());
    }
    if (chip(runName(trace, run), run == app_.position().run))
      goToRun(app_, run);
    tooltip(fmt::format("{}\n{}", trace.run(run).header.compiler.describe(),
                        fmt::join(trace.run(run).header.flags, " ")));
    if (run == app_.navigation.beside())
      ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                          palette().accent, px(4));
  }
}

void Sidebar::drawFunction() {
  const std::size_t count = app_.run().functions.size();
  sectionHeading(
      count == 1 ? "Function"
                 : fmt::format("Function {} of {}", indexOf(app_.position().function) + 1, count));
  if ((count > 1 || app_.overview.plan()) && cornerLink("overview"))
    app_.commands.request("function.overview");
  const std::string name = demangled(app_.function().info.name);
  ImGui::SetCursorPosX(margin());
  code(elide(name, ImGui::GetWindowWidth() - (2 * margin())));
  tooltip(name == app_.function().info.name ? name : name + "\n" + app_.function().info.name);
  if (count > 1 && ImGui::IsItemClicked())
    app_.commands.request("function.choose");
}

const Sidebar::Summaries *Sidebar::summaries() {
  const FunctionTrace &function = app_.function();
  const auto count = [trace = app_.document.share(), &function,
                      known = summaries_.latest()](const std::stop_token &stop) {
    runAtLowPriority();
    Summaries all;
    for (std::size_t i = 0; i < function.passes.size() && !stop.stop_requested(); ++i) {
      const PassRef &pass = function.passes[i];
      all[pass] = known && known->contains(pass) ? known->at(pass)
                                                 : summaryOf(function, idAt<PassIndex>(i));
    }
    return all;
  };
  summaries_.get(app_.jobs, {function.passes.front(), function.passes.size()}, count);
  return summaries_.latest().get();
}

void Sidebar::drawPasses(const std::vector<PassIndex> &passes, bool moved) {
  if (moved)
    keepInSight(std::ranges::find(passes, app_.position().pass) - passes.begin(), passHeight());
  const Summaries *known = summaries();
  visibleRows(passes.size(), [&](std::size_t i) { drawPass(passes[i], known); });

  const Outcome &outcome = app_.run().outcome;
  if (outcome.pass && outcome.status != Outcome::Status::Done &&
      outcome.function == app_.function().info.name) {
    if (wideRow(passHeight(), false))
      app_.host.showPanel("run");
    tooltip(outcome.message);
    const ImVec2 at = plus(ImGui::GetItemRectMin(), {px(7), px(4)});
    drawText(at, palette().error, "×");
    drawText(
        plus(at, {px(15), 0}), palette().error,
        elide(outcome.pass->argument + " did not finish", ImGui::GetItemRectSize().x - px(26)));
  }
  drawPassMenu();
}

void Sidebar::drawPass(PassIndex index, const Summaries *summaries) {
  const PassRef &pass = app_.function().passes[indexOf(index)];
  const bool current = index == app_.position().pass;
  if (wideRow(passHeight(), current))
    app_.navigation.go(app_.at(index));
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
    menuPass_ = index;
  const ImVec2 corner = ImGui::GetItemRectMin();
  const std::string mark = drawMark(app_, index, plus(corner, {px(11), passHeight() / 2}));
  const std::string name = app_.function().label(index);
  const std::string summary =
      summaries != nullptr && summaries->contains(pass) ? summaries->at(pass) : "";
  if (ImGui::IsItemHovered())
    tooltip(fmt::format("{}  {}\n{}{}\n{}", name, summary, *pass->title,
                        pass->time ? fmt::format(", {:.1f} ms", pass->time->seconds * 1000) : "",
                        mark));

  float right = ImGui::GetItemRectMax().x - px(8);
  const float spare = right - corner.x - px(28) - textWidth(name);
  {
    const UseFont font(Font::Small);
    const std::string shown =
        index == app_.navigation.baseline() ? "baseline" : fitCounts(summary, spare);
    right -= textWidth(shown);
    drawText({right, corner.y + px(5)}, palette().dim, shown);
  }
  const ImU32 colour = pass->kind == PassKind::Fix ? palette().accent : palette().text;
  drawText(plus(corner, {px(22), px(4)}), isNotable(*pass) || current ? colour : palette().faint,
           elide(name, right - corner.x - px(28)));
}

void Sidebar::drawPassMenu() {
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Right) && ImGui::IsWindowHovered() &&
      ImGui::IsAnyItemHovered())
    ImGui::OpenPopup("pass");
  if (!ImGui::BeginPopup("pass"))
    return;
  const bool hasMir =
      app_.trace().contains(app_.at(menuPass_)) && app_.function().pass(menuPass_).mir;
  const bool chosen = app_.navigation.baseline() == menuPass_;
  if (ImGui::MenuItem("Compare other passes with this one", nullptr, chosen, hasMir))
    app_.commands.defer([this, chosen] {
      app_.navigation.setBaseline(chosen ? std::nullopt : std::optional(menuPass_));
    });
  ImGui::EndPopup();
}

void Sidebar::drawSteps(bool moved) {
  if (moved)
    keepInSight(std::max<std::size_t>(indexOf(app_.position().step.value_or(StepCount{})), 1) - 1,
                stepHeight());
  const PassSteps &steps = stepsOf_->steps();
  visibleRows(steps.size(), [&](std::size_t i) { drawStep(app_, steps, idAt<StepCount>(i + 1)); });
}

} // namespace mirscope::gui
