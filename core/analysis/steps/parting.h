/// Where two modes of a fix first do different things.
///
///   off                                      on
///   this write counts: take v4               this write does not count: stop         here
///   write v4 to a21                          read a11 into v32
///
/// That is the first decision on the way to an edit that only one of them makes. Words that differ
/// and lead to the same edits do not count.
#pragma once

#include "trace/trace.h"

namespace mirscope {

/// A position in the function of `at`, whose pass and step are not read. Empty where that run and
/// `other` do the same to the function.
std::optional<Position> findParting(const Trace &trace, const Position &at, RunIndex other);

} // namespace mirscope
