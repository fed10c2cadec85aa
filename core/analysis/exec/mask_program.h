/// The slice of a function that decides EXEC: the mask operations, moves and overwrites of every
/// dword that can flow into it, block by block.
#pragma once

#include "analysis/copies/moves.h"
#include "analysis/exec/mask_ops.h"

#include <variant>

namespace mirscope {

/// A dword, or one lane of a VGPR, that can flow into EXEC.
enum class Cell : std::uint32_t {};

/// All at once. A cell with no source gets a value about which nothing is known.
struct CellMoves {
  struct Move {
    Cell to;
    std::optional<Cell> from;
    /// For a PHI: only on the edge from this block.
    std::optional<BlockIndex> edge;
  };
  std::vector<Move> moves;
};

struct MaskStep {
  Row row;
  std::variant<MaskOp, CellMoves> action;
};

struct MaskBlock {
  CellMoves phis;
  std::vector<MaskStep> steps;
};

struct MaskProgram {
  Reg exec;
  FlatMap<Place, Cell> cells;
  std::vector<MaskBlock> blocks;

  std::optional<Cell> cellOf(const Place &place) const;
};

MaskProgram sliceMaskProgram(const Listing &listing);

} // namespace mirscope
