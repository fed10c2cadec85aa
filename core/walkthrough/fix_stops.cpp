#include "analysis/steps/parting.h"
#include "walkthrough/fix_modes.h"
#include "walkthrough/generate.h"
#include "walkthrough/opening.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

std::string ruleOf(const FixedFunction &mode) {
  return fmt::format("The rule ({}): {}", mode.info->release, mode.info->rule);
}

Stop decisionStop(const FixedFunction &mode, const Position &at) {
  Stop stop{at, {}, {}, fmt::format("The decision that differs: {}", mode.name()), ruleOf(mode)};
  if (at.step == StepCount{})
    return stop;
  const Decision &decision = mode.function->pass(at.pass).details->decisions[indexOf(*at.step) - 1];
  stop.note = decision.sentence + "\n" + stop.note;
  if (!decision.looksAt.empty())
    stop.selection.instr = decision.looksAt.front();
  return stop;
}

Stop inputStop(const FixInfo &fix, const FixedFunction &mode) {
  const PassIndex first = mode.fixPasses.front();
  return {mode.function->mirBefore(first) ? mode.at(first, StepCount{}) : mode.at(PassIndex{}),
          {},
          {},
          "The input",
          std::string(fix.background)};
}

std::string verdictOn(const FixedFunction &mode, PassIndex pass) {
  if (const Finding *finding = mode.firstFinding())
    return fmt::format("The checker, after {}: {}", mode.function->label(finding->position.pass),
                       finding->message);
  const PassCheck *check = mode.checks != nullptr ? mode.checks->find(mode.at(pass)) : nullptr;
  if (check == nullptr)
    return "The checker has no verdict on this pass.";
  return fmt::format("The checker's verdict on this pass: {}{}.", verdictName(check->verdict),
                     check->reason.empty() ? "" : " (" + check->reason + ")");
}

Stop resultStop(const FixedFunction &mode) {
  const PassIndex pass = mode.resultPass();
  return {
      mode.at(pass), {}, {}, fmt::format("The result when {}", mode.name()), verdictOn(mode, pass)};
}

std::vector<Stop> offStops(const FixInfo &fix, const FixedFunction &off,
                           const FixOpening &opening) {
  const Finding *finding = off.firstFinding();
  Stop result = resultStop(off);
  if (finding == nullptr) {
    result.note += fmt::format("\nOn an input that needs the fix: {}", fix.symptom);
    return {result};
  }
  std::vector<Stop> stops{
      {opening.position,
       opening.selection,
       {},
       fmt::format("Off: {}", fix.offShows),
       fmt::format("{}\n{}", opening.showsBug ? fix.bug : fix.symptom, opening.finding->message)}};
  if (result.position.pass > finding->position.pass) {
    result.note = fmt::format("What {} makes of it.", off.function->label(result.position.pass));
    stops.push_back(result);
  }
  return stops;
}

/// Says only what this input shows.
Stop lastStop(const FixModes &modes) {
  const FixedFunction &mode = modes.on ? *modes.on : *modes.review;
  Stop stop = resultStop(mode);
  if (modes.off && modes.on && !modes.parting) {
    stop.note += fmt::format("\nOn this input off and on do the same.\n{}", ruleOf(mode));
  } else if (modes.on && mode.firstFinding() == nullptr) {
    stop.title = "Why on is right";
    stop.note = fmt::format("{}\n{}", modes.fix->cure, stop.note);
  }
  return stop;
}

} // namespace

std::vector<Stop> walkThroughFix(const Trace &trace, std::span<const CheckReport> checks) {
  const std::optional<FixModes> modes = findFixModes(trace, checks);
  if (!modes)
    return {};
  const auto &[fix, off, on, review, parting] = *modes;
  std::vector<Stop> stops{inputStop(*fix, *(off ? off : (on ? on : review)))};
  if (off)
    std::ranges::move(offStops(*fix, *off, findOpening(*modes)), std::back_inserter(stops));
  for (const auto &[mode, other] : {std::pair(&off, &on), {&on, &off}, {&review, &on}})
    if (*mode && *other)
      if (const auto at = findParting(trace, (*mode)->at({}), (*other)->run))
        stops.push_back(decisionStop(**mode, *at));
  if (on || review)
    stops.push_back(lastStop(*modes));
  return stops;
}

} // namespace mirscope
