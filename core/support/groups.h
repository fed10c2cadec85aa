/// Items sorted into numbered groups, in one array. Each group keeps the order of its items.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace mirscope {

template <class Item> class Groups {
public:
  /// Calls `forEach` twice with a function that takes the number of a group and an item, and
  /// expects the same calls both times.
  template <class ForEach> void assign(std::size_t groups, ForEach forEach) {
    starts_.assign(groups + 2, 0);
    forEach([&](std::size_t group, const Item &) { ++starts_[group + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    forEach([&](std::size_t group, const Item &item) { items_[starts_[group + 1]++] = item; });
    starts_.pop_back();
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Item> operator[](std::size_t group) const {
    return std::span(items_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<Item> items_;
};

} // namespace mirscope
