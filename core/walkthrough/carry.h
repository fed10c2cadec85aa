/// Takes the stops of one trace to another, so that writing over a trace loses none.
#pragma once

#include "trace/trace.h"

namespace mirscope {

/// Adds the stops of `from` that `to` lacks, each at its place by name. Returns how many of them
/// found their pass gone. `to` must have a pass.
std::size_t carryStops(const Trace &from, Trace &to);

/// Joins two traces that both began with the stops `base`. The result has the runs of both, and
/// what either did to the stops. A stop that both changed is there in both forms.
Trace mergeTraces(Trace ours, const std::vector<Stop> &base, const Trace &theirs);

} // namespace mirscope
