/// The bank of a register, taking in what the allocator has chosen but not yet rewritten.
#pragma once

#include "mir/listing.h"
#include "trace/captured_liveness.h"

namespace mirscope {

class AssignedBanks {
public:
  /// `captured` may be null.
  AssignedBanks(const Listing &listing, const CapturedLiveness *captured) : listing_(listing) {
    if (captured != nullptr)
      for (const Assignment &assignment : captured->assignments)
        if (assignment.place.isPhysical())
          banks_[assignment.virt] = bankOf(assignment.place);
  }

  Bank of(Reg reg) const {
    const std::optional<Bank> assigned = banks_.get(reg);
    return assigned ? *assigned : listing_.regInfo(reg).bank;
  }

private:
  const Listing &listing_;
  RegisterMap<std::optional<Bank>> banks_;
};

} // namespace mirscope
