#include "analysis/copies/strands.h"

#include "support/disjoint_sets.h"

#include <algorithm>

namespace mirscope {
namespace {

struct Parts {
  /// For each node, its part or `Strands::none`.
  std::vector<std::uint32_t> ofNode;
  /// For each part, a hash of its moves in any order.
  std::vector<std::uint64_t> shapes;
};

std::uint64_t scatter(std::uint64_t value) {
  value = (value + 1) * 0x9E3779B97F4A7C15U;
  return (value ^ (value >> 29U)) * 0xBF58476D1CE4E5B9U;
}

/// One part can span the function, so this walks the nodes in their own order, and not part by
/// part, which would miss the cache at each node.
Parts findParts(const ValueFlow &flow, std::span<const std::uint32_t> kinds) {
  const auto count = static_cast<std::uint32_t>(flow.nodes.size());
  DisjointSets sets(count);
  for (const ValueFlow::Edge &edge : flow.edges)
    sets.join(edge.from, edge.to);
  Parts parts{std::vector(count, Strands::none)};
  for (std::uint32_t node = 0; node < count; ++node)
    if (flow.nodes[node].role == ChainNode::Role::Move) {
      std::uint32_t &part = parts.ofNode[sets.leader(node)];
      if (part == Strands::none) {
        part = static_cast<std::uint32_t>(parts.shapes.size());
        parts.shapes.push_back(0);
      }
      parts.shapes[part] += scatter(kinds[node]);
    }
  for (std::uint32_t node = 0; node < count; ++node)
    parts.ofNode[node] = parts.ofNode[sets.leader(node)];
  return parts;
}

DisjointSets joinTuples(const ValueFlow &flow, const Parts &parts) {
  DisjointSets sets(parts.shapes.size());
  // One of each shape in the present tuple.
  std::vector<std::uint32_t> seen;
  for (std::size_t i = 0; i < flow.nodes.size() && flow.nodes[i].row != Row{}; ++i) {
    const ValueFlow::Node &node = flow.nodes[i];
    if (i > 0 && node.tuple != flow.nodes[i - 1].tuple)
      seen.clear();
    const std::uint32_t part = parts.ofNode[i];
    if (const Place &place = flow.placeOf(node); part == Strands::none || place.reg.halves == 1 ||
                                                 (place.lane && node.role != ChainNode::Role::Move))
      continue;
    const auto alike = std::ranges::find(seen, parts.shapes[part],
                                         [&](std::uint32_t other) { return parts.shapes[other]; });
    if (alike != seen.end())
      sets.join(*alike, part);
    else
      seen.push_back(part);
  }
  return sets;
}

} // namespace

Strands findStrands(const ValueFlow &flow, std::span<const std::uint32_t> kinds) {
  Parts parts = findParts(flow, kinds);
  DisjointSets sets = joinTuples(flow, parts);
  Strands strands{.ofNode = std::move(parts.ofNode)};
  std::vector<std::uint32_t> ofLeader(parts.shapes.size(), Strands::none);
  for (std::uint32_t part = 0; part < parts.shapes.size(); ++part) {
    std::uint32_t &strand = ofLeader[sets.leader(part)];
    if (strand == Strands::none) {
      strand = static_cast<std::uint32_t>(strands.parts.size());
      strands.parts.push_back(0);
    }
    ++strands.parts[strand];
  }
  for (std::uint32_t &strand : strands.ofNode)
    if (strand != Strands::none)
      strand = ofLeader[sets.leader(strand)];
  return strands;
}

} // namespace mirscope
