/// Stores a sequence as runs taken from an earlier one.
///
///   earlier  a b c d
///   now      a b X Y d       runs 0,2  -1,2  3,1     fresh X Y
///
/// A run is a start and a length. A start of -1 takes the next fresh items.
#pragma once

#include "support/flat_map.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

namespace mirscope {

template <class Item> struct Delta {
  std::vector<std::int64_t> runs;
  std::vector<Item> fresh;
};

/// Finds items in the earlier sequence. Most come soon after the last, so it is indexed only once
/// one does not.
template <class Item> class EarlierItems {
public:
  explicit EarlierItems(const std::vector<Item> &items) : items_(items) {}

  std::optional<std::size_t> find(const Item &item, std::size_t from) {
    constexpr std::size_t near = 32;
    for (std::size_t i = from; i < std::min(from + near, items_.size()); ++i)
      if (items_[i] == item)
        return i;

    if (places_.empty()) {
      places_.reserve(items_.size());
      for (std::size_t i = 0; i < items_.size(); ++i)
        places_.emplace(items_[i], i);
    }
    const auto place = places_.find(item);
    return place == places_.end() ? std::nullopt : std::optional(place->second);
  }

private:
  const std::vector<Item> &items_;
  FlatMap<Item, std::size_t> places_;
};

/// An item for which `isNew` holds is not looked for.
template <class Item>
Delta<Item> makeDelta(const std::vector<Item> &earlier, const std::vector<Item> &now, auto isNew) {
  Delta<Item> delta;
  EarlierItems<Item> places(earlier);
  std::size_t next = 0;
  bool copying = false;
  for (const Item &item : now) {
    const bool follows = next < earlier.size() && earlier[next] == item;
    if (!follows) {
      const auto place = isNew(item) ? std::nullopt : places.find(item, next);
      if (!place) {
        if (copying || delta.runs.empty())
          delta.runs.insert(delta.runs.end(), {-1, 0});
        ++delta.runs.back();
        delta.fresh.push_back(item);
        copying = false;
        continue;
      }
      next = *place;
    }
    if (!follows || !copying)
      delta.runs.insert(delta.runs.end(), {static_cast<std::int64_t>(next), 0});
    ++delta.runs.back();
    ++next;
    copying = true;
  }
  return delta;
}

/// Throws `std::out_of_range` where the runs do not fit.
template <class Item>
std::vector<Item> applyDelta(const std::vector<Item> &earlier, const Delta<Item> &delta) {
  // Far above any function, and low enough that a damaged file cannot ask for all memory.
  constexpr std::size_t maxItems = std::size_t{1} << 25U;
  std::vector<Item> now;
  std::size_t nextFresh = 0;
  for (std::size_t i = 0; i < delta.runs.size(); i += 2) {
    const bool fresh = delta.runs[i] < 0;
    const std::vector<Item> &source = fresh ? delta.fresh : earlier;
    const std::size_t start = fresh ? nextFresh : static_cast<std::size_t>(delta.runs[i]);
    const auto length = static_cast<std::size_t>(delta.runs.at(i + 1));
    if (start > source.size() || length > source.size() - start || now.size() + length > maxItems)
      throw std::out_of_range("a run lies outside its sequence");
    now.insert(now.end(), source.data() + start, source.data() + start + length);
    nextFresh += fresh ? length : 0;
  }
  return now;
}

} // namespace mirscope
