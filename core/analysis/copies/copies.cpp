#include "analysis/copies/copies.h"

#include "analysis/copies/strands.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace mirscope {
namespace {

using Role = ChainNode::Role;
using NodeIndices = std::vector<std::uint32_t>;

struct Passage {
  Bank bank = Bank::Unknown;
  bool crossesBanks = false;
  bool roundTrip = false;

  bool operator==(const Passage &) const = default;
};

/// For each node: its bank, whether it crosses into that, and whether its value had left it.
std::vector<Passage> findPassages(const ValueFlow &flow, const Groups<NodeIndex> &sources,
                                  const AssignedBanks &banks) {
  const auto bit = [](Bank bank) { return static_cast<std::uint8_t>(1U << indexOf(bank)); };
  std::vector<Bank> bankOfPlace;
  bankOfPlace.reserve(flow.places.size());
  for (const Place &place : flow.places)
    bankOfPlace.push_back(banks.of(place.reg));
  std::vector<Passage> passages;
  passages.reserve(flow.nodes.size());
  NodeIndices moves;
  for (const ValueFlow::Node &node : flow.nodes) {
    if (node.role == Role::Move)
      moves.push_back(static_cast<NodeIndex>(passages.size()));
    passages.push_back({bankOfPlace[indexOf(node.place)]});
  }
  std::vector<std::uint8_t> earlierBanks(flow.nodes.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (const NodeIndex move : moves)
      for (const NodeIndex source : sources[move]) {
        Passage &passage = passages[move];
        const std::uint8_t all =
            earlierBanks[move] | earlierBanks[source] | bit(passages[source].bank);
        changed |= std::exchange(earlierBanks[move], all) != all;
        if (crossesBanks(passages[source].bank, passage.bank)) {
          passage.crossesBanks = true;
          passage.roundTrip |= (earlierBanks[source] & bit(passage.bank)) != 0;
        }
      }
  }
  return passages;
}

/// Finds what one chain after another costs, and what forces its banks.
class ChainJudge {
public:
  explicit ChainJudge(const Listing &listing) : listing_(listing) {}

  void tally(CopyChain &chain) {
    constexpr int loopWeightLog2 = 3;
    std::optional<std::uint32_t> costliest;
    for (std::uint32_t i = 0; i < chain.nodes.size(); ++i) {
      const ChainNode &node = chain.nodes[i];
      chain.dwords = std::max<unsigned>(chain.dwords, node.dwords);
      if (node.role != Role::Move)
        continue;
      const unsigned depth = listing_.loopDepth(node.row);
      chain.moves += node.dwords;
      chain.crossings += node.crossesBanks ? node.dwords : 0;
      chain.roundTrips += node.roundTrip ? node.dwords : 0;
      chain.loopDepth = std::max(chain.loopDepth, depth);
      if (node.crossesBanks || node.isRealMove)
        chain.cost += depth == 0
                          ? node.dwords
                          : std::ldexp(node.dwords, loopWeightLog2 * static_cast<int>(depth));
      if (node.crossesBanks &&
          (!costliest || depth > listing_.loopDepth(chain.nodes[*costliest].row)))
        costliest = i;
    }
    for (unsigned *total : {&chain.moves, &chain.crossings, &chain.roundTrips})
      *total = (*total + chain.dwords - 1) / chain.dwords;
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
  Groups<std::uint32_t> readers_;
  NodeIndices queue_;
  std::vector<std::uint8_t> seen_;
};

class ChainBuilder {
public:
  ChainBuilder(const Listing &listing, const AssignedBanks &banks)
      : listing_(listing), flow_(findValueFlow(listing)) {
    sources_.assign(flow_.nodes.size(), [&](auto add) {
      for (const ValueFlow::Edge &edge : flow_.edges)
        add(edge.to, edge.from);
    });
    passages_ = findPassages(flow_, sources_, banks);
    strands_ = findStrands(flow_, kindsOfMoves());
  }

  CopyChains run() {
    const std::vector<std::span<ChainNode>> nodes = makeNodes();
    ChainJudge judge(listing_);
    std::vector<CopyChain> chains;
    chains.reserve(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i)
      judge.tally(chains.emplace_back(CopyChain{nodes[i], strands_.parts[i]}));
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
      for (const Seat &seat : seats_)
        add(indexOf(flow_.nodes[seat.first].row), ranks[strands_.ofNode[seat.first]]);
    });
    return result;
  }

private:
  /// Neighbouring nodes of the flow that make one node of a chain.
  struct Seat {
    NodeIndex first;
    std::uint8_t dwords = 1;
  };

  NodeIndices kindsOfMoves() const {
    NodeIndices kinds(flow_.nodes.size());
    for (std::size_t i = 0; i < kinds.size(); ++i)
      if (const ValueFlow::Node &node = flow_.nodes[i]; node.role == Role::Move)
        kinds[i] = (indexOf(listing_.blockOf(node.row)) << 5U) |
                   (indexOf(passages_[i].bank) << 2U) | (passages_[i].crossesBanks ? 2U : 0U) |
                   (node.isRealMove ? 1U : 0U);
    return kinds;
  }

