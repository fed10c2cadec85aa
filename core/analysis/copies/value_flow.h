/// Which writes reach which reads, dword by dword, for the places that moves touch. Copy chains are
/// the connected parts of this graph.
#pragma once

#include "analysis/copies/copies.h"

namespace mirscope {

/// A position in `ValueFlow::places`.
enum class PlaceIndex : std::uint32_t {};
/// A position in `ValueFlow::nodes`.
using NodeIndex = std::uint32_t;

struct ValueFlow {
  struct Node {
    Row row;
    PlaceIndex place;
    ChainNode::Role role;
    bool isRealMove;
    /// The same for the nodes of a row that are the dwords of one tuple.
    std::uint16_t tuple = 0;
  };
  struct Edge {
    NodeIndex from;
    NodeIndex to;
  };

  std::vector<Place> places;
  /// Each is one dword. In row order, but for the values that are live on entry, which come last.
  std::vector<Node> nodes;
  std::vector<Edge> edges;

  const Place &placeOf(const Node &node) const { return places[indexOf(node.place)]; }
};

ValueFlow findValueFlow(const Listing &listing);

} // namespace mirscope
