#include "analysis/copies.h"

#include "analysis/assigned_banks.h"
#include "analysis/value_flow.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace mirscope {
namespace {

using Role = ChainNode::Role;
using NodeIndices = std::vector<std::uint32_t>;

/// The connected parts of the flow that hold a move, each in row order.
std::vector<NodeIndices> findParts(const ValueFlow &flow) {
  NodeIndices leaders(flow.nodes.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](std::uint32_t node) {
    while (leaders[node] != node)
      node = leaders[node] = leaders[leaders[node]];
    return node;
  };
  for (const ValueFlow::Edge &edge : flow.edges)
    leaders[leader(edge.to)] = leader(edge.from);
  std::vector<NodeIndices> parts;
  NodeIndices partOfLeader(flow.nodes.size());
  for (std::uint32_t node = 0; node < flow.nodes.size(); ++node)
    if (flow.nodes[node].role == Role::Move && partOfLeader[leader(node)] == 0) {
      parts.emplace_back();
      partOfLeader[leader(node)] = static_cast<std::uint32_t>(parts.size());
    }
  for (const bool liveIns : {true, false})
    for (std::uint32_t node = 0; node < flow.nodes.size(); ++node)
      if ((flow.nodes[node].row == Row{}) == liveIns && partOfLeader[leader(node)] != 0)
        parts[partOfLeader[leader(node)] - 1].push_back(node);
  return parts;
}

/// Marks the moves that cross banks, and those that come back to a bank that the value has left.
void markCrossings(std::vector<ChainNode> &nodes) {
  const auto bit = [](Bank bank) { return 1U << indexOf(bank); };
  std::vector<unsigned> earlierBanks(nodes.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t i = 0; i < nodes.size(); ++i)
      for (const std::uint32_t source : nodes[i].sources) {
        const unsigned banks = earlierBanks[i] | earlierBanks[source] | bit(nodes[source].bank);
        changed |= std::exchange(earlierBanks[i], banks) != banks;
        if (nodes[i].role == Role::Move && crossesBanks(nodes[source].bank, nodes[i].bank)) {
          nodes[i].crossesBanks = true;
          nodes[i].roundTrip |= (earlierBanks[source] & bit(nodes[i].bank)) != 0;
        }
      }
  }
}

/// Of the nodes with `role` that `next` leads to from `start`, the nearest in the deepest loop.
std::optional<std::uint32_t> nearest(const Listing &listing, const std::vector<ChainNode> &nodes,
                                     std::uint32_t start, Role role,
                                     const std::vector<NodeIndices> &next) {
  const auto depth = [&](std::uint32_t node) { return listing.loopDepth(nodes[node].row); };
  std::optional<std::uint32_t> best;
  NodeIndices queue{start};
  std::vector<bool> seen(nodes.size());
  for (std::size_t i = 0; i < queue.size(); ++i) {
    if (nodes[queue[i]].role == role && (!best || depth(queue[i]) > depth(*best)))
      best = queue[i];
    for (const std::uint32_t node : next[queue[i]])
      if (!seen[node]) {
        seen[node] = true;
        queue.push_back(node);
      }
  }
  return best;
}

void findForcingPair(const Listing &listing, CopyChain &chain, std::uint32_t crossing) {
  std::vector<NodeIndices> sources;
  std::vector<NodeIndices> readers(chain.nodes.size());
  for (const ChainNode &node : chain.nodes) {
    for (const std::uint32_t source : node.sources)
      readers[source].push_back(static_cast<std::uint32_t>(sources.size()));
    sources.push_back(node.sources);
  }
  chain.forcingDef = nearest(listing, chain.nodes, crossing, Role::Def, sources);
  chain.forcingUse = nearest(listing, chain.nodes, crossing, Role::Use, readers);
}

class ChainBuilder {
public:
  ChainBuilder(const Listing &listing, const CapturedLiveness *captured)
      : listing_(listing), banks_(listing, captured), flow_(findValueFlow(listing)),
        positions_(flow_.nodes.size()) {}

