/// The connected parts of a value flow that hold a move. Parts that go the same way side by side,
/// as the dwords of a tuple do, make one strand, which the first of them stands for.
#pragma once

#include "analysis/copies/value_flow.h"

namespace mirscope {

struct Strands {
  struct Strand {
    std::uint32_t nodes = 0;
    unsigned dwords = 1;
  };
  struct Seat {
    static constexpr std::uint32_t noStrand = ~0U;

    std::uint32_t strand = noStrand;
    /// Among the nodes of the strand, in row order.
    std::uint32_t position = 0;

    bool isTaken() const { return strand != noStrand; }
  };

  /// In the order of their first moves.
  std::vector<Strand> strands;
  /// For each node of the flow.
  std::vector<Seat> seats;
};

Strands findStrands(const ValueFlow &flow);

} // namespace mirscope
