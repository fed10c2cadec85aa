/// The waits that a function had before `si-insert-waitcnts`. A fence leaves no other trace, so
/// these are what says that a store must be done before some instruction.
#pragma once

#include "isa/timing/wait_rules.h"
#include "trace/trace.h"

namespace mirscope::waits {

/// By the instruction that follows the waits. Those at the end of a block go by their own.
using Demands = std::unordered_map<InstrId, isa::Demand>;

/// Where the code after a pass stands to `si-insert-waitcnts`.
struct Insertion {
  /// What the last run of that pass was given; null where there was none.
  SnapshotRef demanding;
  /// Its first run is still to come.
  bool isPending = false;

  auto operator<=>(const Insertion &) const = default;
};

Insertion findInsertion(const FunctionTrace &function, PassIndex pass);

Demands findDemands(const isa::Timeline &timeline);
/// None where the CPU is not known.
Demands findDemands(const Listing &listing);

} // namespace mirscope::waits
