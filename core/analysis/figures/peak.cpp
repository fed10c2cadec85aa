#include "analysis/figures/peak.h"

#include "analysis/figures/budgets.h"
#include "analysis/figures/live_set.h"
#include "analysis/pass_view.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

void summarize(LiveGroup &group) {
  std::map<PassIndex, unsigned> blamed;
  for (const LiveValue &value : group.values) {
    group.dwords += value.dwords;
    if (value.lengthened)
      blamed[value.lengthened->pass] += value.dwords;
  }
  for (const auto &[pass, dwords] : blamed)
    if (dwords > group.lengthenedDwords) {
      group.lengthenedBy = pass;
      group.lengthenedDwords = dwords;
    }
  std::ranges::stable_sort(group.values, {}, &LiveValue::def);
}

std::vector<LiveGroup> groupByOpcode(const Listing &listing, const LiveSet &live) {
  struct Members {
    std::vector<LiveValue> values;
    std::set<InstrId> defs;
  };
  std::map<std::string_view, Members> byOpcode;
  for (std::size_t i = 0; i < live.values.size(); ++i) {
    const LiveValue &value = live.values[i];
    Members &members = byOpcode[value.def ? listing.instr(*value.def)->opcode() : ""];
    members.values.push_back(value);
    for (const ValueOrigin &origin : live.origins[i])
      members.defs.insert(origin.instr);
  }
  std::vector<LiveGroup> groups;
  for (auto &[opcode, members] : byOpcode) {
    groups.push_back({.opcode = std::string(opcode),
                      .defs = members.defs.size(),
                      .values = std::move(members.values)});
    summarize(groups.back());
  }
  std::ranges::stable_sort(groups, std::greater(), &LiveGroup::dwords);
  return groups;
}

std::vector<SourceGroup> groupBySource(const FunctionTrace &function, PassIndex pass,
                                       const Listing &listing, const LiveSet &live) {
  if (!hasDebugLocations(listing))
    return {};
  const SourceNames names(function, pass, listing);
  std::vector<SourceGroup> parts;
  for (std::size_t i = 0; i < live.values.size(); ++i) {
    const std::vector<ValueOrigin> &origins = live.origins[i];
    if (origins.empty())
      parts.push_back({.dwords = live.values[i].dwords});
    // A lane mask has one origin, and may take two dwords.
    for (const ValueOrigin &origin : origins)
      parts.push_back({names.of(*listing.instr(*listing.rowOf(origin.instr))),
                       live.values[i].dwords / static_cast<unsigned>(origins.size()), origin.instr,
                       pass});
  }
  return sumBySource(parts);
}

} // namespace

std::string LiveValue::name() const {
  const std::string first = compactName(regs.front());
  return regs.size() == 1 ? first : fmt::format("{} and {} more", first, regs.size() - 1);
}

std::string LiveGroup::describe() const {
  const std::string size = counted(dwords, "dword");
  return opcode.empty() ? size + " live on entry"
                        : fmt::format("{} from {} {}", size, defs, opcode);
}

std::string Peak::describe() const {
  std::string text = counted(dwords, loadName(bank)) + (dwords == 1 ? " is live" : " are live");
  if (av > 0)
    text += fmt::format(" ({} AV, of either bank)", av);
  if (!limit)
    return text + "; the limit is unknown";
  return fmt::format("{}, {} the {}limit of {}{}", text,
                     dwords > *limit ? fmt::format("{} over", dwords - *limit) : "within",
                     bank == Bank::Av ? "joint " : "", *limit,
                     limitCause.empty() ? "" : ", set by " + limitCause);
}

std::optional<Peak> explainPeak(const Run &run, FunctionIndex function, PassIndex pass,
                                const PassView &view, Bank bank, const Launch &launch,
                                const std::stop_token &stop) {
  const Pressure &pressure = view.pressure();
  if (pressure.load[bank] == 0)
    return std::nullopt;
  const Listing &listing = view.after();
  LiveSet live = findLiveAtPeak(view, bank);
  // Part way through a pass, that pass has not yet had its whole effect.
  const PassIndex last = view.step() && view.before().size() > 0 && pass != PassIndex{}
                             ? idAt<PassIndex>(indexOf(pass) - 1)
                             : pass;
  const auto growth = findRangeGrowth(run, function, last, live.origins, stop);
  for (std::size_t i = 0; i < growth.size(); ++i)
    live.values[i].lengthened = growth[i];
  return Peak{.bank = bank,
              .dwords = pressure.load[bank],
              .row = rowAt(pressure.peakAt[bank]),
              .limit = limitsOf(view.function().subtarget)[bank],
              .limitCause = limitCause(view.function(), bank),
              .av = bank == Bank::Av ? pressure.avAtPeak() : 0,
              .occupancy = findOccupancy(run, view.function(), listing, pressure, launch),
              .groups = groupByOpcode(listing, live),
              .bySource = groupBySource(run.function(function), pass, listing, live)};
}

} // namespace mirscope
