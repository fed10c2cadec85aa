/// Recognises the shapes of code that give a narrowing of EXEC its name. These choose only what a
/// region is called; its mask never depends on them.
#pragma once

#include "mir/listing.h"

namespace mirscope {

/// Whether the write to EXEC at `row` follows the test that ends a wave whose lanes are all killed.
bool isLoweredKill(const Listing &listing, Row row);

/// Whether a branch on EXEC follows `row` in its block.
bool branchesOnExec(const Listing &listing, Row row);

/// Whether the loop at `header` goes round once for each value of a vector register.
bool isWaterfall(const Listing &listing, BlockIndex header);

/// Whether the write to EXEC at `row` is the last before a branch back to the top of its loop.
bool endsTrip(const Listing &listing, Row row);

} // namespace mirscope
