// One field that finds a command, a pass, a function, a block or a register.
#include "analysis/history/input_places.h"
#include "gui/commands/command_table.h"
#include "gui/panels/panel.h"
#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"
#include "support/demangle.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

struct Choice {
  std::string title;
  std::string aside;
  std::function<void()> run;
  /// Lower is better.
  int rank = 0;
  std::size_t order = 0;
};

/// Every word of `query` must be in the title. One that equals or starts with it comes first.
std::optional<int> rankOf(std::string_view title, const std::string &query) {
  const std::string text = lowerCase(title);
  for (const std::string_view word : split(query, ' '))
    if (!contains(text, word))
      return std::nullopt;
  if (text == query || text == query + "…")
    return 0;
  return text.starts_with(query) ? 1 : (contains(text, query) ? 2 : 3);
}

/// Reads `%5`, `$vgpr0`, and `v4` or `s[6:7]` as the listing writes them.
std::optional<Reg> typedReg(std::string_view text) {
  if (const auto reg = parseReg(text))
    return reg;
  if (consume(text, "slot"))
    return parseReg(fmt::format("%stack.{}", trim(text)));
  if (text == "exec" || text == "vcc" || text == "scc" || text == "m0")
    return parseReg(fmt::format("${}", text));
  if (text.empty() || !contains("vsa", text.substr(0, 1)))
    return std::nullopt;
  const char file = text.front();
  text.remove_prefix(1);
  consume(text, "[");
  const auto number = parseNumber<unsigned>(text.substr(0, text.find_first_of(":]")));
  return number ? parseReg(fmt::format("${}gpr{}", file, *number)) : std::nullopt;
}

class PalettePanel : public Panel {
public:
  explicit PalettePanel(App &app) : app_(app) {
    app.commands.add({.id = "palette.open",
                      .title = "Search or command…",
                      .menu = Menu::Go,
                      .keys = {"Ctrl+P", "Ctrl+Shift+P"},
                      .run = [this] { open(Scope::All); },
                      .needsPass = false});
    app.commands.add({"palette.place", "Go to a block or register…", Menu::Go, {"Ctrl+G"}, [this] {
                        open(Scope::Places);
                      }});
    app.commands.add({"function.choose", "Go to a function…", Menu::Go, {"Ctrl+Shift+O"}, [this] {
                        open(Scope::Functions);
                      }});
  }

  void drawOverlay() override {
    constexpr std::array titles{"Search or command", "Go to a block or register",
                                "Go to a function"};
    dialog(titles.at(indexOf(scope_)), open_, px(620), [this] { drawContent(); });
  }

private:
  enum class Scope : std::uint8_t { All, Places, Functions };

  void open(Scope scope) {
    scope_ = scope;
    open_ = wantsFocus_ = true;
    typed_.clear();
    input_ = app_.hasPass() ? findInputPlaces(app_.run(), app_.position().function) : InputPlaces();
    gather();
  }

  void offer(std::string title, std::string aside, std::function<void()> run) {
    if (const auto rank = rankOf(title, query_))
      choices_.push_back(
          {std::move(title), std::move(aside), std::move(run), *rank, choices_.size()});
  }

  void gather() {
    query_ = lowerCase(trim(typed_));
    choices_.clear();
    current_ = 0;
    following_ = true;
    generation_ = app_.document.generation();
    if (scope_ == Scope::All)
      for (const Command &command : app_.commands.all())
        if (app_.commands.enabled(command) && !command.id.starts_with("extend.") &&
            !command.id.starts_with("cursor."))
          offer((command.menu == Menu::Export ? "Export: " : "") + command.title,
                command.keys.empty() ? "" : command.keys.front(), command.run);
    if (app_.hasPass() && scope_ != Scope::Places)
      offerFunctionsAndPasses();
    if (app_.scene.listed() && scope_ != Scope::Functions)
      offerPlaces(app_.scene.listed()->after());
    std::ranges::sort(choices_, {},
                      [](const Choice &choice) { return std::pair(choice.rank, choice.order); });
  }

  void offerFunctionsAndPasses() {
    std::set<FunctionIndex> suspect;
    for (const Finding *finding : app_.findings.of(app_.position().run).list)
      suspect.insert(finding->position.function);
    for (std::size_t i = 0; i < app_.run().functions.size(); ++i) {
      const auto function = idAt<FunctionIndex>(i);
      offer(demangled(app_.run().functions[i].info.name),
            suspect.contains(function) ? "function with findings" : "function",
            [this, function] { goToFunction(app_, function); });
    }
    for (std::size_t i = 0; scope_ == Scope::All && i < app_.function().passes.size(); ++i)
      offer(app_.function().label(idAt<PassIndex>(i)),
            app_.function().passes[i]->changed ? "pass" : "pass, no change",
            [this, i] { app_.navigation.go(app_.at(idAt<PassIndex>(i))); });
  }

