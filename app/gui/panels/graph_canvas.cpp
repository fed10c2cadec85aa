#include "gui/panels/graph_canvas.h"

#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mirscope::gui {
namespace {

/// One size for all, so that the layout holds still from pass to pass.
constexpr graph::Coordinate blockSize{220, 58};
constexpr float readableZoom = 1;
constexpr float leastZoomWithText = 0.4F;
constexpr float leastZoom = 0.002F;
constexpr float mostZoom = 2;
constexpr float zoomPerNotch = 1.2F;

graph::Coordinate corner(graph::Coordinate centre, float side) {
  return {centre.x + (side * blockSize.x / 2), centre.y + (side * blockSize.y / 2)};
}

} // namespace

GraphPicture makeGraphPicture(PassViewRef view, const GraphPicture *earlier) {
  graph::Cfg cfg = graph::findCfg(*view);
  const bool same = earlier != nullptr && earlier->cfg.edges == cfg.edges &&
                    earlier->cfg.blocks.size() == cfg.blocks.size();
  auto layout = same ? earlier->layout
                     : std::make_shared<const graph::Layout>(
                           graph::layOut(std::vector(cfg.blocks.size(), blockSize), cfg.edges));
  return {std::move(view), std::move(cfg), std::move(layout)};
}

float GraphCanvas::scale() const { return zoom_ * px(100) / 100; }

ImVec2 GraphCanvas::toScreen(graph::Coordinate point) const {
  return plus(at_, {(size_.x / 2) + ((point.x - centre_.x) * scale()),
                    (size_.y / 2) + ((point.y - centre_.y) * scale())});
}

bool GraphCanvas::inSight(graph::Coordinate from, graph::Coordinate to) const {
  const ImVec2 a = toScreen(from);
  const ImVec2 b = toScreen(to);
  return b.x >= at_.x && b.y >= at_.y && a.x <= at_.x + size_.x && a.y <= at_.y + size_.y;
}

void GraphCanvas::frame(const graph::Layout &layout, std::optional<BlockIndex> selected) {
  const Framing framing = std::exchange(framing_, Framing::Kept);
  if (framing != Framing::Kept) {
    const float margin = blockSize.y / 2;
    const float whole = std::min(
        {size_.x / px(layout.size.x + margin), size_.y / px(layout.size.y + margin), 1.0F});
    zoom_ = std::max(whole, framing == Framing::Whole ? leastZoom : readableZoom);
    centre_ = {layout.size.x / 2, layout.size.y / 2};
    if (zoom_ > whole && framing == Framing::Readable) {
      centre_ = {layout.nodes.front().x, (size_.y / scale() / 2) - (margin / 2)};
      followed_.reset();
    }
  }
  if (std::exchange(followed_, selected) != selected && selected) {
    const graph::Coordinate node = layout.nodes[indexOf(*selected)];
    if (!inSight(node, node))
      centre_ = node;
  }
}

void GraphCanvas::followMouse() {
  const ImGuiIO &io = ImGui::GetIO();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated())
    centre_ = {centre_.x - (io.MouseDelta.x / scale()), centre_.y - (io.MouseDelta.y / scale())};
  if (!ImGui::IsItemHovered() || io.MouseWheel == 0 || io.KeyCtrl)
    return;
  // The point under the mouse stays there.
  const ImVec2 offset{io.MousePos.x - at_.x - (size_.x / 2), io.MousePos.y - at_.y - (size_.y / 2)};
  const float before = scale();
  zoom_ = std::clamp(zoom_ * std::pow(zoomPerNotch, io.MouseWheel), leastZoom, mostZoom);
  const float shift = (1 / before) - (1 / scale());
  centre_ = {centre_.x + (offset.x * shift), centre_.y + (offset.y * shift)};
}

void GraphCanvas::drawArrow(const std::vector<graph::Coordinate> &points, bool back) const {
  const auto [left, right] = std::ranges::minmax(points, {}, &graph::Coordinate::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &graph::Coordinate::y);
  if (!inSight({left.x, top.y}, {right.x, bottom.y}))
    return;
  ImDrawList *list = ImGui::GetWindowDrawList();
  const ImU32 colour = back ? palette().moved : palette().dim;
  const bool detailed = zoom_ >= leastZoomWithText;
  for (std::size_t i = 0; i + 3 < points.size(); i += 3)
    list->AddBezierCubic(toScreen(points[i]), toScreen(points[i + 1]), toScreen(points[i + 2]),
                         toScreen(points[i + 3]), colour, px(back && detailed ? 2 : 1),
                         detailed ? 0 : 3);
  if (!detailed)
    return;
  const ImVec2 tip = toScreen(points.back());
  const ImVec2 tail = toScreen(points[points.size() - 2]);
  const float angle = std::atan2(tail.y - tip.y, tail.x - tip.x);
  const auto barb = [&](float turn) {
    return plus(tip, {9 * scale() * std::cos(angle + turn), 9 * scale() * std::sin(angle + turn)});
  };
  list->AddTriangleFilled(tip, barb(-0.45F), barb(0.45F), colour);
}

