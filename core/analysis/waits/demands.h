/// The waits that a function had before `si-insert-waitcnts`. A fence leaves no other trace, so
/// these are what says that a store must be done before some instruction.
#pragma once

#include "isa/timing/wait_rules.h"
#include "trace/trace.h"

namespace mirscope::waits {

/// By the instruction that follows the waits. Those at the end of a block go by their own.
using Demands = std::unordered_map<InstrId, isa::Demand>;

/// What the last run of that pass up to `pass` was given; null where there is none.
SnapshotRef findDemandingCode(const FunctionTrace &function, PassIndex pass);

Demands findDemands(const Listing &listing);

} // namespace mirscope::waits