  void goToBlock(BlockId id) {
    app_.navigation.select({.reg = app_.selection().reg});
    app_.commands.defer([this, id] { app_.navigation.showBlock(id); });
  }

  void offerPlaces(const Listing &listing) {
    const std::optional<Reg> reg = typedReg(trim(typed_));
    if (reg)
      choices_.push_back({compactName(*reg), "register", [this, reg] { goToReg(reg->whole()); }});
    const std::string blockName = (parseNumber<unsigned>(query_) ? "bb." : "") + query_;
    for (const ListedBlock &block : listing.blocks()) {
      const std::size_t before = choices_.size();
      offer(block.block->header.label, "block",
            [this, id = block.block->header.id] { goToBlock(id); });
      if (choices_.size() != before && block.name() == blockName)
        choices_.back().rank = 0;
    }
    if (const auto own = reg ? input_.registers.find(reg->whole()) : input_.registers.end();
        own != input_.registers.end() && own->second != own->first) {
      const bool listed = app_.scene.listed()->after().regInfo(*reg).bits != 0;
      choices_.push_back(
          {fmt::format("{} of the input, here {}", trim(typed_), compactName(own->second)),
           "register", [this, now = own->second] { goToReg(now); }, listed ? 0 : -1,
           choices_.size()});
    }
    for (const auto &[number, id] : input_.blocks)
      if (const auto block = listing.findBlock(id);
          block && fmt::format("bb.{}", indexOf(number)) == blockName &&
          listing.block(*block).name() != blockName)
        choices_.push_back(
            {fmt::format("{} of the input, here {}", blockName, listing.block(*block).name()),
             "block", [this, id] { goToBlock(id); }, 0, choices_.size()});
  }

  void goToReg(Reg reg) {
    app_.navigation.select({.reg = reg});
    const PassViewRef &view = app_.scene.analysed();
    if (view && view->liveness().overlapping(reg).empty() &&
        app_.scene.sides()->view(Side::Before)->liveness().overlapping(reg).empty() &&
        bankOf(reg) != Bank::Special)
      app_.messages.inform(compactName(reg) + " is not live anywhere after this pass");
  }

  void choose(const Choice &choice) {
    open_ = false;
    app_.commands.defer([this, run = choice.run] {
      if (generation_ == app_.document.generation())
        run();
    });
  }

  void drawChoices() {
    const float pitch = ImGui::GetTextLineHeightWithSpacing();
    const float top = static_cast<float>(current_) * pitch;
    if (std::exchange(following_, false))
      ImGui::SetScrollY(
          std::min(std::max(ImGui::GetScrollY(), top + pitch - ImGui::GetWindowHeight()), top));
    ImGui::SetCursorPosY(px(3));
    visibleRows(choices_.size(), [this](std::size_t i) {
      const Choice &choice = choices_[i];
      if (listRow(i == current_))
        choose(choice);
      const ImVec2 at = ImGui::GetCursorScreenPos();
      const float room = ImGui::GetContentRegionAvail().x - textWidth(choice.aside) - px(8);
      drawText({at.x + room, at.y}, palette().dim, choice.aside);
      ImGui::SetCursorPosX(px(8));
      label(elide(choice.title, room - px(20)));
    });
    if (choices_.empty())
      label("Nothing has this name.", palette().dim);
  }

  void drawContent() {
    constexpr std::array hints{"A command, a pass, a function, bb.3 or %12",
                               "bb.3, %12, v4 or slot 0", "A part of its name"};
    if (std::exchange(wantsFocus_, false))
      ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    if (textField("##query", typed_, hints.at(indexOf(scope_))))
      gather();
    if (!choices_.empty() && (keyPressed("Down") || keyPressed("Up"))) {
      current_ = (current_ + (keyPressed("Down") ? 1 : choices_.size() - 1)) % choices_.size();
      following_ = true;
    }
    child("choices", {0, 12 * ImGui::GetTextLineHeightWithSpacing()}, [this] { drawChoices(); });
    if (keyPressed("Enter") && !choices_.empty())
      choose(choices_[current_]);
    wantsFocus_ = keyPressed("Enter");
  }

  App &app_;
  Scope scope_ = Scope::All;
  bool open_ = false;
  bool wantsFocus_ = false;
  bool following_ = false;
  InputPlaces input_;
  std::string typed_;
  std::string query_;
  std::vector<Choice> choices_;
  std::size_t current_ = 0;
  Generation generation_{};
};

} // namespace

std::unique_ptr<Panel> makePalette(App &app) { return std::make_unique<PalettePanel>(app); }

} // namespace mirscope::gui
