/// When and why the scheduler picked each instruction, and what it had to come after.
///
///   v0 = GLOBAL_LOAD_DWORD      1st, from the top: fewer stalls
///   v1 = V_ADD_U32 v0, ...      3rd, from the bottom: only one ready; needs the load's data
#pragma once

#include "mir/listing.h"
#include "trace/pass.h"

#include <mutex>

namespace mirscope {

/// A few words: `fewer stalls`.
std::string_view pickReasonText(Pick::Reason reason);
/// As LLVM's log has it: `STALL`.
std::string_view pickReasonName(Pick::Reason reason);
/// "data", "output", "anti", "memory", "barrier", "artificial", "cluster" or "weak".
std::string_view dependenceName(Dependence::Kind kind);

struct PlacedPick : Pick {
  /// From 1, of how many in its region.
  unsigned order = 0;
  unsigned of = 0;
  /// The step that scheduled the region.
  StepCount step{};
  /// False where the order that it was picked for is given up.
  bool isKept = true;

  /// `Pick 3 of 12, from the bottom: only one ready`
  std::string describe() const;
};

class Picks {
public:
  Picks() = default;
  /// `listing` is the function after `steps` of `pass`. An instruction has the pick that gave it
  /// its place, or where no order of its region was kept, the last that was tried.
  Picks(PassRef pass, const Listing &listing, std::size_t steps);

  bool empty() const { return byRow_.empty(); }
  /// Null for what is in no region.
  const PlacedPick *at(Row row) const;
  /// Both what it needs and what needs it.
  std::vector<Dependence> dependencesOf(const PlacedPick &pick) const;

private:
  /// The window asks for the same in every frame.
  struct LastAnswer {
    std::mutex mutex;
    const PlacedPick *pick = nullptr;
    std::vector<Dependence> dependences;
  };

  PassRef pass_;
  std::vector<PlacedPick> byRow_;
  std::unique_ptr<LastAnswer> last_ = std::make_unique<LastAnswer>();
};

} // namespace mirscope
