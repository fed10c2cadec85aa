/// The connected parts of a value flow that hold a move. Parts that some instruction takes as one
/// tuple, and whose moves are alike, travel together and make one strand.
#pragma once

#include "analysis/copies/value_flow.h"

namespace mirscope {

struct Strands {
  static constexpr std::uint32_t none = ~0U;

  /// How many parts each strand has. In the order of their first moves.
  std::vector<unsigned> parts;
  /// For each node of the flow, its strand or `none`.
  std::vector<std::uint32_t> ofNode;
};

/// `kinds` has a number for each node, which is equal for moves that are alike.
Strands findStrands(const ValueFlow &flow, std::span<const std::uint32_t> kinds);

} // namespace mirscope
