/// A snapshot decoded for the simulated wave: a few kinds of operation over dword cells.
///
///   %4 = SI_IF %3, %bb.2      Logic   t     = exec & %3
///                             Logic   %4    = exec ^ t
///                             Move    exec  = t
///                             Branch  to bb.2 if exec is zero
///
/// What has no real semantics here is `Opaque`: its results are a hash of its inputs.
#pragma once

#include "analysis/listing.h"
#include "check/wave/value.h"

#include <set>

namespace mirscope::wave {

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
struct Access {
  static constexpr std::uint16_t noOperand = 0xFFFF;

  CellIndex cell{};
  /// With `isLaneBit`, the second dword of the mask.
  CellIndex upper{};
  /// Tells it from the operation's other accesses in a hash. With `isMask`, which dword it is.
  std::uint32_t salt = 0;
  std::uint16_t operand = noOperand;
  Part part = Part::Whole;
  /// Has lanes, so a write honours EXEC.
  bool isVector : 1 = false;
  /// A `vreg_1`, which holds 0 or 1 in each lane.
  bool isBoolean : 1 = false;
  /// Reads a mask as 0 or 1 in each lane.
  bool isLaneBit : 1 = false;
  /// Writes one bit for each lane.
  bool isMask : 1 = false;
  bool isUndef : 1 = false;
  bool isKill : 1 = false;
  /// The high dword of an addend, on which the first dword of the result does not depend.
  bool isHighAddend : 1 = false;
  /// Supplies what the instruction does not write.
  bool isTied : 1 = false;
  /// Matters only in the lanes that were on outside the whole-wave region.
  bool isOutsideWholeWave : 1 = false;
};

enum class Action : std::uint8_t {
  /// Each write gets the read of the same number, all at once.
  Move,
  Undefine,
  /// `variant` is a truth table: bit 2a+b. A further write is SCC.
  Logic,
  /// The first or the second source, by SCC.
  Select,
  /// The first source where the lane's bit is 0, else the second.
  LaneSelect,
  /// `variant` is a set of `Relation` bits.
  Compare,
  ReadLane,
  ReadFirstLane,
  /// `variant` is 1 where the lane holds a spilled SGPR.
  WriteLane,
  WholeQuads,
  /// From a `vreg_1` to a mask.
  ToMask,
  /// From SCC to an SGPR, and back.
  FromScc,
  ToScc,
  /// `variant` is an `Arithmetic`.
  Opaque,
  /// `variant` is a `Condition`. Without a target it ends the wave.
  Branch,
  /// `variant` is an `Ending`.
  End
};

namespace relation {
inline constexpr std::uint8_t less = 1;
inline constexpr std::uint8_t equal = 2;
inline constexpr std::uint8_t greater = 4;
inline constexpr std::uint8_t unordered = 8;
} // namespace relation

enum class NumberType : std::uint8_t { Unsigned, Signed, Float };

/// Scalar arithmetic that lane masks go through, which is real where its inputs are.
enum class Arithmetic : std::uint8_t {
  None,
  BitField,
  BitMask,
  FindFirst,
  ShiftLeft,
  SetBit,
  ClearBit,
  TestSet,
  TestClear
};

enum class Condition : std::uint8_t { Always, Zero, NotZero };

enum class Ending : std::uint8_t {
  Returned,
  Trapped,
  /// At the end of a block that has nowhere to go.
  FellOff,
  OutOfFuel,
  /// A branch or EXEC depends on an undefined value.
  UndefinedControl,
  UnknownBranch
};

/// What the world outside the wave can see.
enum class Effect : std::uint8_t {
  None,
  /// Inline assembly, a volatile load, or any other side effect that reads a register.
  Other,
  Store,
  Export,
  Call,
  Return
};

struct Op {
  Action action = Action::Move;
  std::uint8_t variant = 0;
  Effect effect = Effect::None;
  NumberType type = NumberType::Unsigned;
  /// Runs in the lanes of EXEC.
  bool isVector : 1 = false;
  bool isWholeWave : 1 = false;
  /// The operation that stands for its instruction, and reads its inputs.
  bool isMain : 1 = false;
  /// Its first two sources may change places.
  bool commutes : 1 = false;
  bool isCrossLane : 1 = false;
  /// Its result differs between lanes whatever its inputs.
  bool diverges : 1 = false;
  /// Its result differs each time it runs.
  bool isVolatile : 1 = false;
  /// It sets SCC to whether its result is not zero.
  bool testsResult : 1 = false;
  /// With a constant input it may be an identity or a constant.
  bool isFoldable : 1 = false;
  /// A pseudo, whose expansion may be any code at all.
  bool isExpanded : 1 = false;
  bool isSpill : 1 = false;
  /// Its inputs must be computed in all lanes, though nothing sets EXEC for that yet.
  bool needsWholeWave : 1 = false;
  /// How many of the reads are the first source, and the second.
  std::uint8_t firstSource = 0;
  std::uint8_t secondSource = 0;
  std::uint16_t reads = 0;
  std::uint16_t writes = 0;
  /// In `Program::accesses`: the reads, then the writes.
  std::uint32_t firstAccess = 0;
  /// Of the normalised opcode and its modifiers.
  std::uint32_t hash = 0;
  /// Equal for two operations that do the same to the same inputs.
  std::uint32_t signature = 0;
  Row row{};
  std::optional<BlockIndex> target;

  bool isComputed() const { return action == Action::Opaque || action == Action::Compare; }
};

struct ProgramBlock {
  std::uint32_t firstOp = 0;
  std::uint32_t endOp = 0;
  std::optional<BlockIndex> fallsTo;
};

struct Program {
  ListingRef listing;
  unsigned waveSize = 64;
  std::vector<Cell> cells;
  std::vector<Access> accesses;
  std::vector<Op> ops;
  /// In the order of the listing's blocks.
  std::vector<ProgramBlock> blocks;
  /// By row; empty for a label and for an instruction that does nothing to values.
  std::vector<std::optional<OpIndex>> mainOps;
  /// Why it cannot be run; empty where it can.
  std::string obstacle;
  bool usesQuads = false;
  bool copiesVectorToScalar = false;
  /// The slots that spill pseudos name.
  std::set<std::uint32_t> spillSlots;

  const Op &op(OpIndex index) const { return ops[indexOf(index)]; }
  const Cell &cell(CellIndex index) const { return cells[indexOf(index)]; }
  const Instr &instr(const Op &op) const { return *listing->instr(op.row); }
  std::span<const Access> reads(const Op &op) const {
    return {accesses.data() + op.firstAccess, op.reads};
  }
  std::span<const Access> writes(const Op &op) const {
    return {accesses.data() + op.firstAccess + op.reads, op.writes};
  }
};
using ProgramRef = std::shared_ptr<const Program>;

/// `spillSlots` are taken for spill slots even where the snapshot does not say that they are.
ProgramRef decode(ListingRef listing, unsigned waveSize,
                  const std::set<std::uint32_t> &spillSlots = {});

} // namespace mirscope::wave
