/// The bank of a register, taking in what the allocator has chosen but not yet rewritten.
#pragma once

#include "analysis/listing.h"
#include "trace/captured_liveness.h"

namespace mirscope {

class AssignedBanks {
public:
  /// `captured` may be null.
  AssignedBanks(const Listing &listing, const CapturedLiveness *captured) : listing_(listing) {
    if (captured != nullptr)
      for (const Assignment &assignment : captured->assignments)
        if (assignment.place.isPhysical())
          banks_.emplace(assignment.virt, bankOf(assignment.place));
  }

  Bank of(Reg reg) const {
    const auto assigned = banks_.find(reg.whole());
    return assigned != banks_.end() ? assigned->second : listing_.regInfo(reg).bank;
  }

private:
  const Listing &listing_;
  std::unordered_map<Reg, Bank> banks_;
};

} // namespace mirscope
