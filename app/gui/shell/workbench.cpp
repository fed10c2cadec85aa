#include "gui/shell/workbench.h"

#include "gui/shell/bars.h"
#include "gui/shell/gallery.h"
#include "gui/widgets/banners.h"
#include "gui/widgets/widgets.h"
#include "support/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

constexpr ImGuiWindowFlags noScrolling =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void region(const char *id, ImVec2 corner, ImVec2 size, const std::function<void()> &content,
            ImGuiWindowFlags flags = noScrolling) {
  ImGui::SetCursorScreenPos(corner);
  const auto filled = [&] {
    content();
    // ImGui wants an item wherever the cursor was last moved to. A panel sees to that itself.
    if (flags == noScrolling)
      ImGui::Dummy({0, 0});
  };
  child(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)}, filled, flags);
}

void fill(ImVec2 corner, ImVec2 size, ImU32 colour) {
  ImGui::GetWindowDrawList()->AddRectFilled(corner, plus(corner, size), colour);
}

/// Runs `content` with the window's padding around it, and takes no room if it draws nothing.
void paddedStrip(const std::function<void()> &content) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::Indent(px(12));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(6));
  content();
  ImGui::Unindent(px(12));
  if (ImGui::GetCursorScreenPos().y <= start.y + px(6))
    ImGui::SetCursorScreenPos(start);
}

/// A list's rows are highlighted a little above their text, which needs room at the top.
void drawPanel(Panel &panel) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGui::Dummy({0, px(3)});
  ImGui::PopStyleVar();
  panel.draw();
}

} // namespace

Workbench::Workbench(App &app) : app_(app), listing_(app), sidebar_(app), overview_(app) {
  for (const PanelRow &row : panelTable())
    panels_.push_back({row, row.make(app)});
  if (std::ranges::none_of(panels_, [&](const Placed &placed) {
        return placed.row.place == PanelPlace::Tab && placed.row.id == app.settings.panel;
      }))
    app.settings.panel = "instruction";
}

void Workbench::update() {
  overview_.update();
  listing_.update();
  for (const Placed &placed : panels_)
    placed.panel->update();
}

void Workbench::showPanel(std::string_view id) {
  std::vector<std::string_view> tabs;
  for (const Placed &placed : panels_)
    if (placed.row.place == PanelPlace::Tab)
      tabs.push_back(placed.row.id);
  if (std::ranges::count(tabs, id) != 0)
    app_.settings.panel = id;
  else if (std::ranges::count(panelTable(), id, &PanelRow::id) == 0)
    throw UserError(fmt::format("there is no panel '{}'; try {}", id, fmt::join(tabs, ", ")));
  app_.settings.showPanels = true;
  app_.overview.hide();
}

