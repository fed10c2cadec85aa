/// From a mismatch on real values to the instruction at fault.
#pragma once

#include "check/cause.h"
#include "check/real/real_trial.h"

namespace mirscope::check {

/// `trial` last ran with every step recorded, and found `mismatch`.
Cause findRealCause(const RealTrial &trial, const Mismatch &mismatch);

/// Empty where the mismatch is in doubt, unless it begins with a firm one that then only passes
/// through stand-ins that both sides have.
std::optional<Finding> explainMismatch(const RealTrial &trial, const Mismatch &mismatch);

/// Without its example.
Finding findingAt(const History &after, StepIndex culprit, const Mismatch &mismatch,
                  std::string message);

} // namespace mirscope::check
