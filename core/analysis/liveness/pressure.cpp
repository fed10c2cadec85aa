#include "analysis/liveness/pressure.h"

#include <algorithm>
#include <numeric>

namespace mirscope {
namespace {

/// At each point, by how much the count changes.
using Changes = std::vector<int>;

void addSegments(const Segments &segments, unsigned dwords, Changes &changes) {
  for (const Segment &segment : segments) {
    changes[indexOf(segment.from)] += static_cast<int>(dwords);
    changes[indexOf(segment.to)] -= static_cast<int>(dwords);
  }
}

/// The two halves of a dword may be in different subranges, and still take one register.
void appendSegments(const Interval &interval, unsigned dword, Segments &segments) {
  if (interval.subRanges.empty())
    segments.insert(segments.end(), interval.segments.begin(), interval.segments.end());
  for (const SubRange &range : interval.subRanges)
    if ((range.halves & halfMask(2 * dword, 2)) != 0)
      segments.insert(segments.end(), range.segments.begin(), range.segments.end());
}

void addInterval(const Interval &interval, const Subtarget &subtarget, Changes &changes) {
  if (interval.subRanges.empty()) {
    addSegments(interval.segments, dwordsTaken(interval, subtarget), changes);
    return;
  }
  for (unsigned dword = 0; dword < interval.info.dwords(); ++dword) {
    Segments segments;
    appendSegments(interval, dword, segments);
    normalize(segments);
    addSegments(segments, 1, changes);
  }
}

/// The live dwords at each point.
using Counts = std::vector<int>;

template <class Test>
Counts countLive(const Listing &listing, const Liveness &liveness, const AssignedBanks &banks,
                 Test counts) {
  Changes changes(indexOf(pointAt(listing.end(), Slot::Start)) + 1);
  // One dword may be assigned to two 16-bit registers, or to both ends of a copy.
  std::map<Reg, Segments> shared;
  for (const Interval &interval : liveness.intervals) {
    if (!counts(interval))
      continue;
    if (const Reg place = banks.placeOf(interval.reg); banks.hasAssignments() && place.isPhysical())
      for (unsigned dword = 0; dword < interval.info.dwords(); ++dword)
        appendSegments(interval, dword, shared[place.part(dword)]);
    else
      addInterval(interval, listing.subtarget(), changes);
  }
  for (auto &[dword, segments] : shared) {
    normalize(segments);
    addSegments(segments, 1, changes);
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return changes;
}

struct RowCount {
  unsigned figure;
  Point fullest;
};

RowCount countRow(Row row, const Counts &fixed, const Counts &open, PressureScope scope) {
  const std::size_t first = indexOf(pointAt(row, Slot::Start));
  std::size_t fullest = first;
  int mostFixed = 0;
  int mostOpen = 0;
  for (std::size_t i = first; i <= indexOf(pointAt(row, Slot::Dead)); ++i) {
    if (fixed[i] + open[i] > fixed[fullest] + open[fullest])
      fullest = i;
    mostFixed = std::max(mostFixed, fixed[i]);
    mostOpen = std::max(mostOpen, open[i]);
  }
  const int figure =
      scope == PressureScope::VirtualOnly ? mostFixed + mostOpen : fixed[fullest] + open[fullest];
  return {static_cast<unsigned>(figure), idAt<Point>(fullest)};
}

void countBank(const Listing &listing, const Liveness &liveness, const AssignedBanks &banks,
               Bank bank, Pressure &pressure) {
  const auto countIf = [&](bool open) {
    return countLive(listing, liveness, banks, [&](const Interval &interval) {
      return (interval.info.bank == Bank::Av && !banks.isAssigned(interval.reg)) == open &&
             pressureBank(interval, banks, pressure.scope) == bank;
    });
  };
  const Counts fixed = countIf(false);
  const Counts open = bank == Bank::Sgpr ? Counts(fixed.size()) : countIf(true);
  for (Row row{}; row < listing.end(); ++row) {
    const RowCount count = countRow(row, fixed, open, pressure.scope);
    PerBank<unsigned> &live = pressure.rows[indexOf(row)];
    live[bank] = count.figure;
    pressure.peak[bank] = std::max(pressure.peak[bank], count.figure);
    if (const unsigned load = loadOf(live)[bank]; load > pressure.load[bank]) {
      pressure.load[bank] = load;
      pressure.peakAt[bank] = count.fullest;
    }
  }
}

} // namespace

Load loadOf(const PerBank<unsigned> &live) {
  return {live.sgpr, live.vgpr, live.agpr, live.vgpr + live.agpr + live.av};
}

Limits limitsOf(const Subtarget &subtarget) {
  Limits limits{subtarget.sgprLimit, subtarget.vgprLimit, subtarget.agprLimit};
  if (limits.vgpr && limits.agpr)
    limits.av = *limits.vgpr + *limits.agpr;
  return limits;
}

std::string_view loadName(Bank bank) {
  return bank == Bank::Av ? "vector register" : bankName(bank);
}

std::optional<Bank> overloadedBank(const Load &load, const Limits &limits) {
  std::optional<Bank> worst;
  unsigned furthest = 0;
  for (const Bank bank : pressureBanks)
    if (limits[bank] && load[bank] > *limits[bank] + furthest) {
      furthest = load[bank] - *limits[bank];
      worst = bank;
    }
  return worst;
}

Bank Pressure::tightestBank(const Limits &limits) const {
  if (const std::optional<Bank> bank = overloadedBank(load, limits))
    return *bank;
  if (load.av == 0)
    return Bank::Sgpr;
  if (peak.av > 0)
    return Bank::Av;
  return peak.agpr > peak.vgpr ? Bank::Agpr : Bank::Vgpr;
}

std::optional<Bank> pressureBank(const Interval &interval, const AssignedBanks &banks,
                                 PressureScope scope) {
  if (banks.placeOf(interval.reg).file == RegFile::Vcc ||
      (!interval.reg.isVirtual() && scope == PressureScope::VirtualOnly))
    return std::nullopt;
  const Bank bank = interval.info.bank == Bank::Mask ? Bank::Sgpr : banks.of(interval.reg);
  return std::ranges::count(pressureBanks, bank) > 0 ? std::optional(bank) : std::nullopt;
}

unsigned dwordsTaken(const Interval &interval, const Subtarget &subtarget) {
  return interval.info.bank == Bank::Mask ? subtarget.waveSize.value_or(64) / 32
                                          : interval.info.dwords();
}

Pressure findPressure(const Listing &listing, const Liveness &liveness, const AssignedBanks &banks,
                      PressureScope scope) {
  Pressure pressure{.scope = scope, .rows = std::vector<PerBank<unsigned>>(listing.size())};
  // The joint load is known only once `Av`, the last, is counted.
  for (const Bank bank : pressureBanks)
    countBank(listing, liveness, banks, bank, pressure);
  for (const Interval &interval : liveness.intervals) {
    if (!interval.reg.isVirtual())
      continue;
    if (interval.info.bank == Bank::Unknown || interval.info.bits == 0)
      ++pressure.uncounted;
    if (const auto bank = pressureBank(interval, banks, scope);
        bank && !banks.isAssigned(interval.reg))
      (*bank == Bank::Sgpr ? pressure.scalarsOpen : pressure.vectorsOpen) = true;
  }
  return pressure;
}

} // namespace mirscope
