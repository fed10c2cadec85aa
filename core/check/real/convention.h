/// What a function owes to others besides its results: the registers that its caller relies on, and
/// the side of a barrier on which it reads and writes shared memory.
#pragma once

#include "check/pass_rules.h"
#include "check/real/behaviour.h"
#include "check/trial.h"

namespace mirscope::check {

/// The return address, the stack and frame pointers, a callee-saved register, or the lanes of a
/// vector register that were off at the call.
std::optional<Mismatch> findChangedRegister(const Trial &trial, const PassRules &rules);

/// For stand-ins, which cannot tell whether the stack pointer comes back to where it was.
bool mayBreakConvention(const Trial &trial, const PassRules &rules);

/// An access may move into the code between an acquire and a release, but not out of it, and never
/// across a barrier.
std::optional<Mismatch> findCrossedFence(const Trial &trial);

} // namespace mirscope::check
