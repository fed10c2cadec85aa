/// Where each register holds a value that is still needed.
///
///   1  undef %2.sub0 = V_MOV 0      %2: sub0 from 1, sub1 from 2, both up to 3
///   2  %2.sub1 = V_MOV 1
///   3  STORE %2
///
/// Works at every stage: on SSA, where a PHI reads at the end of each predecessor;
/// on virtual and physical registers together; and on spill slots. Physical
/// registers are followed by dword, and neighbours that live and die together share an interval.
/// Liveness is per wave: it does not know which lanes are on.
#pragma once

#include "mir/listing.h"
#include "trace/pass.h"

#include <span>

namespace mirscope {

/// As in LLVM, a row has four points, and ordinary reads end and writes begin at `Register`.
enum class Slot : std::uint8_t { Start, EarlyClobber, Register, Dead };

enum class Point : std::uint32_t {};

constexpr Point pointAt(Row row, Slot slot) {
  return idAt<Point>((4 * indexOf(row)) + indexOf(slot));
}
constexpr Row rowAt(Point point) { return idAt<Row>(indexOf(point) / 4); }
constexpr Slot slotAt(Point point) { return idAt<Slot>(indexOf(point) % 4); }

/// Half open. One that is live out of a block ends at the `Start` of the row after the block.
struct Segment {
  Point from{};
  Point to{};

  bool operator==(const Segment &) const = default;
};
/// In order, and never touching.
using Segments = std::vector<Segment>;

/// Sorts, and joins what touches.
void normalize(Segments &segments);
bool covers(const Segments &segments, Point point);

struct SubRange {
  /// Counted from the start of the interval's register.
  HalfMask halves = 0;
  Segments segments;

  bool operator==(const SubRange &) const = default;
};

struct Interval {
  Reg reg;
  RegInfo info;
  /// Where any part is live.
  Segments segments;
  /// Empty where all parts live and die together.
  std::vector<SubRange> subRanges;
  /// In order. Reads marked `undef` are no uses.
  std::vector<Row> defs;
  std::vector<Row> uses;
  /// The allocator's choice, where it has made one and the code is not yet rewritten.
  std::optional<Reg> assigned;
  Provenance provenance = Provenance::Recomputed;

  HalfMask allHalves() const { return halfMask(0, 2 * std::max(info.dwords(), 1U)); }
  HalfMask liveHalves(Point point) const;
  /// The bank of `assigned` where that is a register, else of the register's class.
  Bank bank() const;
};

/// The dwords of which a half is in `halves`.
unsigned dwordCount(HalfMask halves);

struct Liveness {
  /// Ordered by register: virtual, physical, then slots. EXEC and reserved state have none.
  std::vector<Interval> intervals;

  /// Those whose register overlaps `reg`.
  std::span<const Interval> overlapping(Reg reg) const;
};

/// Works everything out from the MIR.
Liveness recomputeLiveness(const Listing &listing);

/// Puts LLVM's own ranges and assignments in the place of the recomputed ones that they cover.
void applyCaptured(const CapturedLiveness &captured, const Listing &listing, Liveness &liveness);

} // namespace mirscope
