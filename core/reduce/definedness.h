/// The ways in which a smaller input could stop being a defined program. One that has a way that
/// the original lacked is refused, as a compiler may do anything with it.
///
///   store i32 0, ptr poison            store 1 poison
///   %q = udiv i32 %a, 0                udiv by 0
#pragma once

#include "trace/trace.h"

#include <set>

namespace mirscope {

using Doubts = std::set<std::string>;

/// Each use of an undefined or null value, by its operation and place, in IR or MIR.
Doubts doubtsInText(std::string_view code);

/// What the verifier says of the input, and IR that has undefined behaviour when it is run.
Doubts doubtsInRun(const Run &run);

} // namespace mirscope
