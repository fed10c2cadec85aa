/// Why each wait and nop is there.
///
///   v0 = GLOBAL_LOAD_DWORD
///   v1 = GLOBAL_LOAD_DWORD
///   S_WAITCNT vmcnt(0)         waits for both, as V_ADD reads v0; vmcnt(1) would do
///   v2 = V_ADD_U32 v0, ...
///   S_WAITCNT vmcnt(0)
///   v3 = V_ADD_U32 v1, ...
///
/// A reason is a rule that would be broken without the wait. Where there is none, it says so.
#pragma once

#include "analysis/waits/demands.h"

namespace mirscope {

struct Awaited {
  /// The first label, for what the caller left in flight.
  Row row{};
  /// The first instruction that needs it, if one does.
  std::optional<Row> use;
  /// Empty for the producer of a hazard.
  std::optional<isa::Counter> counter;
};

struct Wait {
  Row row{};
  /// What a wait retires, or the producer that a nop keeps apart from its consumer. By row.
  std::vector<Awaited> awaited;
  /// Of these two the rule speaks.
  std::optional<Row> producer;
  std::optional<Row> neededBy;
  std::optional<Reg> reg;
  /// One or two sentences.
  std::string reason;
  /// Empty where no rule needs it.
  std::string_view rule;
  std::string_view source;
  /// Only where it is stronger than any use needs: what would do, such as `vmcnt(2)` or `no wait`.
  std::string enough;
  bool isForHazard = false;
  /// A few words, to stand beside it.
  std::string label;

  /// The reason, what would do, and for a hazard its rule.
  std::string story() const;
};

struct Waits {
  /// In order.
  std::vector<Wait> list;
  /// By row: how many operations may be in flight after it. Empty where there are no waits.
  std::vector<isa::ByCounter<std::uint8_t>> inFlight;
  /// Those that count anything in this function.
  std::vector<isa::Counter> counters;
  /// Empty where the CPU is not known, and so are the reasons.
  std::optional<isa::Chip> chip;

  /// Null for any other instruction.
  const Wait *at(Row row) const;
};

Waits explainWaits(const Listing &listing, const waits::Insertion &insertion);

} // namespace mirscope
