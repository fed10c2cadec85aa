/// What one dword of a register holds in each lane.
///
///   lanes 0-19    0x5eb1c2d4, varies      the result of an opaque instruction
///   lanes 20-63   undefined               never written
///
/// Lanes that got the same value the same way share one piece, so the cost of an instruction grows
/// with the paths that lanes took, not with the wave size. A wave of 32 is kept twice over, in both
/// halves of a mask, so that "all lanes" is one constant.
#pragma once

#include "check/finding.h"
#include "isa/operation.h"
#include "support/hash.h"

#include <bit>
#include <span>
#include <vector>

namespace mirscope::wave {

inline constexpr LaneMask allLanes = ~LaneMask{0};
inline constexpr std::uint32_t allBits = ~std::uint32_t{0};

constexpr unsigned firstLane(LaneMask lanes) { return std::countr_zero(lanes) % 64U; }
constexpr bool hasLane(LaneMask lanes, unsigned lane) { return ((lanes >> lane) & 1U) != 0; }

/// What is known of a word besides its bits.
using Marks = std::uint32_t;
namespace mark {
/// That half stands for another number in each group of lanes.
inline constexpr Marks variesLow = 1U << 0U;
inline constexpr Marks variesHigh = 1U << 1U;
inline constexpr Marks varies = variesLow | variesHigh;
/// The bits are what the GPU would hold: a constant or a lane mask, not a hash.
inline constexpr Marks exact = 1U << 2U;
/// Comes from opaque code that only this side of the pass has.
inline constexpr Marks rewritten = 1U << 3U;
/// Comes from a register that is not live-in.
inline constexpr Marks ambient = 1U << 4U;
/// Computed from a read that differed, so beyond excuse.
inline constexpr Marks tainted = 1U << 5U;
/// Depends on where the frame lies.
inline constexpr Marks frame = 1U << 6U;
/// An SGPR that is kept in a lane, whether or not the lane is on.
inline constexpr Marks parked = 1U << 7U;
/// Read with the `undef` flag: a placeholder, on which an opaque result does not depend.
inline constexpr Marks placeholder = 1U << 8U;
/// Comes from an instruction that has no formula. In a run on stand-ins, only marks what such an
/// instruction left undefined.
inline constexpr Marks standIn = 1U << 9U;

// The rest are for real values.

/// Other bits would be as right, by the freedom of floats or of a race.
inline constexpr Marks loose = 1U << 10U;
/// LLVM's poison: any bits would be right.
inline constexpr Marks poison = 1U << 11U;
/// Its high half may be the zeros that an instruction puts above a result of 16 bits.
inline constexpr Marks padded = 1U << 12U;
inline constexpr Marks provenance =
    rewritten | ambient | tainted | frame | standIn | loose | poison | padded;

/// Of an address, which object of the frame it may reach, counted from 1 and round again.
inline constexpr unsigned objectShift = 13;
inline constexpr unsigned objectCount = 31;
inline constexpr Marks object = objectCount << objectShift;
constexpr Marks objectNumbered(std::size_t index) {
  return ((index % objectCount) + 1) << objectShift;
}
/// A hash of the inputs that it comes from. Addresses that differ in it meet only by chance.
inline constexpr Marks origin = ~Marks{0} << 18U;

/// Of a value that is computed from two.
constexpr Marks join(Marks a, Marks b) {
  const Marks origins = (a & origin) == (b & origin) ? a & origin : (a & origin) + (b & origin);
  return ((a | b) & provenance) | ((a & object) != 0 ? a & object : b & object) | origins;
}
} // namespace mark

struct Word {
  /// 0 where undefined.
  std::uint32_t bits = 0;
  std::uint32_t undefined = 0;
  Marks marks = 0;

