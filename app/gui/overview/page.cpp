#include "gui/overview/page.h"

#include "gui/widgets/widgets.h"
#include "load/load.h"

#include <fmt/format.h>

namespace mirscope::gui {

OverviewPage::OverviewPage(App &app) : app_(app) {
  app.commands.add({.id = "function.overview",
                    .title = "Overview of functions",
                    .menu = Menu::Go,
                    .keys = {"F"},
                    .run = [this] { toggle(); },
                    .checked = [this] { return app_.showsOverview(); }});
}

void OverviewPage::toggle() {
  if (app_.showsOverview())
    app_.overview.hide();
  else
    app_.overview.showAt(app_.position());
}

void OverviewPage::update() {
  if (!app_.overview.isShownAt(app_.position()))
    app_.overview.hide();
  opener_.update();
}

void OverviewPage::askToExport(const exports::ReviewFormat &format) {
  app_.host.pickNewFile(
      fmt::format("Export: {}", format.title), fmt::format("comparison{}", format.extension),
      [this, &format, review = review_](const std::filesystem::path &path) {
        std::vector<std::filesystem::path> inputs = filesRead(app_.document.request());
        for (const auto &compile : review->compiles)
          inputs.emplace_back(compile->origin.name);
        checkOutputs({path}, inputs);
        writeFile(path, format.write(*review));
        app_.messages.inform("Exported " + path.string());
      });
}

void OverviewPage::drawNews() {
  constexpr std::size_t mostLines = 6;
  const std::size_t count = headlines_.size() + uncompared_.size();
  const auto drawItem = [&](std::size_t i) {
    const bool isNews = i < headlines_.size();
    const Headline *headline = isNews ? &headlines_[i] : nullptr;
    const ReviewedCompile &compile =
        isNews ? *headline->compile : *uncompared_[i - headlines_.size()].first;
    if (isNews && headline->function != nullptr && listRow(false))
      opener_.open({&compile, headline->function});
    const bool isGood = isNews && (headline->kind == Headline::Kind::Gone ||
                                   headline->kind == Headline::Kind::GoneFailure);
    const ImU32 colour = isGood ? palette().good : palette().error;
    label(isNews ? headline->title : "no result", isNews ? colour : palette().warning);
    ImGui::SameLine(0, px(12));
    const std::string text =
        fmt::format("{}: {}", std::filesystem::path(compile.origin.describe()).filename().string(),
                    isNews ? headline->sentence : uncompared_[i - headlines_.size()].second);
    label(elide(text, ImGui::GetContentRegionAvail().x), palette().dim);
    tooltip(text);
  };
  if (count > 0)
    child(
        "news",
        {0, static_cast<float>(std::min(count, mostLines)) * ImGui::GetTextLineHeightWithSpacing()},
        [&] { visibleRows(count, drawItem); });
}

void OverviewPage::draw() {
  const std::shared_ptr<const Review> review =
      app_.overview.get(app_.jobs, app_.document, app_.position().run);
  {
    const UseFont font(Font::Title);
    label("Functions");
  }
  if (app_.hasPass()) {
    ImGui::SameLine(0, px(18));
    if (button("Back to the code  F"))
      app_.commands.request("function.overview");
  }
  if (!review)
    return pending(app_.overview.error());
  if (std::exchange(review_, review) != review) {
    summary_ = summaryOf(*review);
    headlines_ = findHeadlines(*review);
    uncompared_ = findUncompared(*review);
  }
  paragraph(summary_);
  if (review->hasTwoSides)
    paragraph(fmt::format("A is {}. B is {}.", describeSide(*review, &ReviewedCompile::a),
                          describeSide(*review, &ReviewedCompile::b)),
              palette().dim);
  drawNews();
  table_.drawControls(*review);
  for (const exports::ReviewFormat &format : exports::reviewFormats()) {
    if (!review->hasTwoSides)
      break;
    ImGui::SameLine();
    if (button(fmt::format("{}…", format.title)))
      app_.commands.defer([this, &format] { askToExport(format); });
  }
  table_.draw(review);
}

} // namespace mirscope::gui
