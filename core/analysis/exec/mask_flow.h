/// Runs a mask program on symbolic masks, and reports the value of EXEC throughout.
///
/// A loop is entered on an assumption about each cell: it keeps its value, or EXEC shrinks, or it
/// gathers the lanes that EXEC lost. An assumption that the back edge breaks is weakened and the
/// run repeated, so all that is reported holds on every trip.
#pragma once

#include "analysis/exec/mask_program.h"

namespace mirscope {

/// A position in `MaskFlow::computations`.
enum class ComputationIndex : std::uint32_t {};

/// An input of a mask operation.
struct MaskReading {
  MaskOperand operand;
  Mask mask = Mask::NoLanes;
  /// The operation that made it, seen through moves.
  std::optional<ComputationIndex> origin;
};

struct MaskComputation {
  Row row{};
  MaskOp op;
  std::array<MaskReading, 2> inputs;
  Mask result = Mask::NoLanes;
};

struct ExecWrite {
  Row row{};
  /// The first row that runs under the new mask.
  Row effective{};
  Mask mask = Mask::NoLanes;
  /// Empty where something other than mask logic wrote it.
  std::optional<ComputationIndex> computation;
};

struct BlockMasks {
  /// EXEC on the first trip, for a loop header; else the same as `atTop`.
  Mask onArrival = Mask::NoLanes;
  Mask atTop = Mask::NoLanes;
  std::vector<ExecWrite> writes;
};

struct MaskFlow {
  MaskAlgebra algebra;
  Mask entry = Mask::NoLanes;
  std::vector<MaskComputation> computations;
  /// For each mask that is some other widened to whole quads, that other.
  std::unordered_map<Mask, Mask> quadsOf;
  /// Indexed by block; meaningless for one that cannot be reached.
  std::vector<BlockMasks> blocks;
};

/// May throw `MasksTooComplex`.
MaskFlow runMaskProgram(const Listing &listing, const MaskProgram &program);

} // namespace mirscope
