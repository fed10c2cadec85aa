#include "analysis/figures/peak.h"

#include "analysis/copies/value_trail.h"
#include "analysis/history/range_growth.h"
#include "analysis/pass_view.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

std::optional<unsigned> limitOf(const Subtarget &subtarget, Bank bank) {
  return PerBank<std::optional<unsigned>>{subtarget.sgprLimit, subtarget.vgprLimit,
                                          subtarget.agprLimit}[bank];
}

unsigned mayBeAgprs(const PassView &view) {
  const Pressure &pressure = view.pressure();
  const unsigned room = view.function().subtarget.agprLimit.value_or(0);
  const unsigned taken =
      pressure.rows.empty() ? 0 : pressure.rows[indexOf(rowAt(pressure.peakAt.vgpr))].agpr;
  return std::min(pressure.avAtPeak, room - std::min(room, taken));
}

struct LiveSet {
  std::vector<LiveValue> values;
  /// One for each value.
  std::vector<Carriers> carriers;
};

/// Neighbouring dwords that one instruction computed are one value.
void addLiveValues(const Listing &listing, const ValueTrails &trails, const Interval &interval,
                   Point point, LiveSet &live) {
  const HalfMask halves = interval.liveHalves(point);
  const unsigned size = interval.info.dwords();
  const bool written = slotAt(point) >= Slot::Register ||
                       !covers(interval.segments, pointAt(rowAt(point), Slot::Start));
  bool extends = false;
  for (unsigned dword = 0; dword < size; ++dword) {
    if ((halves & halfMask(2 * dword, 2)) == 0) {
      extends = false;
      continue;
    }
    const Place place{interval.reg.part(dword)};
    const ValueTrail trail =
        written ? trails.outOf(rowAt(point), place) : trails.into(rowAt(point), place);
    if (!extends || live.values.back().def != trail.computed) {
      live.values.push_back({.reg = place.reg, .def = trail.computed});
      live.carriers.emplace_back();
      if (trail.computed)
        live.carriers.back().push_back(listing.instr(*trail.computed)->id());
      for (const Row move : trail.moves)
        live.carriers.back().push_back(listing.instr(move)->id());
    }
    LiveValue &value = live.values.back();
    ++value.dwords;
    value.reg = value.dwords == size ? interval.reg : value.reg.part(0, value.dwords);
    extends = true;
  }
}

Point fullestPoint(const std::vector<const Interval *> &intervals, Row row) {
  const auto dwordsAt = [&](Slot slot) {
    unsigned dwords = 0;
    for (const Interval *interval : intervals)
      dwords += dwordCount(interval->liveHalves(pointAt(row, slot)));
    return dwords;
  };
  return pointAt(row,
                 std::ranges::max({Slot::Start, Slot::EarlyClobber, Slot::Register, Slot::Dead}, {},
                                  dwordsAt));
}

/// Before allocation, pressure takes the AV registers and the rest each at their own fullest point
/// of the row.
LiveSet liveAtPeak(const PassView &view, Bank bank) {
  const Pressure &pressure = view.pressure();
  const ValueTrails trails(view.after());
  LiveSet live;
  for (const bool isAv : {false, true}) {
    std::vector<const Interval *> intervals;
    for (const Interval &interval : view.recomputedLiveness().intervals)
      if (pressureBank(interval, pressure.scope) == bank &&
          (interval.info.bank == Bank::Av) == isAv)
        intervals.push_back(&interval);
    const Point point = pressure.scope == PressureScope::VirtualOnly
                            ? fullestPoint(intervals, rowAt(pressure.peakAt[bank]))
                            : pressure.peakAt[bank];
    for (const Interval *interval : intervals)
      if (covers(interval->segments, point))
        addLiveValues(view.after(), trails, *interval, point, live);
  }
  return live;
}

