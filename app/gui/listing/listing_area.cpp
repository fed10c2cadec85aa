#include "gui/listing/listing_area.h"

#include "gui/listing/caption.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

void copyText(App &app, const std::string &text) {
  ImGui::SetClipboardText(text.c_str());
  const auto lines = std::ranges::count(text, '\n');
  app.messages.inform(fmt::format("Copied {} line{} of MIR", lines, lines == 1 ? "" : "s"));
}

} // namespace

ListingArea::ListingArea(App &app) : app_(app), pane_(app), search_(app) {
  addContentCommands();
  addJumps();
  addCursorCommands();
}

void ListingArea::add(Command command) {
  command.enabled = [this, own = std::move(command.enabled)] {
    return pane_.ready() && (!own || own());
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
             moveCursor(motion.lines + (motion.pages * std::floor(pane_.viewport().page())),
                        extend);
           }});
  app_.commands.add({.id = "cursor.clear",
                     .title = "Close the search, or clear the selection",
                     .keys = {"Escape"},
                     .run = [this] {
                       if (search_.isOpen())
                         return search_.close();
                       pane_.viewport().setCursor(std::nullopt);
                       app_.navigation.selectInPlace({});
                     }});
}

void ListingArea::addContentCommands() {
  const auto hasCursor = [this] { return pane_.viewport().cursor().has_value(); };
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
               pane_.moveTo(
                   neighbourIn(pane_.changes()->hunks, pane_.viewport().cursor(), forward));
             },
         .enabled =
             [this] { return pane_.changes() != nullptr && !pane_.changes()->hunks.empty(); }});
  add({"edit.copy",
       "Copy as exact MIR",
       Menu::File,
       {"Ctrl+C"},
       [this] { copyText(app_, pane_.viewport().rangeText()); },
       hasCursor});
  add({"edit.copy-function", "Copy the function's body", Menu::File, {"Ctrl+Shift+C"}, [this] {
         copyText(app_, printBody(pane_.viewport().sides()->listing(pane_.own()).snapshot()));
       }});
  add({.id = "fold.toggle",
       .title = "Fold or unfold this block",
       .menu = Menu::View,
       .keys = {"Space"},
       .run =
           [this] {
             Viewport &viewport = pane_.viewport();
             const Listing &listing = viewport.sides()->listing(Side::After);
             const std::vector<Line> &lines = viewport.sides()->diff().linesOfAfter;
             const auto next = std::ranges::upper_bound(lines, *viewport.cursor());
             if (next != lines.begin())
               viewport.toggleFold(
                   listing.block(listing.blockOf(idAt<Row>(next - lines.begin() - 1)))
                       .block->header.id);
           },
       .enabled = hasCursor});
  add({"fold.all", "Fold or unfold all blocks", Menu::View, {"Shift+Space"}, [this] {
         pane_.viewport().foldAll(pane_.viewport().folded().empty());
       }});
}

void ListingArea::moveCursor(double lines, bool extend) {
  const Viewport &viewport = pane_.viewport();
  const LineMap &map = viewport.map();
  const double from = viewport.cursor() ? static_cast<double>(map.shownAt(*viewport.cursor()))
                                        : viewport.scroll() - (lines > 0 ? 1 : -1);
  const double to = std::clamp(from + lines, 0.0, static_cast<double>(map.size() - 1));
  pane_.moveTo(map.lineAt(static_cast<std::size_t>(to)), extend);
}

void ListingArea::jumpAmong(std::vector<Line> lines, bool forward, std::string_view none) {
  std::ranges::sort(lines);
  if (lines.empty())
    app_.messages.inform(std::string(none));
  else
    pane_.moveTo(neighbourIn(lines, pane_.viewport().cursor(), forward));
}

void ListingArea::addJumps() {
  const auto linesOf = [this](std::vector<Row> Interval::*rows) {
    const Sides &sides = *pane_.viewport().sides();
    std::vector<Line> lines;
    for (const Interval &interval :
         sides.view(pane_.own())->liveness().overlapping(*app_.selection().reg))
      for (const Row row : interval.*rows)
        lines.push_back(sides.diff().lineOf(pane_.own(), row));
    return lines;
  };
  const auto copies = [this] {
    const Sides &sides = *pane_.viewport().sides();
    std::vector<Line> lines;
    for (const InsertedCopy &copy : sides.view(pane_.own())->inserted())
      lines.push_back(sides.diff().lineOf(pane_.own(), copy.row));
    return lines;
  };
  for (const bool forward : {true, false}) {
    const auto jump = [&](std::string_view name, std::string_view key, std::function<void()> run) {
      add({fmt::format("jump.{}-{}", forward ? "next" : "previous", name),
           fmt::format("{} {}", forward ? "Next" : "Previous", name),
           forward ? Menu::Go : Menu::None,
           {fmt::format("{}{}", forward ? "" : "Shift+", key)},
           std::move(run)});
    };
    for (const auto &[name, key, rows] :
         {std::tuple("use", "R", &Interval::uses), {"def", "O", &Interval::defs}})
      jump(name, key, [this, linesOf, forward, name, rows] {
        if (!app_.selection().reg)
          return app_.messages.inform("Click a register first");
        jumpAmong(linesOf(rows), forward,
                  fmt::format("{} has no {} here", compactName(*app_.selection().reg), name));
      });
    jump("inserted copy", "C",
         [this, copies, forward] { jumpAmong(copies(), forward, "This pass inserted no copy"); });
  }
}

PaneContent ListingArea::content() const {
  return {app_.showsPair() ? app_.pairScene : app_.scene, app_.ownSide(), search_.text(),
          search_.hits()};
}

void ListingArea::update() {
  pane_.follow(content());
  search_.update(pane_);
}

void ListingArea::draw() {
  const auto listing = [&] {
    drawCaptions(app_);
    pane_.draw(content());
  };
  child("listing", ImGui::GetContentRegionAvail(), listing,
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
}

} // namespace mirscope::gui