  CopyChains run() {
    const std::vector<NodeIndices> parts = findParts(flow_);
    groupSources();
    std::unordered_map<std::size_t, std::size_t> chainByPath;
    for (const NodeIndices &part : parts) {
      const auto [known, added] = chainByPath.try_emplace(pathHash(part));
      if (added || !widen(result_.chains[known->second], part)) {
        known->second = result_.chains.size();
        result_.chains.push_back(makeChain(part));
      }
    }
    for (CopyChain &chain : result_.chains) {
      chain.cost *= chain.dwords;
      for (ChainNode &node : chain.nodes)
        node.place.reg = shortest(node.place.reg);
    }
    std::ranges::stable_sort(result_.chains, std::greater(), &CopyChain::cost);
    indexByRow();
    return std::move(result_);
  }

private:
  void indexByRow() {
    const auto forEachEntry = [&](auto visit) {
      for (std::size_t i = 0; i < result_.chains.size(); ++i) {
        std::optional<Row> last;
        for (const ChainNode &node : result_.chains[i].nodes)
          if (std::exchange(last, node.row) != node.row)
            visit(node.row, idAt<ChainIndex>(i));
      }
    };
    std::vector<std::size_t> next(listing_.size() + 1);
    forEachEntry([&](Row row, ChainIndex) { ++next[indexOf(row) + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    result_.byRow.resize(next.back());
    forEachEntry(
        [&](Row row, ChainIndex chain) { result_.byRow[next[indexOf(row)]++] = {row, chain}; });
  }

  void groupSources() {
    firstSource_.assign(flow_.nodes.size() + 2, 0);
    for (const ValueFlow::Edge &edge : flow_.edges)
      ++firstSource_[edge.to + 2];
    std::partial_sum(firstSource_.begin(), firstSource_.end(), firstSource_.begin());
    sources_.resize(flow_.edges.size());
    for (const ValueFlow::Edge &edge : flow_.edges)
      sources_[firstSource_[edge.to + 1]++] = edge.from;
  }

  std::size_t pathHash(const NodeIndices &part) const {
    std::size_t hash = 0;
    for (const std::uint32_t node : part)
      hash = (hash * 1000003) + indexOf(flow_.nodes[node].row);
    return hash;
  }

  /// Adds the dword that `part` carries to a chain, if it goes the same way right beside it.
  bool widen(CopyChain &chain, const NodeIndices &part) const {
    const auto beside = [&](const ChainNode &node, std::uint32_t index) {
      const ValueFlow::Node &other = flow_.nodes[index];
      return node.row == other.row && node.role == other.role &&
             node.place.lane == other.place.lane &&
             node.place.reg.part(chain.dwords) == other.place.reg;
    };
    if (!std::ranges::equal(chain.nodes, part, beside))
      return false;
    ++chain.dwords;
    for (ChainNode &node : chain.nodes)
      node.place.reg.halves += 2;
    return true;
  }

  CopyChain makeChain(const NodeIndices &part) {
    CopyChain chain{.dwords = 1};
    for (std::uint32_t i = 0; i < part.size(); ++i)
      positions_[part[i]] = i;
    chain.nodes.reserve(part.size());
    for (const std::uint32_t index : part) {
      const ValueFlow::Node &from = flow_.nodes[index];
      ChainNode &node = chain.nodes.emplace_back(
          ChainNode{from.role, from.row, from.place, banks_.of(from.place.reg)});
      for (std::uint32_t i = firstSource_[index]; i < firstSource_[index + 1]; ++i)
        if (std::ranges::count(node.sources, positions_[sources_[i]]) == 0)
          node.sources.push_back(positions_[sources_[i]]);
    }
    markCrossings(chain.nodes);
    tally(chain, part);
    return chain;
  }

  void tally(CopyChain &chain, const NodeIndices &part) const {
    constexpr double loopWeight = 8;
    std::optional<std::uint32_t> costliest;
    for (std::uint32_t i = 0; i < part.size(); ++i) {
      const ChainNode &node = chain.nodes[i];
      if (node.role != Role::Move)
        continue;
      const unsigned depth = listing_.loopDepth(node.row);
      ++chain.moves;
      chain.crossings += node.crossesBanks ? 1 : 0;
      chain.roundTrips += node.roundTrip ? 1 : 0;
      chain.loopDepth = std::max(chain.loopDepth, depth);
      if (node.crossesBanks || flow_.nodes[part[i]].isRealMove)
        chain.cost += std::pow(loopWeight, depth);
      if (node.crossesBanks &&
          (!costliest || depth > listing_.loopDepth(chain.nodes[*costliest].row)))
        costliest = i;
    }
    if (costliest)
      findForcingPair(listing_, chain, *costliest);
  }

  /// `%5` for `%5.sub0` where that is all of it.
  Reg shortest(Reg reg) const {
    return !reg.isPhysical() && reg.firstHalf == 0 &&
                   listing_.regInfo(reg.whole()).dwords() == reg.dwords()
               ? reg.whole()
               : reg;
  }

  const Listing &listing_;
  AssignedBanks banks_;
  ValueFlow flow_;
  /// The sources of flow node N are `sources_[firstSource_[N]..firstSource_[N + 1]]`.
  NodeIndices firstSource_;
  NodeIndices sources_;
  NodeIndices positions_;
  CopyChains result_;
};

} // namespace

std::vector<ChainIndex> CopyChains::through(Row row) const {
  std::vector<ChainIndex> found;
  for (auto it = std::ranges::lower_bound(byRow, std::pair(row, ChainIndex{}));
       it != byRow.end() && it->first == row; ++it)
    found.push_back(it->second);
  return found;
}

CopyChains findCopyChains(const Listing &listing, const CapturedLiveness *captured) {
  return ChainBuilder(listing, captured).run();
}

} // namespace mirscope
