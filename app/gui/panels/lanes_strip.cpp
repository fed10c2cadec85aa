#include "gui/panels/lanes_strip.h"

#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {

std::optional<unsigned> laneStrip(std::span<const LaneFill> fills, unsigned waveSize, float width,
                                  std::string_view offMeaning, std::optional<unsigned> marked) {
  const float pitch = std::clamp(std::floor(width / static_cast<float>(waveSize)), 2.0F, px(10));
  const float gap = pitch > px(6) ? px(2) : 1;
  const float height = ImGui::GetTextLineHeight();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({pitch * static_cast<float>(waveSize), height});
  const auto fillOf = [&](unsigned lane) {
    return std::ranges::find_if(
        fills, [&](const LaneFill &fill) { return ((fill.lanes >> lane) & 1U) != 0; });
  };
  ImDrawList &canvas = *ImGui::GetWindowDrawList();
  for (unsigned lane = 0; lane < waveSize && ImGui::IsItemVisible(); ++lane) {
    const auto fill = fillOf(lane);
    const ImVec2 start = plus(at, {pitch * static_cast<float>(lane), 0});
    const ImVec2 end = plus(start, {pitch - gap, height});
    if (fill == fills.end())
      canvas.AddRectFilled({start.x, end.y - px(4)}, end, palette().controlHovered);
    else if (fill->isHollow)
      canvas.AddRect(start, end, fill->colour);
    else
      canvas.AddRectFilled(start, end, fill->colour);
    if (lane == marked)
      canvas.AddRectFilled({start.x - 1, end.y + 1}, {end.x + 1, end.y + px(4)}, palette().text);
  }
  if (!ImGui::IsItemHovered())
    return std::nullopt;
  const unsigned lane =
      std::min(static_cast<unsigned>((ImGui::GetMousePos().x - at.x) / pitch), waveSize - 1);
  const auto fill = fillOf(lane);
  tooltip(fmt::format("Lane {}: {}", lane, fill == fills.end() ? offMeaning : fill->meaning));
  return ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? std::optional(lane) : std::nullopt;
}

} // namespace mirscope::gui
