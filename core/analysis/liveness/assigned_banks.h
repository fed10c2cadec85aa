/// The bank of a register, taking in what the allocator has chosen but not yet rewritten. In a
/// function that may use no AGPRs, an `av` register is a VGPR.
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
        if (assignment.place.isPhysical()) {
          places_[assignment.virt] = assignment.place;
          any_ = true;
        }
  }

  Bank of(Reg reg) const {
    const Bank bank = isAssigned(reg) ? bankOf(places_.get(reg)) : listing_.regInfo(reg).bank;
    return bank == Bank::Av && listing_.subtarget().agprLimit == 0U ? Bank::Vgpr : bank;
  }
  bool hasAssignments() const { return any_; }
  bool isAssigned(Reg reg) const { return places_.get(reg).isPhysical(); }
  /// Of a whole register: the one that it is assigned to, else itself.
  Reg placeOf(Reg reg) const { return isAssigned(reg) ? places_.get(reg) : reg; }

private:
  const Listing &listing_;
  RegisterMap<Reg> places_;
  bool any_ = false;
};

} // namespace mirscope
