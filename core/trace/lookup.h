/// Finds the function and the pass that the user named.
#pragma once

#include "trace/trace.h"

namespace mirscope {

/// With no name, the first function. Throws a `UserError` that lists the names there are.
FunctionIndex findFunction(const Run &run, const std::optional<std::string> &name);

/// Takes `NAME` or `NAME,N`. A bare name is the first instance that ran. With no name, the last
/// machine pass that changed the function, else the last pass that changed it, else the last.
/// Throws a `UserError` that suggests the nearest name.
PassIndex findPass(const FunctionTrace &function, const std::optional<std::string> &name);

/// The candidate with the smallest edit distance to `name`, if any is plausibly what was meant.
std::optional<std::string> nearestName(std::string_view name,
                                       const std::vector<std::string> &candidates);

/// The value of `--register`.
Reg registerNamed(std::string_view name);

} // namespace mirscope