void Workbench::draw() {
  const float top = drawTopBar(app_);
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 corner(0, top);
  const ImVec2 size(screen.x, screen.y - top - px(26));
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize({screen.x, screen.y - top});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin("workbench", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | noScrolling |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(3);
  if (app_.showsOverview()) {
    fill(corner, size, palette().canvas);
    region("overview", plus(corner, {px(20), px(12)}), plus(size, {-px(24), -px(12)}), [this] {
      drawErrorBanner(app_);
      overview_.draw();
    });
  } else if (app_.hasPass()) {
    drawTrace(corner, size);
  } else {
    fill(corner, size, palette().canvas);
    const auto startScreen = [this] {
      drawErrorBanner(app_);
      drawGallery(app_);
    };
    region("gallery", corner, size, startScreen, 0);
  }
  fill(corner, {screen.x, 1}, palette().border);
  fill({0, top + size.y}, {screen.x, 1}, palette().border);
  region("status", {0, top + size.y}, {screen.x, px(26)}, [this] { drawStatusBar(app_); });
  for (const Placed &placed : panels_)
    placed.panel->drawOverlay();
  ImGui::End();
}

void Workbench::drawTrace(ImVec2 corner, ImVec2 size) {
  Settings &settings = app_.settings;
  const float grip = px(4);
  corner.y += 1;
  size.y -= 1;
  if (settings.showSidebar) {
    const float width =
        std::floor(std::min(std::max(px(settings.sidebarWidth), px(150)), size.x / 2));
    region("sidebar", corner, {width - grip, size.y}, [this] { sidebar_.draw(); });
    fill(plus(corner, {width - 1, 0}), {1, size.y}, palette().border);
    const float by =
        splitter("sidebar edge", plus(corner, {width - grip, 0}), plus(corner, {width, size.y}));
    if (by != 0)
      settings.sidebarWidth = (width + by) * 1000 / px(1000);
    corner.x += width;
    size.x -= width;
  }
  const float below = settings.showPanels ? heightOfPanels(size.y) : 0;
  fill(corner, {size.x, size.y - below}, palette().canvas);
  region("main", corner, {size.x, size.y - below}, [this] { drawMainArea(); });
  if (!settings.showPanels)
    return;
  corner.y += size.y - below;
  fill(corner, {size.x, 1}, palette().border);
  const float by = splitter("panels edge", corner, plus(corner, {size.x, grip}));
  if (by != 0)
    settings.panelShare = (below - by + 0.5F) / size.y;
  drawPanels(plus(corner, {0, grip}), {size.x, below - grip});
}

/// Until the user sets it, no more than the front panel needs. They do not shrink under the mouse.
float Workbench::heightOfPanels(float total) {
  const float most = std::floor(total * std::clamp(app_.settings.panelShare, 0.1F, 0.85F));
  if (app_.settings.panelShare != Settings().panelShare)
    return most;
  if (const float wanted = std::min(std::max(panelWants_, px(150)), most);
      (!inUse_ || wanted > panelHeight_) && std::exchange(panelHeight_, wanted) != wanted)
    app_.host.redrawAfter({});
  return std::min(panelHeight_, most);
}

void Workbench::drawMainArea() {
  drawErrorBanner(app_);
  drawRunBanners(app_);
  for (const Placed &placed : panels_)
    paddedStrip([&] { placed.panel->drawBanner(); });
  const auto taker = std::ranges::find_if(
      panels_, [](const Placed &placed) { return placed.panel->wantsMainArea(); });
  if (taker != panels_.end())
    return region(
        std::string(taker->row.id).c_str(), plus(ImGui::GetCursorScreenPos(), {px(12), px(6)}),
        plus(ImGui::GetContentRegionAvail(), {-px(12), -px(6)}), [&] { taker->panel->drawMain(); },
        0);
  if (listing_.search().isOpen())
    paddedStrip([this] { listing_.search().drawBar(listing_.pane()); });
  listing_.draw();
}

void Workbench::drawPanels(ImVec2 corner, ImVec2 size) {
  Settings &settings = app_.settings;
  const auto side = std::ranges::find_if(
      panels_, [](const Placed &placed) { return placed.row.place == PanelPlace::Corner; });
  const float right =
      side == panels_.end() ? 0 : std::floor(size.x * std::clamp(settings.chartShare, 0.1F, 0.8F));
  const float left = size.x - right;
  const float tabs = px(34);
  const float inset = px(14);
  region("tabs", corner, {left, tabs}, [this] { drawTabs(); });
  inUse_ = ImGui::IsMouseHoveringRect(corner, plus(corner, size), false) ||
           ImGui::IsAnyItemActive() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const auto drawFront = [&](Panel &panel) {
    drawPanel(panel);
    // A panel that fills what it is given wants all that it can have.
    const bool fills = ImGui::GetCursorPosY() > ImGui::GetWindowHeight() - px(12);
    const float wants = fills ? FLT_MAX : ImGui::GetCursorPosY() + tabs + px(22);
    if (!app_.jobs.busy() && std::exchange(panelWants_, wants) != wants)
      app_.host.redrawAfter({});
  };
  for (const Placed &placed : panels_)
    if (placed.row.place == PanelPlace::Tab && placed.row.id == settings.panel)
      region(
          settings.panel.c_str(), plus(corner, {inset, tabs + px(2)}),
          {left - inset - px(4), size.y - tabs - px(2)}, [&] { drawFront(*placed.panel); }, 0);
  if (side == panels_.end())
    return;
  corner.x += left;
  fill(plus(corner, {0, px(6)}), {1, size.y - px(14)}, palette().border);
  const float by = splitter("chart edge", plus(corner, {-px(2), 0}), plus(corner, {px(3), size.y}));
  if (by != 0)
    settings.chartShare = (right - by + 0.5F) / size.x;
  region(
      "corner", plus(corner, {inset, px(4)}), {right - inset - px(8), size.y - px(6)},
      [&] { drawPanel(*side->panel); }, 0);
}

void Workbench::drawTabs() {
  std::vector<std::pair<std::string, std::string>> tabs;
  for (const Placed &placed : panels_)
    if (const std::string title = placed.panel->title();
        placed.row.place == PanelPlace::Tab && !title.empty())
      tabs.emplace_back(placed.row.id, title);
  const auto widthOfAll = [&] {
    float width = 0;
    for (const auto &[id, title] : tabs)
      width += textWidth(title);
    return width;
  };
  const float room = ImGui::GetWindowWidth() - px(12);
  const auto count = static_cast<float>(tabs.size());
  const UseFont font(widthOfAll() + (count * px(14)) > room ? Font::Small : Font::Text);
  const float padding = std::floor(std::clamp((room - widthOfAll()) / count / 2, px(3), px(11)));
  const float squeeze = std::min((room - (2 * padding * count)) / widthOfAll(), 1.0F);
  ImVec2 at = plus(ImGui::GetCursorScreenPos(), {px(14) - padding, 0});
  for (const auto &[id, title] : tabs) {
    const ImVec2 size(std::max(std::ceil(textWidth(title) * squeeze), 1.0F) + (2 * padding),
                      px(31));
    ImGui::SetCursorScreenPos(at);
    if (ImGui::InvisibleButton(id.c_str(), size))
      app_.settings.panel = id;
    const bool front = app_.settings.panel == id;
    drawText(plus(at, {padding, px(23) - ImGui::GetTextLineHeight()}),
             front || ImGui::IsItemHovered() ? palette().text : palette().dim,
             elide(title, size.x - (2 * padding)));
    if (front)
      fill(plus(at, {padding, px(28)}), {size.x - (2 * padding), px(2)}, palette().accent);
    at.x += size.x;
  }
}

} // namespace mirscope::gui
