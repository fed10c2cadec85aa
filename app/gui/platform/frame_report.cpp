#include "gui/platform/frame_report.h"

#include <nlohmann/json.hpp>

namespace mirscope::gui {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spot, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnText, text, edges, top, bottom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameReport, frames, presses, mouse, settled, state, texts,
                                   landmarks)

std::optional<Spot> FrameReport::find(const std::string &text, std::size_t nth) const {
  if (const auto named = landmarks.find(text); named != landmarks.end() && nth == 0)
    return named->second;
  for (const bool whole : {true, false})
    for (const DrawnText &piece : texts) {
      const std::size_t at = piece.text.find(text);
      if (at != std::string::npos && (piece.text == text) == whole && nth-- == 0)
        return Spot{(piece.edges[at] + piece.edges[at + text.size()]) / 2,
                    (piece.top + piece.bottom) / 2};
    }
  return std::nullopt;
}

std::string formatReport(const FrameReport &report) {
  return nlohmann::json(report).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

FrameReport parseReport(const std::string &json) { return nlohmann::json::parse(json); }

} // namespace mirscope::gui
