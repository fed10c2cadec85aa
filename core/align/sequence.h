/// The common subsequence of two lists of keys, in time that is close to linear.
///
///   first   a b c d e
///   second  a x c e        (0,0) (2,2) (4,3)
///
/// It is a longest one for short lists. Long ones are first cut at the keys that occur once in
/// each, so the result may be a little shorter than the best.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mirscope {

/// A hash of whatever makes two items the same.
using MatchKey = std::uint64_t;

struct IndexPair {
  std::size_t first = 0;
  std::size_t second = 0;

  bool operator==(const IndexPair &) const = default;
};

/// The pairs ascend on both sides.
std::vector<IndexPair> matchSequences(std::span<const MatchKey> first,
                                      std::span<const MatchKey> second);

enum class Repeats : std::uint8_t {
  /// Only a key that occurs once in each list.
  None,
  /// Also one that occurs equally often in each.
  Equal,
  /// As many of each key as the list with fewer has.
  Any
};

/// Pairs the Nth use of a key in one list with its Nth in the other, wherever they stand. The pairs
/// ascend in `second`.
std::vector<IndexPair> matchOccurrences(std::span<const MatchKey> first,
                                        std::span<const MatchKey> second, Repeats repeats);

constexpr MatchKey combineKeys(MatchKey seed, MatchKey value) {
  const MatchKey mixed = ((seed << 7U | seed >> 57U) ^ value) * 0x9E3779B97F4A7C15U;
  return (mixed ^ (mixed >> 29U)) + 1;
}

} // namespace mirscope
