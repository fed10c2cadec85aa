/// A snapshot for the simulated wave: the decoder's operations, over dword cells and in the order
/// in which they run. The results of a `Compute` are a hash of its inputs.
#pragma once

#include "check/wave/value.h"
#include "isa/decoder.h"

#include <set>

namespace mirscope::wave {

using isa::Action;
using isa::Condition;
using isa::Effect;
using isa::Ending;
using isa::Location;
using isa::NumberType;
using isa::Space;
namespace relation = isa::relation;

enum class CellIndex : std::uint32_t {};
enum class OpIndex : std::uint32_t {};

inline constexpr CellIndex execLow{0};
inline constexpr CellIndex execHigh{1};
constexpr bool isExec(CellIndex cell) { return cell <= execHigh; }

/// One dword of storage.
struct Cell {
  enum class Start : std::uint8_t {
    /// With `initial`.
    Fixed,
    /// With a hash of `initial` and the seed.
    Seeded,
    /// With its half of the launch mask; `initial.bits` says which.
    Launch
  };
  /// None for a constant or a temporary.
  Reg reg;
  Word initial = Word::unknown();
  Start start = Start::Fixed;
  bool isVector = false;
  bool isConstant = false;
};

/// One dword that an operation reads or writes.
struct Access : isa::Usage {
  CellIndex cell{};
  /// With `isLaneBit`, the second dword of the mask.
  CellIndex upper{};
  /// Tells it from the operation's other accesses in a hash. With `isMask`, which dword it is.
  std::uint32_t salt = 0;
};

/// The `variant` of a `Convert`.
enum class Conversion : std::uint8_t {
  /// From a `vreg_1`.
  ToMask,
  /// From SCC to an SGPR, and back.
  FromScc,
  ToScc
};

struct Op : isa::Semantics {
  /// A move of a register to itself, for an IMPLICIT_DEF that emits no code. A pass that is
  /// given one may take its result for undefined.
  bool onlyDeclaresUndefined = false;
  /// Belongs to no instruction, and reads what the function hands back to its caller.
  bool handsBack = false;
  /// How many of the reads are the first source, and the second.
  std::uint8_t firstSource = 0;
  std::uint8_t secondSource = 0;
  std::uint16_t reads = 0;
  std::uint16_t writes = 0;
  /// In `Program::accesses`: the reads, then the writes.
  std::uint32_t firstAccess = 0;
  /// Equal for two operations that do the same to the same inputs.
  std::uint32_t signature = 0;
  Row row{};
  std::optional<BlockIndex> target;
};

struct ProgramBlock {
  std::uint32_t firstOp = 0;
  std::uint32_t endOp = 0;
  std::optional<BlockIndex> fallsTo;
};

struct Program {
  ListingRef listing;
  unsigned waveSize = 64;
  isa::Depth depth = isa::Depth::Flow;
  isa::Frame frame;
  std::vector<isa::Calculation> calculations;
  std::vector<Cell> cells;
  std::vector<Access> accesses;
  /// Those before the first block's run at the launch, and belong to no instruction.
  std::vector<Op> ops;
  /// In the order of the listing's blocks.
  std::vector<ProgramBlock> blocks;
  BlockIndex firstBlock{};
  /// By row, the last; empty for a label and for an instruction that does nothing to values.
  std::vector<std::optional<OpIndex>> mainOps;
  /// Why it cannot be run; empty where it can.
  std::string_view obstacle;
  /// It runs only on real values.
  bool isGeneric = false;
  /// It has frame indices, so the prologue is still to come.
  bool namesFrame = false;
  bool usesQuads = false;
  bool copiesVectorToScalar = false;
  /// The slots that spill pseudos name.
  std::set<std::uint32_t> spillSlots;

  const Op &op(OpIndex index) const { return ops[indexOf(index)]; }
  const Cell &cell(CellIndex index) const { return cells[indexOf(index)]; }
  const isa::Calculation &calculation(const Op &op) const { return calculations[op.detail]; }
  /// Whether it is a calculation that compares two numbers.
  bool compares(const Op &op) const {
    return op.action == Action::Calculate &&
           calculation(op).elements.front().formula->shape.starts_with("- T T");
  }
  const Instr &instr(const Op &op) const { return *listing->instr(op.row); }
  std::span<const Access> reads(const Op &op) const {
    return {accesses.data() + op.firstAccess, op.reads};
  }
  std::span<const Access> writes(const Op &op) const {
    return {accesses.data() + op.firstAccess + op.reads, op.writes};
  }
};
using ProgramRef = std::shared_ptr<const Program>;

/// The dwords that count as the result at the end of each block that leaves the function.
using ResultRegisters = std::map<BlockId, std::vector<Reg>>;

struct Decoding {
  unsigned waveSize = 64;
  isa::Depth depth = isa::Depth::Flow;
  /// These are taken for spill slots even where the snapshot does not say that they are.
  std::set<std::uint32_t> spillSlots;
  ResultRegisters results;
  /// A chain function never returns, and its stack starts at 0 like a kernel's.
  bool isChained = false;
};

ProgramRef decode(ListingRef listing, const Decoding &decoding);

} // namespace mirscope::wave
