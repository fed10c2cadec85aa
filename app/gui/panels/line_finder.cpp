#include "gui/panels/line_finder.h"

#include "gui/widgets/widgets.h"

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
  if (missing_ && ImGui::IsItemActive()) {
    ImGui::SameLine();
    label("no match", palette().warning);
  }
  if (!entered || text_.empty())
    return std::nullopt;
  // Enter takes the keyboard from the field, and the next Enter should find the next line.
  wantsFocus_ = true;
  const auto sameLetter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  const std::size_t start = found_ ? *found_ + 1 : 0;
  found_.reset();
  for (std::size_t i = 0; i < count && !found_; ++i)
    if (const std::string text = line((start + i) % count);
        !std::ranges::search(text, text_, sameLetter).empty())
      found_ = (start + i) % count;
  missing_ = !found_;
  return found_;
}

} // namespace mirscope::gui
