/// The heaviest ascending subsequence: which items keep their order, so that the rest have moved.
///
///   ranks   0 3 1 2 4        positions 0 2 3 4
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace mirscope {

/// Positions below `count`, in order. `rankOf` gives each a rank below `ranks`, or none to leave it
/// out. Of equally heavy answers it takes the one that ends latest.
template <class RankOf, class WeightOf>
std::vector<std::uint32_t> heaviestAscending(std::size_t count, std::size_t ranks, RankOf rankOf,
                                             WeightOf weightOf) {
  constexpr std::uint32_t none = ~0U;
  using Best = std::pair<std::size_t, std::uint32_t>;
  std::vector<Best> fenwick(ranks + 1, {0, none});
  std::vector<std::uint32_t> previous(count, none);
  Best overall{0, none};
  for (std::uint32_t at = 0; at < count; ++at) {
    const std::optional<std::size_t> rank = rankOf(at);
    if (!rank)
      continue;
    Best best{0, none};
    for (std::size_t i = *rank; i > 0; i &= i - 1)
      best = std::max(best, fenwick[i]);
    previous[at] = best.second;
    best = {best.first + weightOf(at), at};
    overall = std::max(overall, best);
    for (std::size_t i = *rank + 1; i < fenwick.size(); i += i & (~i + 1))
      fenwick[i] = std::max(fenwick[i], best);
  }
  std::vector<std::uint32_t> positions;
  for (std::uint32_t at = overall.second; at != none; at = previous[at])
    positions.push_back(at);
  std::ranges::reverse(positions);
  return positions;
}

template <class RankOf>
std::vector<std::uint32_t> longestAscending(std::size_t count, std::size_t ranks, RankOf rankOf) {
  return heaviestAscending(count, ranks, rankOf, [](std::size_t) { return 1U; });
}

} // namespace mirscope
