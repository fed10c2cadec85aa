/// How the runs of one trace correspond.
#pragma once

#include "trace/trace.h"

namespace mirscope {

/// The run to show beside `run`: on for off and review, off for on, else the first other one.
std::optional<RunIndex> partnerOf(const Trace &trace, RunIndex run);

/// Off stands left of on, and an earlier run left of a later one.
bool standsLeftOf(const Trace &trace, RunIndex run, RunIndex other);

/// The same function, pass and step in another run, or the nearest that it has. A fix may move a
/// pass: once one mode has run it, the other is shown no earlier than after its own.
std::optional<Position> counterpart(const Trace &trace, const Position &position, RunIndex run);

} // namespace mirscope
