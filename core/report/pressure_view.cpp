#include "report/rows.h"
#include "report/table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

PerBank<std::optional<unsigned>> limitsOf(const Subtarget &target) {
  return {target.sgprLimit, target.vgprLimit, target.agprLimit};
}

template <class Value, class Convert> Json byBank(const PerBank<Value> &values, Convert convert) {
  return {{"sgpr", convert(values.sgpr)},
          {"vgpr", convert(values.vgpr)},
          {"agpr", convert(values.agpr)}};
}

} // namespace

std::string pressureText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const Pressure &pressure = subject.view.pressure();
  std::string out = subject.heading() + ": live dwords";
  out += pressure.scope == PressureScope::VirtualOnly ? " in virtual registers\n" : "\n";
  for (const Bank bank : pressureBanks) {
    const auto limit = limitsOf(listing.subtarget())[bank];
    out += fmt::format("peak {} {}, limit {}", bankName(bank), pressure.peak[bank],
                       limit ? std::to_string(*limit) : "unknown");
    if (bank == Bank::Vgpr && pressure.avAtPeak > 0)
      out += fmt::format("; {} of these may become AGPRs", pressure.avAtPeak);
    out += '\n';
  }
  if (pressure.uncounted > 0)
    out +=
        fmt::format("{} registers of unknown bank or size are not counted\n", pressure.uncounted);
  Table table({">SGPR", ">VGPR", ">AGPR", "instruction"});
  for (Row row{}; row < listing.end(); ++row) {
    const PerBank<unsigned> &live = pressure.rows[indexOf(row)];
    table.add({std::to_string(live.sgpr), std::to_string(live.vgpr), std::to_string(live.agpr),
               indentedText(listing, row)});
  }
  return out + '\n' + table.text();
}

Json pressureJson(const Subject &subject) {
  const Pressure &pressure = subject.view.pressure();
  const auto number = [](unsigned value) { return Json(value); };
  Json out = placeJson(subject);
  out["peak"] = byBank(pressure.peak, number);
  out["limit"] =
      byBank(limitsOf(subject.view.function().subtarget),
             [](std::optional<unsigned> limit) { return limit ? Json(*limit) : Json(); });
  out["virtual_only"] = pressure.scope == PressureScope::VirtualOnly;
  out["av_at_peak"] = pressure.avAtPeak;
  out["uncounted"] = pressure.uncounted;
  Json &rows = out["rows"] = Json::array();
  for (const PerBank<unsigned> &live : pressure.rows)
    rows.push_back(byBank(live, number));
  return out;
}

} // namespace mirscope::report
