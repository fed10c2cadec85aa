/// Places the boxes and arrows of a directed graph, top to bottom, with Graphviz's `dot`.
///
/// `dot` cannot be interrupted, and its time grows steeply with the number of ranks that edges
/// cross. A graph that would keep it long is stacked in its given order instead, and says so.
#pragma once

#include <cstddef>
#include <vector>

namespace mirscope::graph {

/// In the units of the nodes' sizes, from the top left.
struct Coordinate {
  float x = 0;
  float y = 0;
};

struct Arrow {
  std::size_t from = 0;
  std::size_t to = 0;
  /// Closes a cycle, so it does not put `to` below `from`.
  bool back = false;

  bool operator==(const Arrow &) const = default;
};

struct Layout {
  /// The centre of each node.
  std::vector<Coordinate> nodes;
  /// For each arrow, 3n+1 points of a cubic Bezier spline from its source to its target.
  std::vector<std::vector<Coordinate>> arrows;
  Coordinate size;
  bool byGraphviz = true;
};

/// Any thread may call this. Throws `std::runtime_error` where Graphviz lacks its `dot` plugin.
Layout layOut(const std::vector<Coordinate> &nodeSizes, const std::vector<Arrow> &arrows);

} // namespace mirscope::graph
