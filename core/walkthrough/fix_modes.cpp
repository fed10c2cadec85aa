#include "walkthrough/fix_modes.h"

#include "analysis/steps/parting.h"

#include <algorithm>

namespace mirscope {
namespace {

std::optional<FixedFunction> findMode(const Trace &trace, std::span<const CheckReport> checks,
                                      const FixInfo &fix, FixMode wanted, const std::string &name) {
  const auto run = std::ranges::find_if(trace.runs, [&](const Run &it) {
    return it.header.fix == FixChoice{std::string(fix.name), wanted};
  });
  if (run == trace.runs.end() || fix.find(wanted) == nullptr)
    return std::nullopt;
  const auto function = std::ranges::find_if(
      run->functions, [&](const FunctionTrace &it) { return it.info.name == name; });
  if (function == run->functions.end())
    return std::nullopt;
  const auto runIndex = static_cast<std::size_t>(run - trace.runs.begin());
  FixedFunction mode{idAt<RunIndex>(runIndex),
                     idAt<FunctionIndex>(function - run->functions.begin()), &*function,
                     fix.find(wanted), runIndex < checks.size() ? &checks[runIndex] : nullptr};
  for (std::size_t i = 0; i < function->passes.size(); ++i)
    if (function->passes[i]->kind == PassKind::Fix)
      mode.fixPasses.push_back(idAt<PassIndex>(i));
  return mode.fixPasses.empty() ? std::nullopt : std::optional(mode);
}

/// How well a function shows the fix.
int meritOf(const FixModes &modes) {
  return (modes.off || modes.on || modes.review ? 1 : 0) + (modes.parting ? 2 : 0) +
         (modes.off && modes.off->firstFinding() != nullptr ? 4 : 0);
}

} // namespace

const Finding *FixedFunction::firstFinding() const {
  if (checks != nullptr)
    for (const Finding *finding : checks->findings())
      if (finding->position.function == index && finding->position.pass >= fixPasses.front())
        return finding;
  return nullptr;
}

PassIndex FixedFunction::resultPass() const {
  constexpr std::size_t fewPasses = 2;
  std::vector<PassIndex> later;
  for (std::size_t i = indexOf(fixPasses.back()) + 1; i < function->passes.size(); ++i)
    if (function->passes[i]->changed)
      later.push_back(idAt<PassIndex>(i));
  return later.empty() || later.size() > fewPasses ? fixPasses.back() : later.back();
}

std::optional<FixModes> findFixModes(const Trace &trace, std::span<const CheckReport> checks,
                                     const std::optional<std::string> &function) {
  const FixInfo *fix = trace.runs.empty() ? nullptr : fixOf(trace.run().header);
  if (fix == nullptr)
    return std::nullopt;
  FixModes best;
  for (const FunctionTrace &each : trace.run().functions) {
    if (function.value_or(each.info.name) != each.info.name)
      continue;
    const auto in = [&](FixMode mode) {
      return findMode(trace, checks, *fix, mode, each.info.name);
    };
    FixModes modes{fix, in(FixMode::Off), in(FixMode::On), in(FixMode::Review)};
    if (modes.off && modes.on)
      modes.parting = findParting(trace, modes.off->at({}), modes.on->run);
    if (meritOf(modes) > meritOf(best))
      best = modes;
  }
  return meritOf(best) == 0 ? std::nullopt : std::optional(best);
}

} // namespace mirscope
