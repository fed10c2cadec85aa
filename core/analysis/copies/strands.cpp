#include "analysis/copies/strands.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

/// One part can span the function, so this walks the nodes in their own order wherever it can, and
/// not part by part, which would miss the cache at each node.
class StrandFinder {
public:
  explicit StrandFinder(const ValueFlow &flow) : flow_(flow) {}

  Strands run() {
    findParts();
    Strands result;
    result.seats.resize(flow_.nodes.size());
    forEachMember([&](std::uint32_t part, std::uint32_t node) {
      constexpr std::size_t multiplier = 1000003;
      result.seats[node].position = parts_[part].nodes++;
      parts_[part].pathHash = (parts_[part].pathHash * multiplier) + indexOf(flow_.nodes[node].row);
    });
    joinNeighbours(result.strands);
    forEachMember([&](std::uint32_t part, std::uint32_t node) {
      result.seats[node].strand = parts_[part].strand;
    });
    return result;
  }

private:
  struct Part {
    Row firstMove;
    std::uint32_t nodes = 0;
    std::size_t pathHash = 0;
    /// The one that it stands for.
    std::uint32_t strand = Strands::Seat::noStrand;
  };

  void findParts() {
    const auto count = static_cast<std::uint32_t>(flow_.nodes.size());
    std::vector<std::uint32_t> leaders(count);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](std::uint32_t node) {
      while (leaders[node] != node)
        node = leaders[node] = leaders[leaders[node]];
      return node;
    };
    for (const ValueFlow::Edge &edge : flow_.edges)
      leaders[leader(edge.to)] = leader(edge.from);
    partOf_.resize(count);
    for (std::uint32_t node = 0; node < count; ++node)
      if (flow_.nodes[node].role == ChainNode::Role::Move && partOf_[leader(node)] == 0) {
        parts_.push_back({flow_.nodes[node].row});
        partOf_[leader(node)] = static_cast<std::uint32_t>(parts_.size());
      }
    for (std::uint32_t node = 0; node < count; ++node)
      partOf_[node] = partOf_[leader(node)];
  }

  /// In row order.
  template <class Visit> void forEachMember(Visit visit) const {
    const auto count = static_cast<std::uint32_t>(flow_.nodes.size());
    std::uint32_t firstLiveIn = count;
    while (firstLiveIn > 0 && flow_.nodes[firstLiveIn - 1].row == Row{})
      --firstLiveIn;
    for (const auto &[first, end] : {std::pair(firstLiveIn, count), std::pair(0U, firstLiveIn)})
      for (std::uint32_t node = first; node < end; ++node)
        if (partOf_[node] != 0)
          visit(partOf_[node] - 1, node);
  }

  void joinNeighbours(std::vector<Strands::Strand> &strands) {
    members_.assign(parts_.size(), [&](auto add) { forEachMember(add); });
    FlatMap<std::size_t, std::size_t> partByPath;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (i > 0 && parts_[i].firstMove != parts_[i - 1].firstMove)
        partByPath.clear();
      const auto [known, added] = partByPath.try_emplace(parts_[i].pathHash);
      if (!added) {
        unsigned &dwords = strands[parts_[known->second].strand].dwords;
        if (goesBeside(known->second, dwords, i)) {
          ++dwords;
          continue;
        }
      }
      known.value() = i;
      parts_[i].strand = strands.size();
      strands.push_back({parts_[i].nodes});
    }
  }

  /// Whether `part` is `dwords` further on than `first` wherever it goes.
  bool goesBeside(std::size_t first, unsigned dwords, std::size_t part) const {
    return std::ranges::equal(members_[first], members_[part],
                              [&](std::uint32_t i, std::uint32_t j) {
                                const ValueFlow::Node &a = flow_.nodes[i];
                                const ValueFlow::Node &b = flow_.nodes[j];
                                return a.row == b.row && a.role == b.role &&
                                       flow_.placeOf(a).lane == flow_.placeOf(b).lane &&
                                       flow_.placeOf(a).reg.part(dwords) == flow_.placeOf(b).reg;
                              });
  }

  const ValueFlow &flow_;
  std::vector<Part> parts_;
  /// For each node, its position in `parts_` from 1, or 0.
  std::vector<std::uint32_t> partOf_;
  Groups<std::uint32_t> members_;
};

} // namespace

Strands findStrands(const ValueFlow &flow) { return StrandFinder(flow).run(); }

} // namespace mirscope
