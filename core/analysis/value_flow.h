/// Which writes reach which reads, dword by dword, for the places that moves touch. Copy chains are
/// the connected parts of this graph.
#pragma once

#include "analysis/copies.h"

namespace mirscope {

struct ValueFlow {
  struct Node {
    Row row;
    ChainNode::Role role;
    /// For a move: whether it costs an instruction even within a bank.
    bool isRealMove;
    Place place;
  };
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;

    auto operator<=>(const Edge &) const = default;
  };

  /// Each is one dword. In row order, but for the values that are live on entry, which come last.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

ValueFlow findValueFlow(const Listing &listing);

} // namespace mirscope
