/// Lane masks as Boolean functions of unknown masks, in a form where equal functions are equal
/// values (a reduced ordered binary decision diagram).
///
///   (entry & c) | (entry & ~c)   is the same `Mask` as   entry
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "isa/operation.h"

namespace mirscope {

enum class Mask : std::uint32_t { NoLanes, AllLanes };

using isa::Logic;

/// Thrown when the functions outgrow any that mask logic produces.
struct MasksTooComplex : std::runtime_error {
  MasksTooComplex() : runtime_error("masks too complex") {}
};

class MaskAlgebra {
public:
  /// A mask about which nothing is known.
  Mask fresh();
  Mask apply(Logic logic, Mask a, Mask b);
  bool isSubset(Mask part, Mask whole) {
    return apply(Logic::AAndNotB, part, whole) == Mask::NoLanes;
  }
  /// `a` in the lanes of `choice`, and `b` in the rest.
  Mask select(Mask choice, Mask a, Mask b);

private:
  struct Node {
    /// Newer unknowns are nearer the root; 0 for the two constants.
    std::uint32_t unknown;
    Mask off;
    Mask on;
  };
  using Key = std::array<std::uint32_t, 3>;
  struct KeyHash {
    std::size_t operator()(const Key &key) const {
      return (((key[0] * std::size_t{1000003}) + key[1]) * 998244353) + key[2];
    }
  };

  Mask node(std::uint32_t unknown, Mask off, Mask on);

  std::vector<Node> nodes_{{0, Mask::NoLanes, Mask::NoLanes}, {0, Mask::AllLanes, Mask::AllLanes}};
  std::unordered_map<Key, Mask, KeyHash> unique_;
  std::unordered_map<Key, Mask, KeyHash> applied_;
  std::uint32_t unknowns_ = 0;
  unsigned depth_ = 0;
};

} // namespace mirscope
