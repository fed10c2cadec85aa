#include "analysis/figures/peak.h"
#include "analysis/tokens.h"
#include "report/diagnosis_json.h"
#include "report/rows.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

struct PeakReport {
  Diagnosis diagnosis;
  /// With no pass named, the peak is the one that the allocator met.
  PassView met;
  Subject subject;
  std::optional<Peak> peak;

  explicit PeakReport(const Subject &asked)
      : diagnosis(diagnose(asked.run, asked.functionIndex,
                           findMetrics(asked.run, asked.functionIndex, asked.launch))),
        met(asked.run, asked.functionIndex, diagnosis.met, {}, nullptr, DebugInstrs::Hidden),
        subject{asked.run,
                asked.functionNamed,
                asked.functionIndex,
                asked.passNamed ? asked.passIndex : diagnosis.met,
                asked.passNamed ? asked.view : met,
                {},
                true,
                asked.launch,
                asked.beforePass},
        peak(explainPeak(subject.run, subject.functionIndex, subject.passIndex, subject.view,
                         diagnosis.bankToExplain(subject.passIndex, subject.view), asked.launch)) {}
};

std::string groupText(const Subject &subject, const LiveGroup &group) {
  const Listing &listing = subject.view.after();
  std::string text = fmt::format("\n{}", group.describe());
  if (group.lengthenedBy)
    text += fmt::format(", {} lengthened by {}", group.lengthenedDwords,
                        subject.function().label(*group.lengthenedBy));
  text += '\n';
  for (const LiveValue &value : group.values) {
    text += fmt::format("  {:<20}{:>3}", value.name(), value.dwords);
    if (value.def)
      text += "  " + rowText(listing, *value.def, TextStyle::Compact);
    if (value.lengthened)
      text += fmt::format("   ; {}: {} -> {} instructions",
                          subject.function().label(value.lengthened->pass), value.lengthened->from,
                          value.lengthened->to);
    text += '\n';
  }
  return text;
}

Json groupJson(const Subject &subject, const LiveGroup &group) {
  const FunctionTrace &function = subject.function();
  Json values = Json::array();
  for (const LiveValue &value : group.values) {
    Json registers = Json::array();
    for (const Reg reg : value.regs)
      registers.push_back(mirName(reg));
    Json entry{{"register", registers.front()},
               {"registers", registers},
               {"dwords", value.dwords},
               {"def", nullptr},
               {"lengthened", nullptr}};
    if (value.def)
      entry["def"] = subject.view.after().instr(*value.def)->text();
    if (value.lengthened)
      entry["lengthened"] = {{"pass", function.label(value.lengthened->pass)},
                             {"from", value.lengthened->from},
                             {"to", value.lengthened->to}};
    values.push_back(std::move(entry));
  }
  return {
      {"opcode", group.opcode.empty() ? Json() : Json(group.opcode)},
      {"instructions", group.defs},
      {"dwords", group.dwords},
      {"lengthened_by", group.lengthenedBy ? Json(function.label(*group.lengthenedBy)) : Json()},
      {"values", std::move(values)}};
}

std::string sourcesText(std::string_view title, const std::vector<SourceGroup> &groups) {
  std::string text = groups.empty() ? "" : fmt::format("\n{}, in dwords:\n", title);
  for (const SourceGroup &group : groups)
    text += fmt::format("{:>5}  {}\n", group.dwords, group.name.describe());
  return text;
}

Json sourcesJson(const std::vector<SourceGroup> &groups) {
  Json out = Json::array();
  for (const SourceGroup &group : groups)
    out.emplace_back(sourceJson(group.name))["dwords"] = group.dwords;
  return out;
}

Json occupancyJson(const Occupancy &occupancy) {
  Json json{{"waves", occupancy.waves},
            {"max_waves", occupancy.maxWaves},
            {"limited_by", waveLimiterName(occupancy.limiter)},
            {"estimated", occupancy.estimated},
            {"upper_bound", occupancy.upperBound()},
            {"next", nullptr}};
  if (const std::optional<NextWave> &next = occupancy.next)
    json["next"] = {{"waves", next->waves},
                    {"fewer_sgprs", next->fewer.sgpr},
                    {"fewer_vgprs", next->fewer.vgpr},
                    {"fewer_agprs", next->fewer.agpr}};
  return json;
}

} // namespace

std::string peakText(const Subject &asked) {
  const PeakReport report(asked);
  const auto &[diagnosis, met, subject, peak] = report;
  std::string text = diagnosis.sentence + "\n\n" + subject.heading();
  if (!peak)
    return text + ": no register of a known bank is ever live\n";
  const Listing &listing = subject.view.after();
  const bool allocatedNext =
      subject.passIndex == diagnosis.met && diagnosis.spilled && listing.hasVirtualRegisters();
  text += fmt::format("{}: {}\nat {}: {}\noccupancy: {}\n",
                      allocatedNext ? ", as the allocator met it" : "", peak->describe(),
                      listing.block(listing.blockOf(peak->row)).name(),
                      rowText(listing, peak->row, TextStyle::Compact),
                      peak->occupancy ? peak->occupancy->describe() : "unknown");
  if (peak->occupancy && peak->occupancy->lds != LdsSize::Known)
    text += "Give its size with --lds BYTES.\n";
  if (subject.view.pressure().splitUnknown)
    text += fmt::format("{}\n", unknownSplit);
  if (const std::size_t uncounted = subject.view.pressure().uncounted; uncounted > 0)
    text += fmt::format("{} registers have no bank yet, and are not counted\n", uncounted);
  text += sourcesText("Live there, by source", peak->bySource) +
          sourcesText("Spilled, by source", findSpillsBySource(subject.run, subject.functionIndex));
  for (const LiveGroup &group : peak->groups)
    text += groupText(subject, group);
  return text;
}

Json peakJson(const Subject &asked) {
  const PeakReport report(asked);
  const auto &[diagnosis, met, subject, peak] = report;
  Json json = placeJson(subject);
  json.update(
      {{"answer", diagnosisJson(subject.function(), diagnosis)},
       {"bank", nullptr},
       {"dwords", 0},
       {"uncounted", subject.view.pressure().uncounted},
       {"groups", Json::array()},
       {"sources", sourcesJson(peak ? peak->bySource : std::vector<SourceGroup>())},
       {"spilled_sources", sourcesJson(findSpillsBySource(subject.run, subject.functionIndex))}});
  if (!peak)
    return json;
  const Listing &listing = subject.view.after();
  json["bank"] = bankName(peak->bank);
  json["dwords"] = peak->dwords;
  json["limit"] = peak->limit ? Json(*peak->limit) : Json();
  json["limit_cause"] = peak->limitCause.empty() ? Json() : Json(peak->limitCause);
  json["block"] = listing.block(listing.blockOf(peak->row)).name();
  json["instruction"] = rowText(listing, peak->row, TextStyle::Exact);
  json["occupancy"] = peak->occupancy ? occupancyJson(*peak->occupancy) : Json();
  for (const LiveGroup &group : peak->groups)
    json["groups"].push_back(groupJson(subject, group));
  return json;
}

} // namespace mirscope::report
