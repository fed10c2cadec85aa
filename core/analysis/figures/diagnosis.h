/// Answers in one sentence whether a function spills or loses waves, and since which pass.
///
///   It spills 40 dwords: the allocator met 97 VGPRs, over the limit of 64 since machine-sink
///   (10 -> 97).
///
/// A pass is named only where the pressure passed the limit in it and stayed there until the
/// allocator. That is a fact about the figures: the pass may have had no choice.
#pragma once

#include "analysis/figures/metrics.h"

namespace mirscope {

class PassView;

enum class Trouble : std::uint8_t {
  None,
  Spills,
  /// The pressure is over the limit, and no spill came of it or no allocator has run.
  OverLimit,
  /// With fewer registers, more waves would run.
  Occupancy,
  Unknown
};

/// "none", "spills", "over_limit", "occupancy" or "unknown".
std::string_view troubleKey(Trouble trouble);

struct Diagnosis {
  Trouble trouble = Trouble::Unknown;
  std::string sentence;
  /// The load that matters most, and the pass after which the allocator met it.
  Bank bank = Bank::Vgpr;
  PassIndex met{};
  /// The dwords that the allocators spilled; empty where none ran.
  std::optional<unsigned> spilled;
  /// Set where the load is over a limit: the function's, or that of one more wave.
  std::optional<unsigned> limit;
  /// The pass that took it over; empty where it was so in the first figures, or no pass did.
  std::optional<PassIndex> since;

  bool isTrouble() const { return trouble != Trouble::None && trouble != Trouble::Unknown; }
  /// The bank whose peak says most in `view`, which shows `pass`.
  Bank bankToExplain(PassIndex pass, const PassView &view) const;
};

/// `metrics` are of all the function's passes.
Diagnosis diagnose(const Run &run, FunctionIndex function, const Metrics &metrics);

} // namespace mirscope
