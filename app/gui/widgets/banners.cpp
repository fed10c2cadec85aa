#include "gui/widgets/banners.h"

#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

struct BannerLink {
  std::string_view text;
  std::function<void()> action;
};

/// One line unless `wraps`, with its links at the right.
void banner(ImU32 colour, const std::string &text, const std::vector<BannerLink> &links,
            bool wraps = false) {
  constexpr float mostLines = 8;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  float room = width - px(26);
  for (const BannerLink &item : links)
    room -= textWidth(item.text) + px(14);
  room = std::max(room, px(40));
  const float line = ImGui::GetTextLineHeight();
  const float needed = wraps ? ImGui::CalcTextSize(text.c_str(), nullptr, false, room).y : line;
  const ImVec2 end = plus(corner, {width, std::min(needed, mostLines * line) + px(12)});
  ImDrawList &list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, fade(colour, 0.13F));
  list.AddRectFilled(corner, {corner.x + px(3), end.y}, colour);

  const ImVec2 at = plus(corner, {px(12), px(6)});
  const std::string shown = wraps ? text : elide(text.substr(0, text.find('\n')), room);
  const ImVec4 clip(at.x, at.y, end.x, end.y - px(6));
  list.AddText(nullptr, 0, at, palette().text, shown.c_str(), nullptr, wraps ? room : 0, &clip);
  const bool cut = shown != text || needed > mostLines * line;
  if (cut && ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(at, {at.x + room, end.y}) &&
      tooltipDue())
    showTooltip([&] { paragraph(text); });

  float x = at.x + room + px(14);
  for (const BannerLink &item : links) {
    ImGui::SetCursorScreenPos({x, at.y});
    if (link(item.text))
      item.action();
    x += textWidth(item.text) + px(14);
  }
  ImGui::SetCursorScreenPos({corner.x, end.y});
}

BannerLink details(App &app) {
  return {"Details", [&app] { app.host.showPanel("run"); }};
}

BannerLink editFlags(App &app, std::string_view text) {
  return {text, [&app] { app.commands.request("run.flags"); }};
}

} // namespace

void drawErrorBanner(App &app) {
  if (app.messages.error().empty())
    return;
  std::vector<BannerLink> links{{"Dismiss", [&app] { app.messages.dismissError(); }}};
  if (app.document.refused())
    links.insert(links.begin(), editFlags(app, "Edit flags"));
  banner(palette().error, std::string(app.messages.error()), links, true);
}

std::string outcomeSentence(const App &app) {
  const Outcome &outcome = app.run().outcome;
  if (outcome.status == Outcome::Status::Done)
    return {};
  if (outcome.status == Outcome::Status::Unfinished)
    return app.document.loading() ? "" : "The trace ends before the run does.";
  if (!outcome.message.empty())
    return outcome.message;
  return outcome.status == Outcome::Status::Cancelled ? "The run was cancelled."
                                                      : "The run failed.";
}

void drawRunBanners(App &app) {
  const Run &run = app.run();
  if (const std::string outcome = outcomeSentence(app); !outcome.empty())
    banner(run.outcome.status == Outcome::Status::Failed ? palette().error : palette().warning,
           outcome, {details(app)});
  const auto &passes = app.function().passes;
  const bool untouched = run.outcome.status == Outcome::Status::Done && !run.header.fix &&
                         run.header.input.kind == InputKind::Mir &&
                         std::none_of(passes.begin() + 1, passes.end(),
                                      [](const PassRef &pass) { return pass->changed; });
  if (untouched)
    banner(palette().accent,
           run.notes.empty() ? "No pass has changed this function." : run.notes.front(),
           {details(app), editFlags(app, "Choose passes")});
  const auto &complaints = app.pass().details->complaints;
  if (complaints && !complaints->empty() && !app.navigation.beside())
    banner(
        palette().error,
        fmt::format(
            "LLVM's verifier rejects the function at this point: {}{}", complaints->front().message,
            complaints->size() == 1 ? "" : fmt::format(" (and {} more)", complaints->size() - 1)),
        {details(app)});
  if (!app.pass().details->notes.empty())
    banner(palette().warning, app.pass().details->notes.front(), {details(app)});
  if (const auto baseline = app.navigation.baseline(); baseline && !app.position().step)
    banner(palette().accent,
           fmt::format("“Before” is the function after {}.", app.function().label(*baseline)),
           {{"Compare with the previous pass again", [&app] {
               app.commands.defer([&app] { app.navigation.setBaseline(std::nullopt); });
             }}});
}

} // namespace mirscope::gui
