#include "report/rows.h"
#include "report/table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string pressureText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const Pressure &pressure = subject.view.pressure();
  std::string out = subject.heading() + ": live dwords";
  out += pressure.scope == PressureScope::VirtualOnly ? " in virtual registers\n" : "\n";
  const auto limitText = [limits = limitsOf(listing.subtarget())](Bank bank) {
    return limits[bank] ? std::to_string(*limits[bank]) : "unknown";
  };
  for (const Bank bank : {Bank::Sgpr, Bank::Vgpr, Bank::Agpr})
    out +=
        fmt::format("peak {} {}, limit {}\n", bankName(bank), pressure.peak[bank], limitText(bank));
  if (pressure.peak.av > 0)
    out +=
        fmt::format("peak AV {}, of either bank; VGPR, AGPR and AV together {}, joint limit {}\n",
                    pressure.peak.av, pressure.load.av, limitText(Bank::Av));
  if (pressure.splitUnknown)
    out += fmt::format("{}\n", unknownSplit);
  if (pressure.uncounted > 0)
    out +=
        fmt::format("{} registers of unknown bank or size are not counted\n", pressure.uncounted);
  const bool withAv = pressure.peak.av > 0;
  Table table = withAv ? Table({">SGPR", ">VGPR", ">AGPR", ">AV", "instruction"})
                       : Table({">SGPR", ">VGPR", ">AGPR", "instruction"});
  for (Row row{}; row < listing.end(); ++row) {
    std::vector<std::string> cells;
    for (const Bank bank : std::span(pressureBanks).first(withAv ? 4 : 3))
      cells.push_back(std::to_string(pressure.rows[indexOf(row)][bank]));
    cells.push_back(indentedText(listing, row));
    table.add(std::move(cells));
  }
  return out + '\n' + table.text();
}

Json pressureJson(const Subject &subject) {
  const Pressure &pressure = subject.view.pressure();
  const Limits limits = limitsOf(subject.view.function().subtarget);
  const auto orNull = [](std::optional<unsigned> limit) { return limit ? Json(*limit) : Json(); };
  Json out = placeJson(subject);
  out["peak"] = banksJson(pressure.peak);
  out["limit"] = {{"sgpr", orNull(limits.sgpr)},
                  {"vgpr", orNull(limits.vgpr)},
                  {"agpr", orNull(limits.agpr)},
                  {"av", orNull(limits.av)}};
  out["virtual_only"] = pressure.scope == PressureScope::VirtualOnly;
  out["joint_peak"] = pressure.load.av;
  out["av_at_peak"] = pressure.avAtPeak();
  out["split_unknown"] = pressure.splitUnknown;
  out["uncounted"] = pressure.uncounted;
  Json &rows = out["rows"] = Json::array();
  for (const PerBank<unsigned> &live : pressure.rows)
    rows.push_back(banksJson(live));
  return out;
}

} // namespace mirscope::report
