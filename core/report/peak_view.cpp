#include "analysis/figures/peak.h"
#include "analysis/tokens.h"
#include "report/view.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

std::optional<Peak> peakOf(const Subject &subject) {
  return explainPeak(subject.run, subject.functionIndex, subject.passIndex, subject.view,
                     tightestBank(subject.view));
}

std::string groupText(const Subject &subject, const LiveGroup &group) {
  const Listing &listing = subject.view.after();
  std::string text = fmt::format("\n{}", group.describe());
  if (group.lengthenedBy)
    text += fmt::format(", {} lengthened by {}", group.lengthenedDwords,
                        subject.function().label(*group.lengthenedBy));
  text += '\n';
  for (const LiveValue &value : group.values) {
    text += fmt::format("  {:<14}{:>3}", compactName(value.reg), value.dwords);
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
    Json entry{{"register", mirName(value.reg)},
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

Json occupancyJson(const Occupancy &occupancy) {
  Json json{{"waves", occupancy.waves},
            {"max_waves", occupancy.maxWaves},
            {"limited_by", waveLimiterName(occupancy.limiter)},
            {"estimated", occupancy.estimated},
            {"upper_bound", occupancy.upperBound},
            {"next", nullptr}};
  if (const std::optional<NextWave> &next = occupancy.next)
    json["next"] = {{"waves", next->waves},
                    {"fewer_sgprs", next->fewer.sgpr},
                    {"fewer_vgprs", next->fewer.vgpr},
                    {"fewer_agprs", next->fewer.agpr}};
  return json;
}

} // namespace

std::string peakText(const Subject &subject) {
  const std::optional<Peak> peak = peakOf(subject);
  if (!peak)
    return subject.heading() + ": no register of a known bank is ever live\n";
  const Listing &listing = subject.view.after();
  std::string text = fmt::format("{}: {}\nat {}: {}\noccupancy: {}\n", subject.heading(),
                                 peak->describe(), listing.block(listing.blockOf(peak->row)).name(),
                                 rowText(listing, peak->row, TextStyle::Compact),
                                 peak->occupancy ? peak->occupancy->describe() : "unknown");
  if (const std::size_t uncounted = subject.view.pressure().uncounted; uncounted > 0)
    text += fmt::format("{} registers have no bank yet, and are not counted\n", uncounted);
  for (const LiveGroup &group : peak->groups)
    text += groupText(subject, group);
  return text;
}

Json peakJson(const Subject &subject) {
  const PassName &name = subject.view.pass().name;
  Json json{{"function", subject.function().info.name},
            {"pass", name.argument},
            {"instance", name.instance},
            {"bank", nullptr},
            {"dwords", 0},
            {"uncounted", subject.view.pressure().uncounted},
            {"groups", Json::array()}};
  const std::optional<Peak> peak = peakOf(subject);
  if (!peak)
    return json;
  const Listing &listing = subject.view.after();
  json["bank"] = bankName(peak->bank);
  json["dwords"] = peak->dwords;
  json["limit"] = peak->limit ? Json(*peak->limit) : Json();
  json["block"] = listing.block(listing.blockOf(peak->row)).name();
  json["instruction"] = rowText(listing, peak->row, TextStyle::Exact);
  json["occupancy"] = peak->occupancy ? occupancyJson(*peak->occupancy) : Json();
  for (const LiveGroup &group : peak->groups)
    json["groups"].push_back(groupJson(subject, group));
  return json;
}

} // namespace mirscope::report
