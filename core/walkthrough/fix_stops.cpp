#include "analysis/steps/steps.h"
#include "fix_catalog/catalog.h"
#include "walkthrough/generate.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

/// One function under one mode of the fix.
struct Mode {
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
  std::string rule() const { return fmt::format("The rule ({}): {}", info->release, info->rule); }
  const Finding *firstFinding() const;
  /// Where its effect is to be seen: the end of a run that stops soon after, else the fix.
  PassIndex resultPass() const;
};

const Finding *Mode::firstFinding() const {
  if (checks != nullptr)
    for (const Finding *finding : checks->findings())
      if (finding->position.function == index && finding->position.pass >= fixPasses.front())
        return finding;
  return nullptr;
}

PassIndex Mode::resultPass() const {
  constexpr std::size_t fewPasses = 2;
  std::vector<PassIndex> later;
  for (std::size_t i = indexOf(fixPasses.back()) + 1; i < function->passes.size(); ++i)
    if (function->passes[i]->changed)
      later.push_back(idAt<PassIndex>(i));
  return later.empty() || later.size() > fewPasses ? fixPasses.back() : later.back();
}

std::optional<Mode> findMode(const Trace &trace, std::span<const CheckReport> checks,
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
  Mode mode{idAt<RunIndex>(runIndex), idAt<FunctionIndex>(function - run->functions.begin()),
            &*function, fix.find(wanted), runIndex < checks.size() ? &checks[runIndex] : nullptr};
  for (std::size_t i = 0; i < function->passes.size(); ++i)
    if (function->passes[i]->kind == PassKind::Fix)
      mode.fixPasses.push_back(idAt<PassIndex>(i));
  return mode.fixPasses.empty() ? std::nullopt : std::optional(mode);
}

/// The first decision of `mode` that `other` does not make.
std::optional<Position> findParting(const Mode &mode, const Mode &other) {
  for (std::size_t i = 0; i < std::min(mode.fixPasses.size(), other.fixPasses.size()); ++i) {
    const PassRun &pass = mode.function->pass(mode.fixPasses[i]);
    if (const auto step = firstDifferentDecision(pass, other.function->pass(other.fixPasses[i])))
      return mode.at(mode.fixPasses[i], std::min(*step, idAt<StepCount>(pass.decisions.size())));
  }
  return std::nullopt;
}

Stop decisionStop(const Mode &mode, const Position &at) {
  Stop stop{at, {}, {}, fmt::format("The decision that differs: {}", mode.name()), mode.rule()};
  if (at.step == StepCount{})
    return stop;
  const Decision &decision = mode.function->pass(at.pass).decisions[indexOf(*at.step) - 1];
  stop.note = decision.sentence + "\n" + stop.note;
  if (!decision.looksAt.empty())
    stop.selection.instr = decision.looksAt.front();
  return stop;
}

Stop inputStop(const FixInfo &fix, const Mode &mode) {
  const PassIndex first = mode.fixPasses.front();
  return {mode.function->mirBefore(first) ? mode.at(first, StepCount{}) : mode.at(PassIndex{}),
          {},
          {},
          "The input",
          std::string(fix.background)};
}

std::string verdictOn(const Mode &mode, PassIndex pass) {
  if (const Finding *finding = mode.firstFinding())
    return fmt::format("The checker, after {}: {}", mode.function->label(finding->position.pass),
                       finding->message);
  const PassCheck *check = mode.checks != nullptr ? mode.checks->find(mode.at(pass)) : nullptr;
  if (check == nullptr)
    return "The checker has no verdict on this pass.";
  return fmt::format("The checker's verdict on this pass: {}{}.", verdictName(check->verdict),
                     check->reason.empty() ? "" : " (" + check->reason + ")");
}

Stop resultStop(const Mode &mode) {
  const PassIndex pass = mode.resultPass();
  return {
      mode.at(pass), {}, {}, fmt::format("The result when {}", mode.name()), verdictOn(mode, pass)};
}

std::vector<Stop> offStops(const FixInfo &fix, const Mode &off) {
  const Finding *finding = off.firstFinding();
  Stop result = resultStop(off);
  if (finding == nullptr) {
    result.note += fmt::format("\nOn an input that needs the fix: {}", fix.symptom);
    return {result};
  }
  std::vector<Stop> stops{{finding->position,
                           {finding->instr ? std::optional(finding->instr->id) : std::nullopt},
                           {},
                           fmt::format("Off: {}", fix.offShows),
                           fmt::format("{}\n{}", finding->message, fix.symptom)}};
  if (result.position.pass > finding->position.pass) {
    result.note = fmt::format("What {} makes of it.", off.function->label(result.position.pass));
    stops.push_back(result);
  }
  return stops;
}

struct Modes {
  std::optional<Mode> off, on, review;

  bool part() const { return off && on && findParting(*off, *on); }
  /// How well this function shows the fix.
  int merit() const {
    return (off || on || review ? 1 : 0) + (part() ? 2 : 0) +
           (off && off->firstFinding() != nullptr ? 4 : 0);
  }
};

std::vector<Stop> tell(const FixInfo &fix, const Modes &modes) {
  const auto &[off, on, review] = modes;
  std::vector<Stop> stops{inputStop(fix, *(off ? off : (on ? on : review)))};
  if (off)
    std::ranges::move(offStops(fix, *off), std::back_inserter(stops));
  for (const auto &[mode, other] : {std::pair(&off, &on), {&on, &off}, {&review, &on}})
    if (*mode && *other)
      if (const auto at = findParting(**mode, **other))
        stops.push_back(decisionStop(**mode, *at));
  if (on)
    stops.push_back(resultStop(*on));
  else if (review)
    stops.push_back(resultStop(*review));
  if (off && on && !modes.part())
    stops.back().note +=
        fmt::format("\nOn this input off and on make the same decisions.\n{}", on->rule());
  return stops;
}

} // namespace

std::vector<Stop> walkThroughFix(const Trace &trace, std::span<const CheckReport> checks) {
  if (trace.runs.empty() || !trace.run().header.fix)
    return {};
  const auto fix = std::ranges::find(fixCatalog(), trace.run().header.fix->name, &FixInfo::name);
  if (fix == fixCatalog().end())
    return {};
  Modes best;
  for (const FunctionTrace &function : trace.run().functions) {
    const auto in = [&](FixMode mode) {
      return findMode(trace, checks, *fix, mode, function.info.name);
    };
    const Modes modes{in(FixMode::Off), in(FixMode::On), in(FixMode::Review)};
    if (modes.merit() > best.merit())
      best = modes;
  }
  return best.merit() == 0 ? std::vector<Stop>() : tell(*fix, best);
}

} // namespace mirscope
