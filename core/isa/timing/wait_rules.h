/// When an instruction needs an operation that is in flight to be finished.
#pragma once

#include "isa/timing/issued.h"
#include "isa/timing/rule.h"

namespace mirscope::isa {

struct WaitRule {
  std::string_view name;
  /// Of the consumer {0}, the register {1} and the producer {2}, without a full stop.
  std::string_view sentence;
  Source source;
};

struct Need {
  const WaitRule *rule = nullptr;
  /// What the two have in common.
  std::optional<Reg> reg;
  /// That of the rule, or less.
  Grade grade = Grade::Required;
};

/// What the waits before an instruction asked for, before any pass could drop them.
struct Demand {
  Limits limits;
  bool includesDma = false;
};

/// The firmest need of `consumer` for `flight`. `demand` is null where nothing was asked of it.
std::optional<Need> findNeed(const Timeline &timeline, const Flight &flight, const Issued &consumer,
                             const Demand *demand);

/// Whether `flight` is over once `issued` has run, though that is no wait for its counter.
bool endsFlight(const Issued &issued, const Flight &flight);

} // namespace mirscope::isa
