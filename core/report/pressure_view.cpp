#include "report/rows.h"
#include "report/table.h"
#include "report/written_views.h"

#include <fmt/format.h>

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

void writePressure(const Subject &subject, JsonWriter &out) {
  const Pressure &pressure = subject.view.pressure();
  out.object([&] {
    writePlace(out, subject).key("peak").object([&] { writeBanks(out, pressure.peak); });
    out.key("limit").object([&] { writeBanks(out, limitsOf(subject.view.function().subtarget)); });
    out.field("virtual_only", pressure.scope == PressureScope::VirtualOnly)
        .field("joint_peak", pressure.load.av)
        .field("av_at_peak", pressure.avAtPeak())
        .field("split_unknown", pressure.splitUnknown)
        .field("uncounted", pressure.uncounted)
        .key("rows")
        .objectsOf(pressure.rows, [&](const PerBank<unsigned> &live) { writeBanks(out, live); });
  });
}

} // namespace mirscope::report
