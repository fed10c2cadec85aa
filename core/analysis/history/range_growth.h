/// Finds the pass that added most to the live range of a value.
///
///   machine-cse     %1 = LOAD, and its FMA 4 instructions later       4
///   machine-sink    the FMA is now in the next block                120     4 -> 120
///
/// A value is named by the instruction that computes it, which is followed back through its
/// replacements. Its range takes in all its copies, so a pass that adds or removes those changes
/// nothing. Growth of under a half, or of one or two instructions, is not reported.
#pragma once

#include "analysis/figures/peak.h"

namespace mirscope {

/// One dword of an instruction's results, counted through all of them.
struct ValueOrigin {
  InstrId instr{};
  unsigned dword = 0;

  auto operator<=>(const ValueOrigin &) const = default;
};
using ValueOrigins = std::vector<ValueOrigin>;

/// Of the dword that the instruction at `row` writes to `reg`.
ValueOrigin originAt(const Listing &listing, Row row, Reg reg);

/// One answer for each of `values`, over the passes up to `last`.
std::vector<std::optional<Lengthening>> findRangeGrowth(const Run &run, FunctionIndex function,
                                                        PassIndex last,
                                                        std::vector<ValueOrigins> values,
                                                        const std::stop_token &stop);

} // namespace mirscope
