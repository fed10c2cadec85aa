#include "align/sequence.h"

#include "support/ascending.h"

#include <algorithm>
#include <memory_resource>
#include <numeric>
#include <unordered_map>

namespace mirscope {
namespace {

using Keys = std::span<const MatchKey>;

/// The side of the largest square that is solved exactly.
constexpr std::size_t window = 192;
/// Each level reads its lists once, so this bounds the time.
constexpr unsigned maxDepth = 6;
constexpr std::size_t none = ~std::size_t{0};

std::vector<IndexPair> longestCommon(Keys a, Keys b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::uint16_t> lengths((a.size() + 1) * width);
  const auto at = [&](std::size_t i, std::size_t j) -> auto & { return lengths[(i * width) + j]; };
  for (std::size_t i = a.size(); i-- > 0;)
    for (std::size_t j = b.size(); j-- > 0;)
      at(i, j) = a[i] == b[j] ? at(i + 1, j + 1) + 1 : std::max(at(i + 1, j), at(i, j + 1));
  std::vector<IndexPair> pairs;
  for (std::size_t i = 0, j = 0; at(i, j) > 0;) {
    if (a[i] == b[j])
      pairs.push_back({i++, j++});
    else if (at(i + 1, j) >= at(i, j + 1))
      ++i;
    else
      ++j;
  }
  return pairs;
}

/// A key for each run of `length` keys. Where no key is unique, a run of them often is.
std::vector<MatchKey> runsOf(Keys keys, std::size_t length) {
  std::vector<MatchKey> runs;
  for (std::size_t i = 0; i + length <= keys.size(); ++i)
    runs.push_back(
        std::accumulate(keys.begin() + i, keys.begin() + i + length, MatchKey{0}, combineKeys));
  return runs;
}

class SequenceMatcher {
public:
  SequenceMatcher(Keys first, Keys second) : first_(first), second_(second) {}

  std::vector<IndexPair> run() {
    match({0, 0}, {first_.size(), second_.size()}, 0);
    return std::move(pairs_);
  }

private:
  void match(IndexPair from, IndexPair to, unsigned depth) {
    takeCommonStart(from, to);
    const IndexPair end = to;
    while (isOpen(from, to) && first_[to.first - 1] == second_[to.second - 1])
      to = {to.first - 1, to.second - 1};
    if (isOpen(from, to) && (depth == maxDepth || !cutAtAnchors(from, to, depth)))
      slideWindow(from, to);
    takeCommonStart(to, end);
  }

  static bool isOpen(IndexPair from, IndexPair to) {
    return from.first < to.first && from.second < to.second;
  }

  void takeCommonStart(IndexPair &from, IndexPair to) {
    while (isOpen(from, to) && first_[from.first] == second_[from.second])
      pairs_.push_back({from.first++, from.second++});
  }

  bool cutAtAnchors(IndexPair from, IndexPair to, unsigned depth) {
    const Keys a = first_.subspan(from.first, to.first - from.first);
    const Keys b = second_.subspan(from.second, to.second - from.second);
    if (a.size() <= window && b.size() <= window)
      return false;
    std::vector<IndexPair> anchors;
    for (const std::size_t length : {1, 8, 32})
      if (anchors.empty())
        anchors = matchOccurrences(runsOf(a, length), runsOf(b, length), Repeats::None);
    std::erase_if(anchors, [&](IndexPair it) { return a[it.first] != b[it.second]; });
    if (anchors.empty())
      // Lists with nothing in common need no search.
      return matchOccurrences(a, b, Repeats::Any).empty();
    const IndexPair origin = from;
    for (const std::uint32_t kept : longestAscending(
             anchors.size(), a.size(), [&](std::size_t at) { return anchors[at].first; })) {
      const IndexPair anchor{origin.first + anchors[kept].first,
                             origin.second + anchors[kept].second};
      match(from, anchor, depth + 1);
      pairs_.push_back(anchor);
      from = {anchor.first + 1, anchor.second + 1};
    }
    match(from, to, depth + 1);
    return true;
  }

  /// Solves one window at a time, and trusts only the first half of a window that is not the last.
  void slideWindow(IndexPair from, IndexPair to) {
    for (takeCommonStart(from, to); isOpen(from, to); takeCommonStart(from, to)) {
      const IndexPair left{to.first - from.first, to.second - from.second};
      const bool last = left.first <= window && left.second <= window;
      const IndexPair origin = from;
      for (const IndexPair pair :
           longestCommon(first_.subspan(from.first, std::min(window, left.first)),
                         second_.subspan(from.second, std::min(window, left.second)))) {
        pairs_.push_back({origin.first + pair.first, origin.second + pair.second});
        from = {pairs_.back().first + 1, pairs_.back().second + 1};
        if (!last && std::max(pair.first, pair.second) >= window / 2)
          break;
      }
      if (last)
        return;
      if (from == origin)
        (left.first > left.second ? from.first : from.second) += window / 2;
    }
  }

  Keys first_;
  Keys second_;
  std::vector<IndexPair> pairs_;
};

} // namespace

std::vector<IndexPair> matchSequences(Keys first, Keys second) {
  return SequenceMatcher(first, second).run();
}

std::vector<IndexPair> matchOccurrences(Keys first, Keys second, Repeats repeats) {
  struct Uses {
    std::size_t next = none;
    std::uint32_t inFirst = 0;
    std::uint32_t inSecond = 0;
  };
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<MatchKey, Uses> uses(first.size(), &memory);
  std::vector<std::size_t> following(first.size());
  for (std::size_t i = first.size(); i-- > 0;) {
    Uses &entry = uses[first[i]];
    following[i] = entry.next;
    entry.next = i;
    ++entry.inFirst;
  }
  std::vector<Uses *> usesOfSecond(second.size());
  for (std::size_t j = 0; j < second.size(); ++j)
    if (const auto found = uses.find(second[j]); found != uses.end()) {
      usesOfSecond[j] = &found->second;
      ++found->second.inSecond;
    }
  std::vector<IndexPair> pairs;
  for (std::size_t j = 0; j < second.size(); ++j) {
    Uses *entry = usesOfSecond[j];
    if (entry == nullptr || entry->next == none ||
        (repeats != Repeats::Any && entry->inFirst != entry->inSecond) ||
        (repeats == Repeats::None && entry->inFirst != 1))
      continue;
    pairs.push_back({entry->next, j});
    entry->next = following[entry->next];
  }
  return pairs;
}

} // namespace mirscope
