/// Puts a difference and its cause into words.
#pragma once

#include "check/cause.h"

namespace mirscope::check {

/// `trial` last ran with every step recorded, and found `difference`.
Finding explainDifference(const Trial &trial, const Difference &difference, const Cause &cause);

/// The blocks that the wave went through up to that step.
std::vector<std::string> pathTo(const Recording &recording, StepIndex step);

/// With a capital letter and a full stop.
std::string sentence(std::string text);

} // namespace mirscope::check
