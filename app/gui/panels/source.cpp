// The code of a fix, with the line that made the current decision, and the lines in which its modes
// differ marked as in a patch. Above the listing, the sentence on what goes wrong.
#include "fix_catalog/catalog.h"
#include "fix_catalog/marked_source.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mirscope::gui {
namespace {

class SourcePanel : public Panel {
public:
  explicit SourcePanel(App &app) : app_(app) {
    app.commands.add({.id = "source.show",
                      .title = "Show the code of the fix",
                      .menu = Menu::Go,
                      .keys = {"S"},
                      .run = [this] { app_.host.showPanel("source"); },
                      .enabled = [this] { return app_.run().header.fix.has_value(); }});
  }

  std::string title() const override {
    return app_.hasPass() && app_.run().header.fix ? "Source" : "";
  }

  void drawBanner() override {
    const FixStory::Told *told = app_.fixStory.told();
    if (told == nullptr || told->sentence.empty() || !app_.navigation.beside())
      return;
    badge(told->showsBug ? "THE BUG" : "NO BUG SHOWN",
          told->showsBug ? palette().error : palette().dim);
    ImGui::SameLine();
    const bool there =
        counterpart(app_.trace(), told->position, app_.position().run) == app_.position();
    if (told->showsBug && !there) {
      if (link("Go to it"))
        app_.navigation.go(told->position, told->selection);
      ImGui::SameLine();
    }
    paragraph(told->sentence);
  }

  void draw() override {
    const FixInfo *fix = fixOf(app_.run().header);
    const std::optional<CodeLine> own = decidedAt(app_.position());
    if (fix == nullptr || !own)
      return paragraph(fix == nullptr ? "Only a fix has code to show."
                                      : "The trace holds no code for this function's decisions.",
                       palette().dim);
    const auto text = app_.run().sources.find(own->file);
    if (text == app_.run().sources.end())
      return paragraph("The trace lacks " + own->file, palette().dim);
    label(fmt::format("{}:{}", own->file, own->line));
    ImGui::SameLine();
    label(elide(fmt::format("mirscope's version of {}, {}", fix->change, fix->reviewAddress()),
                ImGui::GetContentRegionAvail().x),
          palette().dim);
    const std::optional<CodeLine> beside =
        app_.showsPair() ? decidedAt(app_.besideScene.position()) : std::nullopt;
    const std::vector<MarkedLine> lines = markSource(text->second);
    const UseFont font(Font::SmallCode);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    child("code", {0, 0}, [&] {
      follow(lines, *own);
      visibleRows(lines.size(), [&](std::size_t i) {
        const CodeLine here{own->file, lines[i].number};
        drawLine(lines[i],
                 here == own
                     ? runName(app_.trace(), app_.position().run)
                     : (here == beside ? runName(app_.trace(), *app_.navigation.beside()) : ""),
                 here == own);
      });
    });
    ImGui::PopStyleVar();
  }

private:
  /// Of the current step; for a whole pass, of where the modes part, or else of the first decision.
  std::optional<CodeLine> decidedAt(Position at) const {
    if (!app_.trace().contains(at))
      return std::nullopt;
    const FunctionTrace &function = app_.trace().run(at.run).function(at.function);
    const FixStory::Told *told = app_.fixStory.told();
    const bool stepping = at.step && at.step != StepCount{} &&
                          indexOf(*at.step) <= function.pass(at.pass).details->decisions.size();
    if (!stepping && told != nullptr && told->partings.contains(at.run) &&
        told->partings.at(at.run).function == at.function)
      at = told->partings.at(at.run);
    else if (!stepping)
      at.step.reset();
    if (at.step)
      return function.pass(at.pass).details->decisions[indexOf(*at.step) - 1].source;
    const auto first = std::ranges::find_if(
        function.passes, [](const PassRef &pass) { return !pass->details->decisions.empty(); });
    return first != function.passes.end() ? (*first)->details->decisions.front().source
                                          : std::nullopt;
  }

  void follow(const std::vector<MarkedLine> &lines, const CodeLine &current) {
    const std::pair now(current, ImGui::GetWindowHeight());
    if (std::exchange(followed_, now) == now)
      return;
    const auto index = static_cast<float>(
        std::ranges::find(lines, current.line, &MarkedLine::number) - lines.begin());
    // The height of the content is not yet known when the file has just changed.
    ImGui::SetScrollFromPosY((index * ImGui::GetTextLineHeightWithSpacing()) - ImGui::GetScrollY(),
                             0.3F);
    app_.host.redrawAfter({});
  }

  static void drawLine(const MarkedLine &line, const std::string &decider, bool isOwn) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 end =
        plus(at, {ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeightWithSpacing()});
    const char sign = line.sign();
    const ImU32 tint =
        sign == '-' ? palette().removed : (sign == '+' ? palette().inserted : palette().moved);
    ImDrawList &list = *ImGui::GetWindowDrawList();
    if (sign != ' ') {
      list.AddRectFilled(at, end, fade(tint, rowTint));
      drawText(plus(at, {px(34), 0}), tint, sign == '-' ? "−" : std::string(1, sign));
    }
    if (!decider.empty()) {
      list.AddRect(at, end, fade(palette().accent, isOwn ? 1 : 0.5F));
      landmark(fmt::format("source line {}", line.number), at);
    }
    const std::string aside = decider.empty() ? line.modeNames() : decider + " is here";
    const float right = end.x - textWidth(aside) - px(6);
    drawText(plus(at, {px(2), 0}), palette().faint, fmt::format("{:>3}", line.number));
    drawText(plus(at, {px(46), 0}),
             trim(line.text).starts_with("//") ? palette().dim : palette().text,
             elide(line.text, right - at.x - px(52)));
    drawText({right, at.y}, decider.empty() ? tint : palette().accent, aside);
    ImGui::Dummy({1, ImGui::GetTextLineHeight()});
  }

  App &app_;
  std::pair<CodeLine, float> followed_;
};

} // namespace

std::unique_ptr<Panel> makeSourcePanel(App &app) { return std::make_unique<SourcePanel>(app); }

} // namespace mirscope::gui
