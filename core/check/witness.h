/// Puts a difference into words and lane masks.
#pragma once

#include "check/trial.h"

namespace mirscope::check {

/// Fills in the instruction, the sentence and the witness. `trial` was last run as a `Replay`.
Finding explainDifference(const Trial &trial, const Difference &difference);

} // namespace mirscope::check
