/// A hash map in one array, for tables with an entry for each instruction or register. Inserting
/// moves the entries, so keep no reference across it.
#pragma once

#include <tsl/robin_map.h>

namespace mirscope {

/// The map uses the low bits of a hash, which `std::hash` leaves alike for pointers.
template <class Key> struct SpreadHash {
  std::size_t operator()(const Key &key) const {
    constexpr std::uint64_t oddMultiplier = 0x9E3779B97F4A7C15;
    const std::uint64_t product = std::hash<Key>()(key) * oddMultiplier;
    return product ^ (product >> 32U);
  }
};

template <class Key, class Value> using FlatMap = tsl::robin_map<Key, Value, SpreadHash<Key>>;

} // namespace mirscope
