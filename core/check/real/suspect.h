/// Which of the new computations behind a wrong value is at fault.
///
///   %3 = V_PERM_B32 %1, %2, 0x05040006     no input that the other side knows would mend it: at
///   fault %4 = V_ADD_U32 %3, 1                   right, if %3 were a value that the other side has
///
/// It is a best explanation.
#pragma once

#include "check/history.h"

namespace mirscope::check {

/// A dword for each of a few lanes, of which the first is a wrong one.
using Samples = std::vector<Word>;

struct Suspicion {
  std::vector<unsigned> lanes;
  /// What the read should give in those lanes. Undefined bits are of no account.
  Samples wanted;
  /// What the other side computes on its way.
  std::vector<Samples> known;
};

/// Empty where the value comes from no computation.
std::optional<StepIndex> findSuspect(const History &history, Spot read, Suspicion suspicion,
                                     const Conventions &conventions);

} // namespace mirscope::check