  bool extends(const Seat &seat, NodeIndex index) const {
    constexpr unsigned widestTuple = 32;
    const ValueFlow::Node &first = flow_.nodes[seat.first];
    const ValueFlow::Node &node = flow_.nodes[index];
    const Place &place = flow_.placeOf(first);
    return seat.first + seat.dwords == index && seat.dwords < widestTuple &&
           first.row == node.row && first.tuple == node.tuple && first.role == node.role &&
           strands_.ofNode[seat.first] == strands_.ofNode[index] &&
           passages_[seat.first] == passages_[index] && place.reg.halves != 1 &&
           Place{place.reg.part(seat.dwords), place.lane} == flow_.placeOf(node);
  }

  /// Fills `seats_` in row order. Returns, for each node of the flow, its position in its chain.
  NodeIndices takeSeats(NodeIndices &sizes) {
    const auto count = static_cast<NodeIndex>(flow_.nodes.size());
    NodeIndex firstLiveIn = count;
    while (firstLiveIn > 0 && flow_.nodes[firstLiveIn - 1].row == Row{})
      --firstLiveIn;
    NodeIndices positions(count);
    for (const auto &[first, end] : {std::pair(firstLiveIn, count), std::pair(0U, firstLiveIn)})
      for (NodeIndex node = first; node < end; ++node) {
        const std::uint32_t strand = strands_.ofNode[node];
        if (strand == Strands::none)
          continue;
        if (!seats_.empty() && extends(seats_.back(), node)) {
          ++seats_.back().dwords;
        } else {
          seats_.push_back({node});
          ++sizes[strand];
        }
        positions[node] = sizes[strand] - 1;
      }
    return positions;
  }

  /// Those of each strand.
  std::vector<std::span<ChainNode>> makeNodes() {
    NodeIndices sizes(strands_.parts.size());
    const NodeIndices positions = takeSeats(sizes);
    storage_->nodes.resize(seats_.size());
    // The nodes point into this, so it must never move.
    storage_->sources.reserve(flow_.edges.size());
    std::vector<std::span<ChainNode>> nodes;
    std::span<ChainNode> rest = storage_->nodes;
    for (const std::uint32_t size : sizes) {
      nodes.push_back(rest.first(size));
      rest = rest.subspan(size);
    }
    for (const Seat &seat : seats_)
      nodes[strands_.ofNode[seat.first]][positions[seat.first]] = makeNode(seat, positions);
    return nodes;
  }

  ChainNode makeNode(const Seat &seat, const NodeIndices &positions) {
    NodeIndices &kept = storage_->sources;
    const std::size_t first = kept.size();
    for (NodeIndex dword = seat.first; dword < seat.first + seat.dwords; ++dword)
      for (const NodeIndex source : sources_[dword])
        if (std::ranges::count(std::span(kept).subspan(first), positions[source]) == 0)
          kept.push_back(positions[source]);
    const ValueFlow::Node &node = flow_.nodes[seat.first];
    const Passage &passage = passages_[seat.first];
    const Place &place = flow_.placeOf(node);
    return {.role = node.role,
            .bank = passage.bank,
            .crossesBanks = passage.crossesBanks,
            .roundTrip = passage.roundTrip,
            .row = node.row,
            .place = {place.reg.halves == 1 ? place.reg : shortest(place.reg.part(0, seat.dwords)),
                      place.lane},
            .dwords = seat.dwords,
            .isRealMove = node.isRealMove,
            .sources = std::span(kept).subspan(first)};
  }

  /// `%5` for `%5.sub0` where that is all of it.
  Reg shortest(Reg reg) const {
    return !reg.isPhysical() && reg.firstHalf == 0 &&
                   listing_.regInfo(reg.whole()).dwords() == reg.dwords()
               ? reg.whole()
               : reg;
  }

  const Listing &listing_;
  ValueFlow flow_;
  Groups<NodeIndex> sources_;
  std::vector<Passage> passages_;
  Strands strands_;
  std::vector<Seat> seats_;
  std::shared_ptr<CopyChains::Storage> storage_ = std::make_shared<CopyChains::Storage>();
};

} // namespace

std::string CopyChain::describe() const {
  return fmt::format("{}{} {}, {} and {}; loop depth {}", counted(dwords, "dword"),
                     dwords == 1 ? " with" : ", each with", counted(moves, "move"),
                     counted(crossings, "bank crossing"), counted(roundTrips, "round trip"),
                     loopDepth);
}

std::vector<ChainIndex> CopyChains::through(Row row) const {
  if (indexOf(row) >= byRow.size())
    return {};
  std::vector<ChainIndex> found(byRow[indexOf(row)].begin(), byRow[indexOf(row)].end());
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

CopyChains findCopyChains(const Listing &listing, const AssignedBanks &banks) {
  return ChainBuilder(listing, banks).run();
}

} // namespace mirscope
