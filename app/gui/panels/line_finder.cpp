#include "gui/panels/line_finder.h"

#include "gui/state/app.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace mirscope::gui {

std::optional<std::size_t> LineFinder::draw(std::size_t count,
                                            const std::function<std::string(std::size_t)> &line) {
  ImGui::SameLine();
  if (std::exchange(wantsFocus_, false))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(150));
  const bool entered = textField("##find", text_, "Find", ImGuiInputTextFlags_EnterReturnsTrue);
  missing_ = missing_ && !ImGui::IsItemEdited();
  if (missing_) {
    ImGui::SameLine();
    label("no match", palette().warning);
  }
  const std::optional<bool> asked = std::exchange(pending_, std::nullopt);
  // Enter takes the keyboard from the field, and the next Enter should find the next line.
  wantsFocus_ = text_.empty() ? asked.has_value() : entered;
  if ((!entered && !asked) || text_.empty() || count == 0)
    return std::nullopt;
  const auto sameLetter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  const std::size_t stride = asked.value_or(true) ? 1 : count - 1;
  std::size_t at = found_.value_or(stride == 1 ? count - 1 : 0);
  found_.reset();
  for (std::size_t i = 0; i < count && !found_; ++i) {
    at = (at + stride) % count;
    if (const std::string text = line(at); !std::ranges::search(text, text_, sameLetter).empty())
      found_ = at;
  }
  missing_ = !found_;
  return found_;
}

void addFindCommands(App &app, std::string_view group, std::string_view where, LineFinder &finder,
                     const std::function<bool()> &shown) {
  const auto add = [&](std::string_view name, std::string title, std::string key,
                       std::function<void()> run) {
    app.commands.add({fmt::format("{}.{}", group, name),
                      std::move(title),
                      Menu::None,
                      {std::move(key)},
                      std::move(run),
                      shown});
  };
  add("find", fmt::format("Find in {}…", where), "Ctrl+F", [&finder] { finder.focus(); });
  add("find-next", fmt::format("Find next in {}", where), "F3",
      [&finder] { finder.advance(true); });
  add("find-previous", fmt::format("Find previous in {}", where), "Shift+F3",
      [&finder] { finder.advance(false); });
}

} // namespace mirscope::gui