  static constexpr Word exact(std::uint32_t bits) { return {bits, 0, mark::exact}; }
  static constexpr Word unknown(Marks marks = 0) { return {0, allBits, marks}; }
  bool has(Marks any) const { return (marks & any) != 0; }
  bool operator==(const Word &) const = default;
};

/// Whether `after` is all that `before` promised: the same wherever that was defined.
inline bool refines(Word before, Word after) {
  const std::uint32_t defined = ~before.undefined;
  const Marks halves = ((defined & 0xFFFFU) != 0 ? mark::variesLow : 0) |
                       ((defined >> 16U) != 0 ? mark::variesHigh : 0);
  return (((before.bits ^ after.bits) | after.undefined) & defined) == 0 &&
         ((before.marks ^ after.marks) & halves) == 0;
}

using isa::Part;

/// A half, moved to the low bits.
Word extract(Word word, Part part);
/// `word` with the low bits of `half` as its `part`.
Word insert(Word word, Word half, Part part);

struct Piece {
  LaneMask lanes = 0;
  Word word;
};

/// Immutable, and cheap to copy.
struct Value {
  /// In every lane, unless split.
  Word word;
  /// In the `ValueStore`, where the pieces that cover all lanes begin.
  std::uint32_t firstPiece = 0;

  bool isSplit() const { return firstPiece != 0; }
};

class ValueStore {
public:
  /// Ends the life of every split value.
  void clear() { pieces_.resize(1); }
  std::size_t size() const { return pieces_.size(); }

  /// Ends the life of the split values that were made since the store had the size `older`, but for
  /// those that `visitLive(keep)` passes to `keep`. It must pass each place just once, as `keep`
  /// changes what is there.
  template <class VisitLive> void collect(std::size_t older, VisitLive visitLive) {
    visitLive([&](Value &value) {
      if (value.firstPiece >= older)
        value.firstPiece = older + rescue(value.firstPiece);
    });
    pieces_.resize(older);
    pieces_.insert(pieces_.end(), rescued_.begin(), rescued_.end());
    rescued_.clear();
  }

  Piece pieceAt(Value value, unsigned lane) const {
    if (!value.isSplit())
      return {allLanes, value.word};
    std::uint32_t index = value.firstPiece;
    while (!hasLane(pieces_[index].lanes, lane))
      ++index;
    return pieces_[index];
  }
  Word at(Value value, unsigned lane) const { return pieceAt(value, lane).word; }

  /// Calls `visit(lanes, word)` for each piece within `lanes`.
  template <class Visit> void each(Value value, LaneMask lanes, Visit visit) const {
    for (std::uint32_t index = value.firstPiece; lanes != 0; ++index) {
      const Piece piece = value.isSplit() ? pieces_[index] : Piece{allLanes, value.word};
      if ((piece.lanes & lanes) != 0)
        visit(piece.lanes & lanes, piece.word);
      lanes &= ~piece.lanes;
    }
  }

  /// Calls `visit(lanes, wordOfA, wordOfB)` for each set of lanes in which neither changes.
  template <class Visit> void eachPair(Value a, Value b, LaneMask lanes, Visit visit) const {
    each(a, lanes, [&](LaneMask outer, Word first) {
      each(b, outer, [&](LaneMask inner, Word second) { visit(inner, first, second); });
    });
  }

  /// A value is built by adding pieces that cover all lanes, one value at a time.
  void add(LaneMask lanes, Word word);
  Value finish();

  template <class Change> Value map(Value value, Change change) {
    if (!value.isSplit())
      return {change(value.word)};
    each(value, allLanes, [&](LaneMask lanes, Word word) { add(lanes, change(word)); });
    return finish();
  }

  /// `chosen` in `lanes`, and `other` in the rest.
  Value blend(Value other, Value chosen, LaneMask lanes);
  /// A value that matters only in `lanes`, whose pieces `build` adds.
  template <class Build> Value within(LaneMask lanes, Build build) {
    build();
    add(~lanes, pending_.empty() ? Word::unknown() : pending_.front().word);
    return finish();
  }
  Value remark(Value value, Marks set, Marks cleared = 0);
  /// Those of `lanes` in which `after` does not refine `before`.
  LaneMask differing(Value before, Value after, LaneMask lanes) const;
  LaneMask undefinedLanes(Value value, LaneMask lanes) const;

private:
  /// Returns where in `rescued_` the value's pieces begin.
  std::uint32_t rescue(std::uint32_t firstPiece);

  /// The first is unused.
  std::vector<Piece> pieces_{1};
  std::vector<Piece> pending_;
  std::vector<Piece> rescued_;
};

} // namespace mirscope::wave