void summarize(LiveGroup &group) {
  std::map<PassIndex, unsigned> blamed;
  std::set<Row> defs;
  for (const LiveValue &value : group.values) {
    group.dwords += value.dwords;
    if (value.def)
      defs.insert(*value.def);
    if (value.lengthened)
      blamed[value.lengthened->pass] += value.dwords;
  }
  group.defs = defs.size();
  for (const auto &[pass, dwords] : blamed)
    if (dwords > group.lengthenedDwords) {
      group.lengthenedBy = pass;
      group.lengthenedDwords = dwords;
    }
  std::ranges::stable_sort(group.values, {}, &LiveValue::def);
}

std::vector<LiveGroup> groupByOpcode(const Listing &listing, const std::vector<LiveValue> &values) {
  std::map<std::string_view, std::vector<LiveValue>> byOpcode;
  for (const LiveValue &value : values)
    byOpcode[value.def ? listing.instr(*value.def)->opcode() : ""].push_back(value);
  std::vector<LiveGroup> groups;
  for (auto &[opcode, members] : byOpcode) {
    groups.push_back({.opcode = std::string(opcode), .values = std::move(members)});
    summarize(groups.back());
  }
  std::ranges::stable_sort(groups, std::greater(), &LiveGroup::dwords);
  return groups;
}

} // namespace

std::string LiveGroup::describe() const {
  const std::string size = fmt::format("{} dword{}", dwords, dwords == 1 ? "" : "s");
  return opcode.empty() ? size + " live on entry"
                        : fmt::format("{} from {} {}", size, defs, opcode);
}

std::string Peak::describe() const {
  const std::string live =
      fmt::format("{} {}{} live", dwords, bankName(bank), dwords == 1 ? " is" : "s are");
  if (!limit)
    return live + "; the limit is unknown";
  if (dwords > *limit)
    return fmt::format(
        "{}, {} over the limit of {}{}", live, dwords - *limit, *limit,
        mayBeAgprs == 0 ? "" : fmt::format("; up to {} may still become AGPRs", mayBeAgprs));
  return fmt::format("{}, within the limit of {}", live, *limit);
}

Bank tightestBank(const PassView &view) {
  const PerBank<unsigned> &peak = view.pressure().peak;
  Bank tightest = peak.agpr > peak.vgpr ? Bank::Agpr : Bank::Vgpr;
  if (peak[tightest] == 0)
    tightest = Bank::Sgpr;
  unsigned furthest = 0;
  for (const Bank bank : pressureBanks) {
    const unsigned limit = limitOf(view.function().subtarget, bank).value_or(peak[bank]);
    if (peak[bank] > limit + furthest) {
      furthest = peak[bank] - limit;
      tightest = bank;
    }
  }
  return tightest;
}

std::optional<Peak> explainPeak(const Run &run, FunctionIndex function, PassIndex pass,
                                const PassView &view, Bank bank, const std::stop_token &stop) {
  const Pressure &pressure = view.pressure();
  if (pressure.peak[bank] == 0)
    return std::nullopt;
  const Listing &listing = view.after();
  const Point point = pressure.peakAt[bank];
  LiveSet live = liveAtPeak(view, bank);
  // Part way through a pass, that pass has not yet had its whole effect.
  const PassIndex last = view.step() && view.before().size() > 0 && pass != PassIndex{}
                             ? idAt<PassIndex>(indexOf(pass) - 1)
                             : pass;
  const auto growth = findRangeGrowth(run, function, last, std::move(live.carriers), stop);
  for (std::size_t i = 0; i < growth.size(); ++i)
    live.values[i].lengthened = growth[i];
  return Peak{.bank = bank,
              .dwords = pressure.peak[bank],
              .row = rowAt(point),
              .limit = limitOf(view.function().subtarget, bank),
              .mayBeAgprs = bank == Bank::Vgpr ? mayBeAgprs(view) : 0,
              .occupancy = findOccupancy(run, view.function(), listing, pressure),
              .groups = groupByOpcode(listing, live.values)};
}

} // namespace mirscope
