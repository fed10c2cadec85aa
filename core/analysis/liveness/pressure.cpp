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

void addInterval(const Interval &interval, Changes &changes) {
  if (interval.subRanges.empty()) {
    addSegments(interval.segments, interval.info.dwords(), changes);
    return;
  }
  // The two halves of a dword may be in different subranges, and still take one register.
  for (unsigned dword = 0; dword < interval.info.dwords(); ++dword) {
    Segments segments;
    for (const SubRange &range : interval.subRanges)
      if ((range.halves & halfMask(2 * dword, 2)) != 0)
        segments.insert(segments.end(), range.segments.begin(), range.segments.end());
    normalize(segments);
    addSegments(segments, 1, changes);
  }
}

/// The live dwords at each point.
using Counts = std::vector<int>;

template <class Test>
Counts countLive(const Listing &listing, const Liveness &liveness, Test counts) {
  Changes changes(indexOf(pointAt(listing.end(), Slot::Start)) + 1);
  for (const Interval &interval : liveness.intervals)
    if (counts(interval))
      addInterval(interval, changes);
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

} // namespace

std::optional<Bank> pressureBank(const Interval &interval, PressureScope scope) {
  if (interval.reg.file == RegFile::Vcc ||
      (!interval.reg.isVirtual() && scope == PressureScope::VirtualOnly))
    return std::nullopt;
  const Bank bank = interval.info.bank == Bank::Av ? Bank::Vgpr : interval.info.bank;
  return std::ranges::count(pressureBanks, bank) > 0 ? std::optional(bank) : std::nullopt;
}

Pressure findPressure(const Listing &listing, const Liveness &liveness, PressureScope scope) {
  Pressure pressure{.scope = scope, .rows = std::vector<PerBank<unsigned>>(listing.size())};
  for (const Bank bank : pressureBanks) {
    const auto countIf = [&](bool open) {
      return countLive(listing, liveness, [&](const Interval &interval) {
        return pressureBank(interval, scope) == bank && (interval.info.bank == Bank::Av) == open;
      });
    };
    const Counts fixed = countIf(false);
    const Counts open = bank == Bank::Vgpr ? countIf(true) : Counts(fixed.size());
    for (Row row{}; row < listing.end(); ++row) {
      const RowCount count = countRow(row, fixed, open, scope);
      pressure.rows[indexOf(row)][bank] = count.figure;
      if (count.figure <= pressure.peak[bank])
        continue;
      pressure.peak[bank] = count.figure;
      pressure.peakAt[bank] = count.fullest;
      if (bank == Bank::Vgpr)
        pressure.avAtPeak = static_cast<unsigned>(open[indexOf(count.fullest)]);
    }
  }
  for (const Interval &interval : liveness.intervals)
    if (interval.reg.isVirtual() &&
        (interval.info.bank == Bank::Unknown || interval.info.bits == 0))
      ++pressure.uncounted;
  return pressure;
}

} // namespace mirscope
