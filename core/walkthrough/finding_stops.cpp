#include "walkthrough/generate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope {
namespace {

constexpr std::size_t mostFindings = 5;

std::string lanesPhrase(LaneMask lanes) {
  return fmt::format("{} {}", std::has_single_bit(lanes) ? "lane" : "lanes", laneRanges(lanes));
}

std::string explainFault(const Finding &finding) {
  std::string note = finding.message;
  if (finding.broken)
    note += fmt::format("\nThe cure is {}.", finding.broken->cure);
  if (!finding.note.empty())
    note += "\n" + finding.note;
  return note;
}

std::string explainRead(const Witness &witness) {
  return fmt::format("{} differs here in {}. Before the pass: {}. After it: {}.",
                     witness.reg ? compactName(*witness.reg) : "What is read",
                     lanesPhrase(witness.lanes), witness.valueBefore, witness.valueAfter);
}

std::string explainEffect(const Witness &witness) {
  return fmt::format("The difference leaves the function here, on the simulated wave of seed {}, "
                     "which went through {}.{}",
                     witness.seed, fmt::join(witness.path, ", "),
                     witness.example ? "\n" + witness.example->sentence : "");
}

} // namespace

std::vector<Stop> walkThroughFinding(const Trace &trace, const Finding &finding) {
  const Position &at = finding.position;
  const FunctionTrace &function = trace.run(at.run).function(at.function);
  const std::string pass = function.label(at.pass);
  const auto select = [](const std::optional<Site> &site) {
    return site ? std::optional(site->id) : std::nullopt;
  };
  std::vector<Stop> stops{
      {at,
       {select(finding.instr)},
       {},
       fmt::format("{} after {}", finding.severity == Severity::Wrong ? "Wrong" : "Suspicious",
                   pass),
       explainFault(finding)}};
  const auto add = [&](const std::optional<Site> &site, std::optional<Reg> reg, const char *title,
                       const std::string &note) {
    if (!site)
      return;
    const auto same = std::ranges::find(stops, select(site), [&](const Stop &stop) {
      return stop.position == at ? stop.selection.instr : std::nullopt;
    });
    if (same == stops.end())
      stops.push_back({at, {site->id, reg}, {}, title, note});
    else
      same->note += "\n" + note;
  };
  if (function.mirBefore(at.pass)) {
    Position start = at;
    start.step = StepCount{};
    stops.push_back({start,
                     {select(finding.witness ? finding.witness->read : finding.instr)},
                     {},
                     "Before " + pass,
                     "The function as the pass was given it."});
  }
  if (const auto &broken = finding.broken)
    add(broken->producer, broken->reg, "The producer",
        fmt::format("The hazard begins here: {}. The rule is from {}.", broken->rule,
                    broken->source));
  if (const auto &witness = finding.witness) {
    add(witness->write, {}, "The write", "This write causes the first read that differs.");
    add(witness->read, witness->reg, "The first read that differs", explainRead(*witness));
    add(witness->effect, {}, "The effect", explainEffect(*witness));
  }
  return stops;
}

std::vector<Stop> generateWalkthrough(const Trace &trace, std::span<const CheckReport> checks) {
  std::vector<Stop> stops = walkThroughFix(trace, checks);
  if (!stops.empty())
    return stops;
  std::size_t findings = 0;
  for (const CheckReport &report : checks)
    for (const Finding *finding : report.findings())
      if (++findings <= mostFindings)
        std::ranges::move(walkThroughFinding(trace, *finding), std::back_inserter(stops));
  return stops;
}

} // namespace mirscope
