// Recovers text from a frame's triangles: each glyph is a quad with its own place in the font
// texture. So a test sees what was really drawn, whoever drew it.
#include "gui/platform/frame_report.h"
#include "gui/platform/imgui_version.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

bool holds(const ImVec4 &bounds, ImVec2 point) {
  return point.x >= bounds.x && point.x < bounds.z && point.y >= bounds.y && point.y < bounds.w;
}

class TextReader {
public:
  TextReader() {
    for (const imgui::Glyph &glyph : imgui::glyphs())
      glyphs_.emplace(std::pair(glyph.shape.U0, glyph.shape.V0), glyph);
  }

  void read(const ImDrawList &list) {
    if (const auto covered = imgui::popupBounds(list))
      std::erase_if(texts_, [&](const DrawnText &text) {
        return text.edges.back() > covered->x && text.edges.front() < covered->z &&
               text.bottom > covered->y && text.top < covered->w;
      });
    for (const ImDrawCmd &command : list.CmdBuffer) {
      const ImDrawVert *vertices = list.VtxBuffer.Data + command.VtxOffset;
      const ImDrawIdx *indices = list.IdxBuffer.Data + command.IdxOffset;
      for (unsigned i = 0; i < command.ElemCount; i += 3)
        readQuad(vertices[indices[i]], vertices[indices[i + 1]], command.ClipRect);
    }
  }

  std::vector<DrawnText> take() { return std::move(texts_); }

private:
  void readQuad(const ImDrawVert &corner, const ImDrawVert &next, const ImVec4 &clip) {
    const auto found = glyphs_.find({corner.uv.x, corner.uv.y});
    if (found == glyphs_.end() || next.pos.y != corner.pos.y || next.uv.y != corner.uv.y)
      return;
    const auto &[shape, lineHeight, spaceWidth] = found->second;
    const ImVec2 pen(corner.pos.x - shape.X0, std::round(corner.pos.y - shape.Y0));
    if (!holds(clip, {pen.x + (shape.AdvanceX / 2), pen.y + (lineHeight / 2)}))
      return;
    const float gap = texts_.empty() ? FLT_MAX : (pen.x - texts_.back().edges.back()) / spaceWidth;
    if (gap < -0.4F || gap > 1.4F || texts_.back().top != pen.y)
      texts_.push_back({{}, {pen.x}, pen.y, pen.y + lineHeight});
    else if (gap > 0.6F)
      append(" ", pen.x);
    append(imgui::utf8(shape.Codepoint), pen.x + shape.AdvanceX);
  }

  void append(std::string_view character, float right) {
    texts_.back().text += character;
    texts_.back().edges.insert(texts_.back().edges.end(), character.size(), right);
  }

  std::map<std::pair<float, float>, imgui::Glyph> glyphs_;
  std::vector<DrawnText> texts_;
};

} // namespace

std::vector<DrawnText> readBackText() {
  TextReader reader;
  const ImDrawData &frame = *ImGui::GetDrawData();
  for (int i = 0; i < frame.CmdListsCount; ++i)
    reader.read(*frame.CmdLists[i]);
  return reader.take();
}

} // namespace mirscope::gui
