#include "analysis/copies/copies.h"

#include "analysis/copies/strands.h"
#include "analysis/liveness/assigned_banks.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mirscope {
namespace {

using Role = ChainNode::Role;
using NodeIndices = std::vector<std::uint32_t>;

/// Finds what one chain after another does between banks, and what that costs.
class ChainJudge {
public:
  explicit ChainJudge(const Listing &listing) : listing_(listing) {}

  /// Marks the moves that cross banks, and those that come back to a bank that the value has left.
  void markCrossings(std::span<ChainNode> nodes) {
    const auto bit = [](Bank bank) { return 1U << indexOf(bank); };
    earlierBanks_.assign(nodes.size(), 0);
    for (bool again = true; again;) {
      bool changed = false;
      bool loops = false;
      for (std::size_t i = 0; i < nodes.size(); ++i)
        for (const std::uint32_t source : nodes[i].sources) {
          const unsigned banks = earlierBanks_[i] | earlierBanks_[source] | bit(nodes[source].bank);
          changed |= std::exchange(earlierBanks_[i], banks) != banks;
          loops |= source >= i;
          if (nodes[i].role == Role::Move && crossesBanks(nodes[source].bank, nodes[i].bank)) {
            nodes[i].crossesBanks = true;
            nodes[i].roundTrip |= (earlierBanks_[source] & bit(nodes[i].bank)) != 0;
          }
        }
      again = changed && loops;
    }
  }

  void tally(CopyChain &chain) {
    constexpr int loopWeightLog2 = 3;
    std::optional<std::uint32_t> costliest;
    for (std::uint32_t i = 0; i < chain.nodes.size(); ++i) {
      const ChainNode &node = chain.nodes[i];
      if (node.role != Role::Move)
        continue;
      const unsigned depth = listing_.loopDepth(node.row);
      ++chain.moves;
      chain.crossings += node.crossesBanks ? 1 : 0;
      chain.roundTrips += node.roundTrip ? 1 : 0;
      chain.loopDepth = std::max(chain.loopDepth, depth);
      if (node.crossesBanks || node.isRealMove)
        chain.cost += depth == 0 ? 1 : std::ldexp(1, loopWeightLog2 * static_cast<int>(depth));
      if (node.crossesBanks &&
          (!costliest || depth > listing_.loopDepth(chain.nodes[*costliest].row)))
        costliest = i;
    }
    chain.cost *= chain.dwords;
    if (costliest)
      findForcingPair(chain, *costliest);
  }

private:
  /// Of the nodes with `role` that `next` leads to from `start`, the nearest in the deepest loop.
  template <class Next>
  std::optional<std::uint32_t> nearest(const CopyChain &chain, std::uint32_t start, Role role,
                                       Next next) {
    const auto depth = [&](std::uint32_t at) { return listing_.loopDepth(chain.nodes[at].row); };
    std::optional<std::uint32_t> best;
    queue_.assign(1, start);
    seen_.assign(chain.nodes.size(), 0);
    for (std::size_t i = 0; i < queue_.size(); ++i) {
      if (chain.nodes[queue_[i]].role == role && (!best || depth(queue_[i]) > depth(*best)))
        best = queue_[i];
      for (const std::uint32_t node : next(queue_[i]))
        if (std::exchange(seen_[node], 1) == 0)
          queue_.push_back(node);
    }
    return best;
  }

  void findForcingPair(CopyChain &chain, std::uint32_t crossing) {
    readers_.assign(chain.nodes.size(), [&](auto add) {
      for (std::uint32_t i = 0; i < chain.nodes.size(); ++i)
        for (const std::uint32_t source : chain.nodes[i].sources)
          add(source, i);
    });
    chain.forcingDef =
        nearest(chain, crossing, Role::Def, [&](auto node) { return chain.nodes[node].sources; });
    chain.forcingUse =
        nearest(chain, crossing, Role::Use, [&](auto node) { return readers_[node]; });
  }

  const Listing &listing_;
  std::vector<unsigned> earlierBanks_;
  Groups<std::uint32_t> readers_;
  NodeIndices queue_;
  std::vector<std::uint8_t> seen_;
};

class ChainBuilder {
public:
  ChainBuilder(const Listing &listing, const CapturedLiveness *captured)
      : listing_(listing), banks_(listing, captured), flow_(findValueFlow(listing)),
        strands_(findStrands(flow_)) {}

