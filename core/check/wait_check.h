/// Holds the result of a pass against the rules for waits and hazards. These are about one listing
/// and not a difference, as the pass that should add a wait may change nothing.
///
/// Each rule is the duty of one pass. That pass is blamed for all that breaks the rule after it,
/// and a later pass for what it newly breaks.
#pragma once

#include "analysis/waits/breaches.h"
#include "check/finding.h"

namespace mirscope::check {

/// Whether some rule is the duty of this pass.
bool hasWaitDuty(const PassRun &pass);

class WaitChecker {
public:
  struct Result {
    std::vector<Finding> findings;
    /// Why the rules say too little of the waits and nops that it adds or drops; else empty.
    std::string_view blindSpot;
  };

  WaitChecker(const Run &run, const FunctionTrace &function) : run_(run), function_(function) {}

  /// `before` and `after` are the two sides of `pass`.
  Result check(PassIndex pass, const Listing &before, const Listing &after);

private:
  EnumSet<isa::Duty> establishedBefore(PassIndex pass) const;
  const waits::Demands &demandsAt(PassIndex pass, const Listing &listing);

  const Run &run_;
  const FunctionTrace &function_;
  SnapshotRef demanding_;
  waits::Demands demands_;
};

} // namespace mirscope::check
