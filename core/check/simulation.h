/// Tries seeds on one pass run until one shows a difference, or all that the pass changed has run.
#pragma once

#include "check/trial.h"

#include <functional>

namespace mirscope::check {

inline constexpr std::string_view reusesUndefined =
    "it reuses a register that only earlier code shows to be undefined";

inline constexpr std::string_view reordersMemory =
    "it reorders accesses to memory, whose contents are not modelled";

struct Simulation {
  Verdict verdict = Verdict::NotChecked;
  std::string_view reason;
  std::optional<Finding> finding;
};

/// `isWithdrawn` gets each seed that shows a difference, and may know it to be harmless.
Simulation simulate(const Pairing &pairing, const std::function<bool(unsigned seed)> &isWithdrawn);

} // namespace mirscope::check
