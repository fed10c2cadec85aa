/// What an instruction moves unchanged from one place to another, dword by dword.
///
///   %2:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %1, %subreg.sub1     %0 -> %2.sub0, %1 -> %2.sub1
///   SI_SPILL_V32_SAVE $vgpr3, %stack.0, ...                          v3 -> slot 0
///   $vgpr9 = V_WRITELANE_B32 $sgpr4, 2, $vgpr9                       s4 -> v9 lane 2
#pragma once

#include "isa/opcode.h"

namespace mirscope {

using isa::MoveKind;

/// One dword, or one half of it.
struct Place {
  Reg reg;
  /// For an SGPR's value that is kept in one lane of a VGPR.
  std::optional<std::uint8_t> lane;

  auto operator<=>(const Place &) const = default;
};

/// `v9 lane 2`
std::string placeName(const Place &place);

struct DwordMove {
  Place from;
  Place to;
  /// For a PHI, the predecessor at whose end `from` is read.
  std::optional<BlockIndex> edge;
};

struct Moves {
  MoveKind kind = MoveKind::Copy;
  std::vector<DwordMove> dwords;
  /// The operands of the half of a dual-issue instruction that computes.
  std::vector<unsigned> computing;
};

/// Empty for an instruction that computes, and for a move of a constant or an undefined value.
std::optional<Moves> findMoves(const Listing &listing, Row row);
/// The same into `moves`, for a walk over many rows. Returns whether there are any.
bool findMoves(const Listing &listing, Row row, Moves &moves);

/// Whether a move between these banks crosses from one register file to another. A spill does not,
/// nor does a move to or from a register whose file is still open.
bool crossesBanks(Bank from, Bank to);

} // namespace mirscope

template <> struct std::hash<mirscope::Place> {
  std::size_t operator()(const mirscope::Place &place) const noexcept {
    return std::hash<mirscope::Reg>()(place.reg) + (std::size_t{place.lane.value_or(0)} << 24U);
  }
};
