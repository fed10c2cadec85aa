#include "analysis/decisions/allocation.h"
#include "analysis/decisions/regions.h"
#include "passes/passes.h"
#include "report/rows.h"
#include "report/table.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

/// With `--step`, only the region that it schedules or reverts.
std::vector<Region> chosenRegions(const Subject &subject) {
  std::vector<Region> regions = findRegions(subject.run, subject.functionIndex, subject.passIndex);
  if (const std::optional<StepCount> step = subject.view.step())
    std::erase_if(regions, [&](const Region &region) {
      return region.step != step && (region.isKept || indexOf(region.step) + 1 != indexOf(*step));
    });
  return regions;
}

/// Calls `visit` with each pick in turn, its row, and what it needs.
template <class Visit> void forEachPick(const Subject &subject, const Region &region, Visit visit) {
  const SchedulerDecision &decision =
      subject.view.pass().details->schedule->at(indexOf(region.step) - 1);
  const std::vector<Dependence> needs = parseDependences(decision.needs);
  for (const Pick &pick : parsePicks(decision.picks))
    if (const std::optional<Row> row = subject.view.after().rowOf(pick.instr))
      visit(pick, *row, std::ranges::equal_range(needs, pick.instr, {}, &Dependence::instr));
}

std::string picksText(const Subject &subject, const Region &region) {
  const Listing &listing = subject.view.after();
  Table table({">pick", "from", "reason", ">row", "instruction, and the rows that it needs"});
  std::size_t order = 0;
  forEachPick(subject, region, [&](const Pick &pick, Row row, const auto &needs) {
    std::string text = rowText(listing, row, TextStyle::Compact);
    for (const Dependence &need : needs)
      text +=
          fmt::format("{}{} {}", &need == &needs.front() ? "   ; " : ", ",
                      indexOf(listing.rowOf(need.on).value_or(Row{})), dependenceName(need.kind));
    table.add({std::to_string(++order), pick.isFromTop ? "top" : "bottom",
               std::string(pickReasonText(pick.reason)), std::to_string(indexOf(row)), text});
  });
  return '\n' + table.text();
}

Json picksJson(const Subject &subject, const Region &region) {
  Json picks = Json::array();
  forEachPick(subject, region, [&](const Pick &pick, Row row, const auto &needs) {
    Json &entry = picks.emplace_back(rowJson(subject.view.after(), row));
    entry["from"] = pick.isFromTop ? "top" : "bottom";
    entry["reason"] =
        pickReasonName(pick.reason).empty() ? Json() : Json(pickReasonName(pick.reason));
    entry["needs"] = Json::array();
    for (const Dependence &need : needs)
      entry["needs"].push_back(
          {{"id", need.on}, {"kind", dependenceName(need.kind)}, {"latency", need.latency}});
  });
  return picks;
}

} // namespace

std::optional<PassIndex> firstScheduler(const FunctionTrace &function) {
  for (std::size_t i = 0; i < function.passes.size(); ++i)
    if (hasRole(function.passes[i]->name.argument, PassRole::TellsSchedule))
      return idAt<PassIndex>(i);
  return std::nullopt;
}

std::string scheduleLack(const Subject &subject) {
  if (!hasRole(subject.view.pass().name.argument, PassRole::TellsSchedule))
    return fmt::format("{} is no machine scheduler, and has no decisions of that kind; try "
                       "--view steps.",
                       subject.function().label(subject.passIndex));
  return whyNoDecisions(subject.run, subject.view.pass());
}

std::string scheduleText(const Subject &subject) {
  if (const std::string lack = scheduleLack(subject); !lack.empty())
    return fmt::format("{}\n{}\n", subject.heading(), lack);
  const std::vector<Region> regions = chosenRegions(subject);
  const auto orDash = [](std::optional<unsigned> waves) {
    return waves ? std::to_string(*waves) : "-";
  };
  Table table({">step", "stage", "block", ">instructions", ">aim", ">waves", "order", "pressure"});
  for (const Region &it : regions)
    table.add({std::to_string(indexOf(it.step)),
               std::string(schedulerStageNames.at(indexOf(it.stage))), it.block,
               std::to_string(it.instrs), orDash(it.aim), orDash(it.waves),
               it.isKept ? "kept" : "reverted", it.describePressure()});
  std::string heading =
      fmt::format("{}: {}\n", subject.heading(), counted(regions.size(), "region"));
  if (regions.empty())
    return heading;
  return heading + table.text() +
         (subject.view.step() ? picksText(subject, regions.front())
                              : "\nFor the picks of a region, add its --step.\n");
}

Json scheduleJson(const Subject &subject) {
  const auto orNull = [](std::optional<unsigned> waves) { return waves ? Json(*waves) : Json(); };
  Json out = Json::array();
  for (const Region &it : chosenRegions(subject)) {
    out.push_back({{"step", it.step},
                   {"stage", schedulerStageNames.at(indexOf(it.stage))},
                   {"block", it.block},
                   {"instructions", it.instrs},
                   {"before", banksJson(it.before)},
                   {"after", banksJson(it.after)},
                   {"aim", orNull(it.aim)},
                   {"waves", orNull(it.waves)},
                   {"kept", it.isKept}});
    if (subject.view.step())
      out.back()["picks"] = picksJson(subject, it);
  }
  return out;
}

} // namespace mirscope::report
