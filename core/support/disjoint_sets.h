/// Items from 0, in sets that can be joined.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace mirscope {

class DisjointSets {
public:
  explicit DisjointSets(std::size_t count) : leaders_(count) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  std::uint32_t leader(std::uint32_t item) {
    while (leaders_[item] != item)
      item = leaders_[item] = leaders_[leaders_[item]];
    return item;
  }
  /// The leader of `a` leads both.
  void join(std::uint32_t a, std::uint32_t b) { leaders_[leader(b)] = leader(a); }

private:
  std::vector<std::uint32_t> leaders_;
};

} // namespace mirscope
