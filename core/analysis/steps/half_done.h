/// Whether a function part way through a pass is in the middle of an edit.
///
///   erase %4 = PHI %1, %2
///   ... = V_ADD %4            nothing writes %4 yet, so its liveness would be nonsense
///
/// That is so where an instruction reads what nothing wrote, and does not before or after the pass.
#pragma once

#include "analysis/liveness/liveness.h"

namespace mirscope {

struct AnalysedState {
  const Listing &listing;
  const Liveness &liveness;
};

/// The coalescer takes the `undef` off a partial write just before the edit that warrants it. This
/// ends the range that then seems to come from the entry, though no part of the register does.
void trimToSubRanges(Liveness &liveness);

/// A sentence that says so, or empty.
std::string findHalfDone(AnalysedState now, AnalysedState before, AnalysedState after);

} // namespace mirscope
