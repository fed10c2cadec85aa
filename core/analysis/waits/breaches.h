/// Where a listing breaks a rule for waits or hazards.
///
///   v1 = GLOBAL_LOAD_DWORD ...
///   v2 = V_ADD_U32 v1, ...         reads v1 with no wait: s_waitcnt vmcnt(0) would cure it
///
/// It says nothing of whether the listing has reached the pass that must see to that rule.
#pragma once

#include "analysis/waits/demands.h"

namespace mirscope::waits {

struct Breach {
  std::string_view rule;
  isa::Source source;
  /// The first label, for what the caller left in flight.
  Row producer{};
  Row consumer{};
  std::optional<Reg> reg;
  /// The blocks of a path from the one to the other on which the rule is broken.
  std::vector<BlockIndex> path;
  /// One sentence.
  std::string message;
  /// The assembly to put before the consumer.
  std::string cure;
};

/// In the order of their consumers, and once for each rule, producer and consumer.
std::vector<Breach> findBreaches(const isa::Timeline &timeline, const Demands &demands,
                                 EnumSet<isa::Duty> duties);

/// Without a full stop.
std::string describeNeed(const Listing &listing, Row producer, Row consumer, const isa::Need &need);

} // namespace mirscope::waits