bool GraphCanvas::drawBlock(const GraphPicture &picture, BlockIndex index, bool selected) const {
  const graph::Coordinate node = picture.layout->nodes[indexOf(index)];
  if (!inSight(corner(node, -1), corner(node, 1)))
    return false;
  const graph::CfgBlock &marks = picture.cfg.blocks[indexOf(index)];
  const Palette &colours = palette();
  ImDrawList *list = ImGui::GetWindowDrawList();
  const ImVec2 from = toScreen(corner(node, -1));
  const ImVec2 to = toScreen(corner(node, 1));
  list->AddRectFilled(from, to, selected ? colours.selected : colours.control);
  if (!marks.change.empty())
    list->AddRectFilled(from, to, fade(colours.changed, rowTint / 2));
  if (!marks.exec.empty())
    list->AddRectFilled(from, {from.x + (5 * scale()), to.y}, colours.exec);
  const ImU32 border = marks.loop.empty() ? colours.faint : colours.moved;
  list->AddRect(from, to, selected ? colours.accent : border, 0, 0, px(selected ? 2 : 1));
  if (zoom_ >= leastZoomWithText) {
    const std::string name = picture.view->after().block(index).name();
    const float width = px(blockSize.x - 18);
    const auto write = [&](float x, float line, ImU32 colour, const std::string &text) {
      list->AddText(ImGui::GetFont(), ImGui::GetFontSize() * zoom_,
                    plus(from, {(10 * scale()) + (x * zoom_), (4 + (17 * line)) * scale()}), colour,
                    elide(text, width - x).c_str());
    };
    write(0, 0, colours.text, name);
    write(textWidth(name + "  "), 0, marks.change.empty() ? colours.dim : colours.changed,
          marks.change.empty() ? marks.size : marks.change);
    write(0, 1, colours.moved, marks.loop);
    write(0, marks.loop.empty() ? 1 : 2, colours.exec, marks.exec);
    landmark("graph:" + name, toScreen(node));
  }
  return ImGui::IsMouseHoveringRect(from, to);
}

std::optional<BlockIndex> GraphCanvas::draw(const GraphPicture &picture,
                                            std::optional<BlockIndex> selected) {
  at_ = ImGui::GetCursorScreenPos();
  size_ = {std::max(ImGui::GetContentRegionAvail().x, 1.0F),
           std::max(ImGui::GetContentRegionAvail().y - ImGui::GetStyle().ItemSpacing.y, 1.0F)};
  const bool released = ImGui::InvisibleButton("canvas", size_);
  const bool hovered = ImGui::IsItemHovered();
  frame(*picture.layout, selected);
  followMouse();

  const UseFont font(Font::Small);
  ImGui::PushClipRect(at_, plus(at_, size_), true);
  for (std::size_t i = 0; i < picture.cfg.edges.size(); ++i)
    drawArrow(picture.layout->arrows[i], picture.cfg.edges[i].back);
  std::optional<BlockIndex> pointed;
  for (std::size_t i = 0; i < picture.cfg.blocks.size(); ++i)
    if (drawBlock(picture, idAt<BlockIndex>(i), selected == idAt<BlockIndex>(i)) && hovered)
      pointed = idAt<BlockIndex>(i);
  ImGui::PopClipRect();

  if (pointed && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
    showTooltip([&] {
      const graph::CfgBlock &marks = picture.cfg.blocks[indexOf(*pointed)];
      label(picture.view->after().block(*pointed).block->header.label);
      for (const std::string *line : {&marks.size, &marks.loop, &marks.exec, &marks.change})
        if (!line->empty())
          label(*line, palette().dim);
    });
  const ImVec2 dragged = ImGui::GetMouseDragDelta();
  return released && dragged.x == 0 && dragged.y == 0 ? pointed : std::nullopt;
}

} // namespace mirscope::gui
