/// The function of a trace that best shows its fix, under each mode.
#pragma once

#include "check/finding.h"
#include "fix_catalog/catalog.h"

namespace mirscope {

/// One function under one mode of the fix.
struct FixedFunction {
  RunIndex run{};
  FunctionIndex index{};
  const FunctionTrace *function = nullptr;
  const FixModeInfo *info = nullptr;
  const CheckReport *checks = nullptr;
  /// Never empty.
  std::vector<PassIndex> fixPasses;

  Position at(PassIndex pass, std::optional<StepCount> step = {}) const {
    return {run, index, pass, step};
  }
  std::string_view name() const { return fixModeName(info->mode); }
  const Finding *firstFinding() const;
  /// Where its effect is to be seen: the end of a run that stops soon after, else the fix.
  PassIndex resultPass() const;
};

struct FixModes {
  const FixInfo *fix = nullptr;
  std::optional<FixedFunction> off, on, review;
  /// In the run of off: where it first does something else than on.
  std::optional<Position> parting;
};

/// `checks` is indexed by run, and may be short. Empty where no run of the trace reached a fix.
std::optional<FixModes> findFixModes(const Trace &trace, std::span<const CheckReport> checks,
                                     const std::optional<std::string> &function = {});

} // namespace mirscope
