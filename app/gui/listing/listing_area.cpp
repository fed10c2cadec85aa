#include "gui/listing/listing_area.h"

#include "gui/listing/caption.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

/// Ids hold within one run, so the other run shows the selected instruction only if it reads the
/// same there.
Selection selectionBeside(const App &app) {
  Selection selection = app.selection();
  const auto textIn = [&](const Scene &scene) -> std::string_view {
    const auto line = scene.listed() ? lineOf(*scene.listed(), *selection.instr) : std::nullopt;
    if (!line)
      return {};
    const auto [listing, row] = subjectOf(*scene.listed(), *line);
    return listing.instr(row)->text();
  };
  if (selection.instr && textIn(app.scene) != textIn(app.besideScene))
    selection.instr.reset();
  return selection;
}

void copyText(App &app, const std::string &text) {
  ImGui::SetClipboardText(text.c_str());
  const auto lines = std::ranges::count(text, '\n');
  app.messages.inform(fmt::format("Copied {} line{} of MIR", lines, lines == 1 ? "" : "s"));
}

} // namespace

ListingArea::ListingArea(App &app) : app_(app), panes_{Pane(app), Pane(app)}, search_(app) {
  addContentCommands();
  addCursorCommands();
}

void ListingArea::add(Command command) {
  command.enabled = [this, own = std::move(command.enabled)] {
    return focused().ready() && (!own || own());
  };
  app_.commands.add(std::move(command));
}

void ListingArea::addCursorCommands() {
  struct Motion {
    const char *key;
    const char *title;
    double lines;
    double pages;
  };
  constexpr double far = 1e9;
  for (const Motion motion : {Motion{"Up", "Previous line", -1, 0},
                              {"Down", "Next line", 1, 0},
                              {"PageUp", "Page up", 0, -1},
                              {"PageDown", "Page down", 0, 1},
                              {"Home", "First line", -far, 0},
                              {"End", "Last line", far, 0}})
    for (const bool extend : {false, true})
      add({.id = fmt::format("{}.{}", extend ? "extend" : "cursor", motion.key),
           .title = fmt::format("{}{}", motion.title, extend ? ", selecting" : ""),
           .keys = {fmt::format("{}{}", extend ? "Shift+" : "", motion.key)},
           .run = [this, motion, extend] {
             moveCursor(motion.lines + (motion.pages * std::floor(focused().viewport().page())),
                        extend);
           }});
  app_.commands.add({.id = "cursor.clear",
                     .title = "Close the search, or clear the selection",
                     .keys = {"Escape"},
                     .run = [this] {
                       if (search_.isOpen())
                         return search_.close();
                       focused().viewport().setCursor(std::nullopt);
                       app_.navigation.selectInPlace({});
                     }});
}

void ListingArea::addContentCommands() {
  const auto hasCursor = [this] { return focused().viewport().cursor().has_value(); };
  add({"find.open", "Find…", Menu::Go, {"Ctrl+F"}, [this] { search_.open(); }});
  add({"find.next", "Find next", Menu::Go, {"F3"}, [this] { search_.advance(true); }});
  add({"find.previous", "Find previous", Menu::Go, {"Shift+F3"}, [this] {
         search_.advance(false);
       }});
  for (const bool forward : {true, false})
    add({.id = forward ? "change.next" : "change.previous",
         .title = forward ? "Next change" : "Previous change",
         .menu = Menu::Go,
         .keys = {forward ? "F7" : "Shift+F7", forward ? "N" : "Shift+N"},
         .run =
             [this, forward] {
               Pane &pane = focused();
               pane.moveTo(neighbourIn(pane.changes()->hunks, pane.viewport().cursor(), forward));
             },
         .enabled =
             [this] {
               return focused().changes() != nullptr && !focused().changes()->hunks.empty();
             }});
  add({"edit.copy",
       "Copy as exact MIR",
       Menu::File,
       {"Ctrl+C"},
       [this] { copyText(app_, focused().viewport().rangeText()); },
       hasCursor});
  add({"edit.copy-function", "Copy the function's body", Menu::File, {"Ctrl+Shift+C"}, [this] {
         copyText(app_, printBody(focused().viewport().view()->after().snapshot()));
       }});
  add({.id = "fold.toggle",
       .title = "Fold or unfold this block",
       .menu = Menu::View,
       .keys = {"Space"},
       .run =
           [this] {
             Viewport &viewport = focused().viewport();
             const auto [listing, row] = subjectOf(*viewport.view(), *viewport.cursor());
             viewport.toggleFold(listing.block(listing.blockOf(row)).block->header.id);
           },
       .enabled = hasCursor});
  add({"fold.all", "Fold or unfold all blocks", Menu::View, {"Shift+Space"}, [this] {
         focused().viewport().foldAll(focused().viewport().folded().empty());
       }});
}

