/// The values of `dpp_ctrl`, after AMD's ISA manuals. A row has 16 lanes.
#include "isa/real/formula.h"

namespace mirscope::isa {
namespace {

enum LanePattern : std::uint16_t {
  LastQuadPermutation = 0xFF,
  /// These five have a count in their low four bits.
  RowShiftLeft = 0x100,
  RowShiftRight = 0x110,
  RowRotateRight = 0x120,
  RowShare = 0x150,
  RowXor = 0x160,
  WaveShiftLeft = 0x130,
  WaveRotateLeft = 0x134,
  WaveShiftRight = 0x138,
  WaveRotateRight = 0x13C,
  RowMirror = 0x140,
  RowHalfMirror = 0x141,
  Broadcast15 = 0x142,
  Broadcast31 = 0x143
};

std::optional<unsigned> onlyIf(bool exists, unsigned lane) {
  return exists ? std::optional(lane) : std::nullopt;
}

} // namespace

bool Shuffle::isKnown() const {
  constexpr unsigned anyInnerLane = 48;
  return sourceOf(anyInnerLane) || sourceOf(anyInnerLane + 15);
}

std::optional<unsigned> Shuffle::sourceOf(unsigned lane) const {
  const unsigned place = lane % 16;
  const unsigned row = lane - place;
  const unsigned count = pattern % 16U;
  if (pattern <= LastQuadPermutation)
    return (lane & ~3U) + ((pattern >> (2 * (lane % 4))) & 3U);
  switch (pattern < WaveShiftLeft || pattern >= RowShare ? pattern - count : pattern) {
  case RowShiftLeft:
    return onlyIf(place + count < 16, lane + count);
  case RowShiftRight:
    return onlyIf(place >= count, lane - count);
  case RowRotateRight:
    return row + ((place + 16 - count) % 16);
  case RowShare:
    return row + count;
  case RowXor:
    return lane ^ count;
  case WaveShiftLeft:
    return onlyIf(lane < 63, lane + 1);
  case WaveRotateLeft:
    return (lane + 1) % 64;
  case WaveShiftRight:
    return onlyIf(lane > 0, lane - 1);
  case WaveRotateRight:
    return (lane + 63) % 64;
  case RowMirror:
    return lane ^ 15U;
  case RowHalfMirror:
    return lane ^ 7U;
  case Broadcast15:
    return onlyIf(row > 0, row - 1);
  case Broadcast31:
    return onlyIf(lane >= 32, 31);
  default:
    return std::nullopt;
  }
}

} // namespace mirscope::isa
