/// Tries seeds on one pass run until one shows a difference, or all that the pass changed has run.
#pragma once

#include "check/pass_rules.h"

#include <functional>

namespace mirscope::check {

inline constexpr std::string_view reusesUndefined =
    "it reuses a register that only earlier code shows to be undefined";

struct Simulation {
  Verdict verdict = Verdict::NotChecked;
  std::string_view reason;
  std::optional<Finding> finding;
  /// Real values may know better: a rewrite was excused, memory was reordered, or the finding is
  /// that an arithmetic instruction reads another value.
  bool isOpen = false;
  /// Real values may only get further.
  bool fellShort = false;
};

/// On stand-ins. `isWithdrawn` gets each seed that shows a difference, and may know it to be
/// harmless.
Simulation simulate(const Pairing &pairing, const PassRules &rules,
                    const std::function<bool(unsigned seed)> &isWithdrawn);

/// The programs have `Depth::Values`.
Simulation simulateOnRealValues(const Pairing &pairing, const PassRules &rules);

} // namespace mirscope::check
