/// What the checker may assume of a pass, and what it cannot see of one.
#pragma once

#include "check/pairing.h"
#include "trace/pass.h"

namespace mirscope::check {

/// A pass that is not known to only move values is tolerant.
Tolerance toleranceOf(const PassName &pass);

/// Why a clean simulation says too little of these edits: they add or drop waits, for one. Empty
/// where it says enough.
std::string_view findBlindSpot(const Pairing &pairing);

} // namespace mirscope::check
