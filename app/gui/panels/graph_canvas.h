/// Draws a laid-out control-flow graph, which the mouse pans and zooms.
#pragma once

#include "graph/cfg.h"

#include <imgui.h>

namespace mirscope::gui {

struct GraphPicture {
  PassViewRef view;
  graph::Cfg cfg;
  /// Shared with the picture of another pass that has the same edges.
  std::shared_ptr<const graph::Layout> layout;
};

/// `earlier` may be null.
GraphPicture makeGraphPicture(PassViewRef view, const GraphPicture *earlier);

class GraphCanvas {
public:
  /// Fills the rest of the window, and keeps `selected` in sight when that changes. Returns the
  /// block that was clicked.
  std::optional<BlockIndex> draw(const GraphPicture &picture, std::optional<BlockIndex> selected);

  /// Shows the whole graph, however small that makes it.
  void fit() { framing_ = Framing::Whole; }
  /// Shows as much as stays readable.
  void restart() { framing_ = Framing::Readable; }
  float zoom() const { return zoom_; }

private:
  enum class Framing : std::uint8_t { Kept, Whole, Readable };

  float scale() const;
  ImVec2 toScreen(graph::Coordinate point) const;
  bool inSight(graph::Coordinate from, graph::Coordinate to) const;
  void frame(const graph::Layout &layout, std::optional<BlockIndex> selected);
  void followMouse();
  void drawArrow(const std::vector<graph::Coordinate> &points, bool back) const;
  /// Returns whether the mouse is over it.
  bool drawBlock(const GraphPicture &picture, BlockIndex index, bool selected) const;

  Framing framing_ = Framing::Readable;
  /// The point of the graph that is in the middle of the canvas.
  graph::Coordinate centre_;
  float zoom_ = 1;
  ImVec2 at_;
  ImVec2 size_;
  std::optional<BlockIndex> followed_;
};

} // namespace mirscope::gui
