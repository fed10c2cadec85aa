#include "analysis/pressure.h"

#include <algorithm>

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
  const std::size_t points = indexOf(pointAt(listing.end(), Slot::Start));
  for (const Bank bank : pressureBanks) {
    Changes changes(points + 1);
    for (const Interval &interval : liveness.intervals)
      if (pressureBank(interval, scope) == bank)
        addInterval(interval, changes);
    unsigned live = 0;
    for (std::size_t i = 0; i < points; ++i) {
      live += static_cast<unsigned>(changes[i]);
      unsigned &row = pressure.rows[indexOf(rowAt(idAt<Point>(i)))][bank];
      row = std::max(row, live);
      if (live > pressure.peak[bank]) {
        pressure.peak[bank] = live;
        pressure.peakAt[bank] = idAt<Point>(i);
      }
    }
  }
  for (const Interval &interval : liveness.intervals) {
    if (interval.reg.isVirtual() &&
        (interval.info.bank == Bank::Unknown || interval.info.bits == 0))
      ++pressure.uncounted;
    if (interval.info.bank == Bank::Av)
      pressure.avAtPeak += dwordCount(interval.liveHalves(pressure.peakAt.vgpr));
  }
  return pressure;
}

} // namespace mirscope
