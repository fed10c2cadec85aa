#include "align/match.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace mirscope {
namespace {

/// The IR block behind `bb.3.loop (align 64)` or `bb.3 (%ir-block.7)`, which renumbering keeps.
std::string_view nameOf(const DraftBlock &block) {
  std::string_view label = block.header.label;
  label.remove_prefix(std::min(label.find_first_not_of("0123456789", 3), label.size()));
  if (label.starts_with(" (%ir-block."))
    return label.substr(0, label.find_first_of(",)"));
  return label.substr(0, label.find(" ("));
}

MatchKey nameKey(const DraftBlock &block) { return std::hash<std::string_view>{}(nameOf(block)); }

MatchKey labelKey(const DraftBlock &block) {
  return combineKeys(nameKey(block), indexOf(block.header.number));
}

/// The labels in their order, and the edges between them.
MatchKey graphKey(const std::vector<DraftBlock> &blocks) {
  std::unordered_map<BlockId, MatchKey> labels;
  for (const DraftBlock &block : blocks)
    labels.emplace(block.header.id, labelKey(block));
  MatchKey key = 0;
  for (const DraftBlock &block : blocks) {
    key = combineKeys(key, labelKey(block));
    for (const BlockId successor : block.header.successors)
      key = combineKeys(key, ~labels[successor]);
  }
  return key;
}

class BlockMatcher {
public:
  BlockMatcher(const std::vector<DraftBlock> &first, const std::vector<DraftBlock> &second)
      : first_(first), second_(second), taken_(first.size()), partners_(second.size()) {}

  std::vector<Partner> run(const std::vector<IndexPair> &shared) {
    const std::vector<IndexPair> votes = byWeight(shared);
    for (const IndexPair pair : votes)
      if (labelKey(first_[pair.first]) == labelKey(second_[pair.second]))
        link(pair);
    if (!first_.empty() && !second_.empty())
      link({0, 0});
    // A pass that only moves code leaves the graph alone, however much it moves.
    if (graphKey(first_) == graphKey(second_))
      linkInOrder(labelKey);
    for (const IndexPair pair : votes)
      if (nameOf(first_[pair.first]) == nameOf(second_[pair.second]))
        link(pair);
    linkInOrder(labelKey);
    linkInOrder(nameKey);
    linkMoved();
    for (const IndexPair pair : votes)
      link(pair);
    return std::move(partners_);
  }

private:
  /// The distinct pairs, those that share most instructions first.
  static std::vector<IndexPair> byWeight(const std::vector<IndexPair> &shared) {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> counts;
    for (const IndexPair pair : shared)
      ++counts[{pair.first, pair.second}];
    std::multimap<std::size_t, IndexPair, std::greater<>> sorted;
    for (const auto &[pair, count] : counts)
      sorted.emplace(count, IndexPair{pair.first, pair.second});
    std::vector<IndexPair> pairs;
    pairs.reserve(sorted.size());
    for (const auto &entry : sorted)
      pairs.push_back(entry.second);
    return pairs;
  }

  void link(IndexPair pair) {
    if (taken_[pair.first] || partners_[pair.second])
      return;
    taken_[pair.first] = true;
    partners_[pair.second] = pair.first;
  }

  /// Blocks that have a partner get a key of their own, so that they hold the others in place.
  std::pair<std::vector<MatchKey>, std::vector<MatchKey>>
  keys(MatchKey (*key)(const DraftBlock &)) const {
    std::vector<MatchKey> a(first_.size());
    std::vector<MatchKey> b(second_.size());
    for (std::size_t i = 0; i < a.size(); ++i)
      a[i] = taken_[i] ? i : key(first_[i]);
    for (std::size_t i = 0; i < b.size(); ++i)
      b[i] = partners_[i] ? *partners_[i] : key(second_[i]);
    return {std::move(a), std::move(b)};
  }

  void linkInOrder(MatchKey (*key)(const DraftBlock &)) {
    const auto [a, b] = keys(key);
    for (const IndexPair pair : matchSequences(a, b))
      link(pair);
  }

  void linkMoved() {
    const auto [a, b] = keys(nameKey);
    for (const IndexPair pair : matchOccurrences(a, b, Repeats::None))
      link(pair);
  }

  const std::vector<DraftBlock> &first_;
  const std::vector<DraftBlock> &second_;
  std::vector<bool> taken_;
  std::vector<Partner> partners_;
};

} // namespace

std::vector<Partner> matchBlocks(const std::vector<DraftBlock> &first,
                                 const std::vector<DraftBlock> &second,
                                 const std::vector<IndexPair> &shared) {
  return BlockMatcher(first, second).run(shared);
}

} // namespace mirscope
