/// Finds the pass that added most to the live range of a value.
///
///   machine-cse     %1 = LOAD, and its FMA 4 instructions later       4
///   machine-sink    the FMA is now in the next block                120     4 -> 120
///
/// A value is named by the instructions that compute and move it, and is followed back through
/// their replacements. Growth of under a half, or of one or two instructions, is not reported.
#pragma once

#include "analysis/figures/peak.h"

namespace mirscope {

using Carriers = std::vector<InstrId>;

/// One answer for each of `values`, over the passes up to `last`.
std::vector<std::optional<Lengthening>> findRangeGrowth(const Run &run, FunctionIndex function,
                                                        PassIndex last,
                                                        std::vector<Carriers> values,
                                                        const std::stop_token &stop);

} // namespace mirscope
