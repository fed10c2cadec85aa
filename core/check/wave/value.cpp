#include "check/wave/value.h"

namespace mirscope::wave {

Word extract(Word word, Part part) {
  if (part == Part::Whole)
    return word;
  const unsigned shift = part == Part::High ? 16 : 0;
  const bool varies = word.has(part == Part::High ? mark::variesHigh : mark::variesLow);
  return {(word.bits >> shift) & 0xFFFFU, (word.undefined >> shift) & 0xFFFFU,
          (word.marks & ~mark::varies) | (varies ? mark::variesLow : 0)};
}

Word insert(Word word, Word half, Part part) {
  const unsigned shift = part == Part::High ? 16 : 0;
  const std::uint32_t kept = ~(0xFFFFU << shift);
  const Marks varies = part == Part::High ? mark::variesHigh : mark::variesLow;
  const bool restIsExact = word.has(mark::exact) || (word.undefined & kept) == kept;
  return {(word.bits & kept) | ((half.bits & 0xFFFFU) << shift),
          (word.undefined & kept) | ((half.undefined & 0xFFFFU) << shift),
          (word.marks & mark::varies & ~varies) | (half.has(mark::variesLow) ? varies : 0) |
              mark::join(word.marks, half.marks) | (restIsExact ? half.marks & mark::exact : 0)};
}

void ValueStore::add(LaneMask lanes, Word word) {
  if (lanes == 0)
    return;
  for (Piece &piece : pending_)
    if (piece.word == word) {
      piece.lanes |= lanes;
      return;
    }
  pending_.push_back({lanes, word});
}

Value ValueStore::finish() {
  Value value{pending_.front().word};
  if (pending_.size() > 1) {
    value.firstPiece = pieces_.size();
    pieces_.insert(pieces_.end(), pending_.begin(), pending_.end());
  }
  pending_.clear();
  return value;
}

std::uint32_t ValueStore::rescue(std::uint32_t firstPiece) {
  // A piece with no lanes says where the value went, for the others that share it.
  Piece &first = pieces_[firstPiece];
  if (first.lanes != 0) {
    const std::uint32_t place = rescued_.size();
    each({.firstPiece = firstPiece}, allLanes,
         [this](LaneMask lanes, Word word) { rescued_.push_back({lanes, word}); });
    first = {0, {place}};
  }
  return first.word.bits;
}

Value ValueStore::blend(Value other, Value chosen, LaneMask lanes) {
  if (lanes == allLanes)
    return chosen;
  if (lanes == 0)
    return other;
  // Most moves find the lanes that are off as they would leave them, and so need no new pieces.
  bool keepsNothing = at(other, firstLane(~lanes)) == at(chosen, firstLane(~lanes));
  if (keepsNothing)
    eachPair(other, chosen, ~lanes, [&](LaneMask, Word a, Word b) { keepsNothing &= a == b; });
  if (keepsNothing)
    return chosen;
  const auto keep = [this](LaneMask some, Word word) { add(some, word); };
  // The pieces of one value differ already.
  each(chosen, lanes, [this](LaneMask some, Word word) { pending_.push_back({some, word}); });
  each(other, ~lanes, keep);
  return finish();
}

Value ValueStore::remark(Value value, Marks set, Marks cleared) {
  return map(value, [&](Word word) {
    word.marks = (word.marks & ~cleared) | set;
    return word;
  });
}

LaneMask ValueStore::differing(Value before, Value after, LaneMask lanes) const {
  LaneMask found = 0;
  eachPair(before, after, lanes,
           [&](LaneMask some, Word a, Word b) { found |= refines(a, b) ? 0 : some; });
  return found;
}

LaneMask ValueStore::undefinedLanes(Value value, LaneMask lanes) const {
  LaneMask found = 0;
  each(value, lanes, [&](LaneMask some, Word word) {
    found |= word.undefined != 0 && !word.has(mark::placeholder) ? some : 0;
  });
  return found;
}

} // namespace mirscope::wave