  CopyChains run() {
    const std::vector<std::span<ChainNode>> nodes = makeNodes();
    ChainJudge judge(listing_);
    std::vector<CopyChain> chains;
    chains.reserve(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      judge.markCrossings(nodes[i]);
      judge.tally(chains.emplace_back(CopyChain{nodes[i], strands_.strands[i].dwords}));
    }
    NodeIndices order(chains.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](auto i) { return chains[i].cost; });
    CopyChains result{.storage = storage_};
    std::vector<ChainIndex> ranks(chains.size());
    result.chains.reserve(chains.size());
    for (const std::uint32_t i : order) {
      ranks[i] = idAt<ChainIndex>(result.chains.size());
      result.chains.push_back(chains[i]);
    }
    result.byRow.assign(listing_.size(), [&](auto add) {
      for (std::size_t node = 0; node < flow_.nodes.size(); ++node)
        if (const Strands::Seat seat = strands_.seats[node]; seat.isTaken())
          add(indexOf(flow_.nodes[node].row), ranks[seat.strand]);
    });
    return result;
  }

private:
  /// Those of each strand.
  std::vector<std::span<ChainNode>> makeNodes() {
    std::size_t total = 0;
    for (const Strands::Strand &strand : strands_.strands)
      total += strand.nodes;
    storage_->nodes.resize(total);
    // The nodes point into this, so it must never move.
    storage_->sources.reserve(flow_.edges.size());
    std::vector<std::span<ChainNode>> nodes;
    std::span<ChainNode> rest = storage_->nodes;
    for (const Strands::Strand &strand : strands_.strands) {
      nodes.push_back(rest.first(strand.nodes));
      rest = rest.subspan(strand.nodes);
    }
    Groups<std::uint32_t> sources;
    sources.assign(flow_.nodes.size(), [&](auto add) {
      for (const ValueFlow::Edge &edge : flow_.edges)
        if (strands_.seats[edge.to].isTaken())
          add(edge.to, strands_.seats[edge.from].position);
    });
    for (std::size_t i = 0; i < flow_.nodes.size(); ++i)
      if (const Strands::Seat seat = strands_.seats[i]; seat.isTaken())
        fillNode(nodes[seat.strand][seat.position], flow_.nodes[i],
                 strands_.strands[seat.strand].dwords, sources[i]);
    return nodes;
  }

  void fillNode(ChainNode &made, const ValueFlow::Node &node, unsigned dwords,
                std::span<const std::uint32_t> sources) {
    NodeIndices &kept = storage_->sources;
    const std::size_t first = kept.size();
    for (const std::uint32_t source : sources)
      if (std::ranges::count(std::span(kept).subspan(first), source) == 0)
        kept.push_back(source);
    const Place &place = flow_.placeOf(node);
    if (place.reg.file != last_.file || place.reg.number != last_.number)
      lastBank_ = banks_.of(last_ = place.reg);
    made.role = node.role;
    made.bank = lastBank_;
    made.row = node.row;
    made.place.reg = place.reg.halves == 1 ? place.reg : shortest(place.reg.part(0, dwords));
    made.place.lane = place.lane;
    made.isRealMove = node.isRealMove;
    made.sources = std::span(kept).subspan(first);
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
  /// Neighbouring nodes are mostly dwords of one register.
  Reg last_;
  Bank lastBank_ = Bank::Unknown;
  ValueFlow flow_;
  Strands strands_;
  std::shared_ptr<CopyChains::Storage> storage_ = std::make_shared<CopyChains::Storage>();
};

} // namespace

std::vector<ChainIndex> CopyChains::through(Row row) const {
  if (indexOf(row) >= byRow.size())
    return {};
  std::vector<ChainIndex> found(byRow[indexOf(row)].begin(), byRow[indexOf(row)].end());
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

CopyChains findCopyChains(const Listing &listing, const CapturedLiveness *captured) {
  return ChainBuilder(listing, captured).run();
}

} // namespace mirscope
