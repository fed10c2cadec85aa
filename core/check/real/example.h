/// The numbers of a mismatch: "With v2 = 0x80000000 and v3 = 0, lane 0 stores 0 instead of 0xff00."
#pragma once

#include "check/history.h"
#include "check/real/behaviour.h"

namespace mirscope::check {

/// The recordings hold every step. `before` is null for the IR.
Example describeExample(const History *before, const History &after, const Mismatch &mismatch);

/// `7`, `0xff00`, `an undefined value`.
std::string numberText(Word word);

/// `global memory at 0x1000`, `the kernel argument at byte 8`.
std::string locationText(Location location);

} // namespace mirscope::check