void ListingArea::moveCursor(double lines, bool extend) {
  const Viewport &viewport = focused().viewport();
  const LineMap &map = viewport.map();
  const double from = viewport.cursor() ? static_cast<double>(map.shownAt(*viewport.cursor()))
                                        : viewport.scroll() - (lines > 0 ? 1 : -1);
  const double to = std::clamp(from + lines, 0.0, static_cast<double>(map.size() - 1));
  focused().moveTo(map.lineAt(static_cast<std::size_t>(to)), extend);
}

std::size_t ListingArea::focusedSide() const {
  const auto beside = app_.navigation.beside();
  if (!beside || !app_.hasPass() || indexOf(*beside) >= app_.trace().runs.size())
    return 0;
  const auto rank = [&](RunIndex run) {
    const auto &fix = app_.trace().run(run).header.fix;
    return std::pair(fix ? fix->mode : FixMode::Off, run);
  };
  return rank(app_.position().run) < rank(*beside) ? 0 : 1;
}

PaneContent ListingArea::contentOf(std::size_t side) const {
  if (side == focusedSide())
    return {app_.scene, app_.selection(), search_.text(), search_.hits()};
  return {app_.besideScene, selectionBeside(app_), search_.text(), nullptr};
}

void ListingArea::update() {
  for (std::size_t side = 0; side < panes_.size(); ++side)
    panes_[side].follow(contentOf(side));
  search_.update(focused());
}

void ListingArea::draw() {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::GetContentRegionAvail();
  if (!app_.navigation.beside())
    return drawPane(0, size);
  const float gap = px(3);
  const bool stacked = app_.settings.stackRuns;
  const ImVec2 half = stacked ? ImVec2(size.x, std::floor((size.y - gap) / 2))
                              : ImVec2(std::floor((size.x - gap) / 2), size.y);
  const ImVec2 second = plus(corner, stacked ? ImVec2(0, half.y + gap) : ImVec2(half.x + gap, 0));
  ImGui::GetWindowDrawList()->AddRectFilled(
      plus(second, stacked ? ImVec2(0, -gap) : ImVec2(-gap, 0)),
      plus(second, stacked ? ImVec2(size.x, 0) : ImVec2(0, size.y)), palette().controlHovered);
  drawPane(0, half);
  ImGui::SetCursorScreenPos(second);
  drawPane(1, half);
}

bool ListingArea::wraps() const {
  const auto shown = std::span(panes_).first(app_.navigation.beside() ? 2 : 1);
  return app_.settings.wrapLines || (std::ranges::any_of(shown, &Pane::overflowed) &&
                                     std::ranges::all_of(shown, &Pane::hasRoomToWrap));
}

void ListingArea::drawPane(std::size_t side, ImVec2 size) {
  const bool own = side == focusedSide();
  const auto content = [&] {
    const auto position =
        own ? app_.position()
            : counterpart(app_.trace(), app_.position(), *app_.navigation.beside());
    if (!position) {
      ImGui::SetCursorPos({px(16), px(16)});
      return paragraph("The other run has no function of this name.", palette().dim);
    }
    drawCaption(app_, *position, contentOf(side).scene.listed().get());
    panes_[side].draw(contentOf(side), wraps());
  };
  child(side == 0 ? "left" : "right", size, content,
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
}

} // namespace mirscope::gui
