/// What an instruction does, as a few typed operations on registers.
///
///   %4 = SI_IF %3, %bb.2      Logic   t    = exec & ~%3
///                             Logic   exec = exec & %3
///                             Move    %4   = t
///                             Branch  to bb.2 if exec is zero
///
/// What has no finer meaning here is a `Compute`, of which only the inputs and results are known.
/// `Depth::Values` gives arithmetic and memory accesses their meaning too.
#pragma once

#include "isa/real/addresses.h"
#include "isa/real/formula.h"
#include "mir/listing.h"

namespace mirscope::isa {

enum class Action : std::uint8_t {
  /// Each result gets the input of the same number, all at once.
  Move,
  /// A move between the forms of a condition: SCC, a lane mask and a `vreg_1`. `decode` gives a
  /// `Move`, and leaves this to whoever holds the values.
  Convert,
  Undefine,
  /// `variant` is a `Logic`. A second result is SCC.
  Logic,
  /// The first input or the second, by SCC.
  Select,
  /// The first input where the lane's bit is 0, else the second.
  LaneSelect,
  /// `variant` is a set of `relation` bits.
  Compare,
  ReadLane,
  ReadFirstLane,
  /// Of a value, a lane and the old register. `variant` is 1 where the lane holds a spilled SGPR.
  WriteLane,
  /// Of a tuple and an index, which counts dwords from dword `variant`.
  IndexedRead,
  /// The same, with the value between them.
  IndexedWrite,
  WholeQuads,
  /// Arithmetic, a load, a store or a call.
  Compute,
  /// `detail` is the number of its `Calculation`.
  Calculate,
  /// Of `detail` bytes, at the address in the first two dwords that it reads. `variant` is a
  /// `Space`.
  Load,
  Store,
  /// Changes no register: a wait, a nop, a fence or a barrier. `variant` is a set of `fence` bits.
  Wait,
  /// `variant` is a `Condition`. Without a block it ends the wave.
  Branch,
  /// `variant` is an `Ending`.
  End
};

enum class MoveKind : std::uint8_t {
  /// No move, or one that only keeps the books of a pseudo.
  None,
  /// COPY, and the pseudos that copy under another EXEC.
  Copy,
  Phi,
  /// REG_SEQUENCE, INSERT_SUBREG and their kin.
  Tuple,
  /// A hardware move, the AGPR reads and writes included.
  Move,
  /// Between an SGPR and one lane of a VGPR.
  Lane,
  Spill,
  Reload
};

/// A function of two bits `a` and `b`: bit 2a+b is its result.
enum class Logic : std::uint8_t {
  Nor = 0b0001,
  NotAAndB = 0b0010,
  NotA = 0b0011,
  AAndNotB = 0b0100,
  Xor = 0b0110,
  Nand = 0b0111,
  And = 0b1000,
  Xnor = 0b1001,
  NotAOrB = 0b1011,
  A = 0b1100,
  AOrNotB = 0b1101,
  Or = 0b1110
};

namespace fence {
inline constexpr std::uint8_t barrier = 1;
inline constexpr std::uint8_t acquires = 2;
inline constexpr std::uint8_t releases = 4;
} // namespace fence

enum class Condition : std::uint8_t { Always, Zero, NotZero };

enum class Ending : std::uint8_t {
  Returned,
  Trapped,
  /// At the end of a block that has nowhere to go.
  FellOff,
  /// A simulation gave up.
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
  Return,
  /// No instruction has this: the registers that a function without effects leaves at its end.
  Result
};

/// Why an operation writes EXEC, where its opcode says.
enum class Purpose : std::uint8_t { None, If, Else, Kill, Set };

enum class Part : std::uint8_t { Whole, Low, High };

constexpr Part partOf(Reg reg) {
  if (reg.halves != 1)
    return Part::Whole;
  return reg.firstHalf % 2 == 0 ? Part::Low : Part::High;
}

/// How an operation uses an input or a result.
struct Usage {
  static constexpr std::uint16_t noOperand = 0xFFFF;

  std::uint16_t operand = noOperand;
  Part part = Part::Whole;
  /// Has lanes, so a write honours EXEC.
  bool isVector : 1 = false;
  /// A `vreg_1`, which holds 0 or 1 in each lane.
  bool isBoolean : 1 = false;
  /// Reads a mask as 0 or 1 in each lane.
  bool isLaneBit : 1 = false;
  /// Has one bit for each lane.
  bool isMask : 1 = false;
  bool isUndef : 1 = false;
  /// The last read, or a result that nothing reads.
  bool isLast : 1 = false;
  /// The high dword of an addend, on which the first dword of the result does not depend.
  bool isHighAddend : 1 = false;
  /// Supplies what the instruction does not write.
  bool isTied : 1 = false;
  /// Matters only in the lanes that were on outside the whole-wave region.
  bool isOutsideWholeWave : 1 = false;
  /// Not all its bits need matter: it holds numbers of 16 bits, or goes to a pseudo.
  bool mayBeReadInPart : 1 = false;
};

/// An input or a result.
struct Term : Usage {
  enum class Kind : std::uint8_t {
    Undefined,
    /// Or a stack slot.
    Register,
    Constant,
    /// An address that is not yet a number; `value` tells one from another.
    Symbol,
    /// The address of an object of the frame.
    FrameAddress,
    /// What `reg` held when the function began.
    EntryValue,
    /// Holds a value between the operations of one instruction; `value` is its number.
    Temporary,
    /// The mask of the lanes that no kill has ended.
    LiveLanes
  };

  Kind kind = Kind::Undefined;
  /// A register that has fewer is undefined beyond them.
  std::uint8_t dwords = 1;
  /// After how many dwords a constant repeats; 0 where its sign fills the rest.
  std::uint8_t period = 0;
  /// It is the rest of the same source as the input before it.
  bool continues = false;
  /// `neg`, `abs` and `op_sel`.
  std::uint32_t modifiers = 0;
  Reg reg;
  std::int64_t value = 0;

  static Term of(Kind kind, unsigned dwords, std::int64_t value = 0) {
    return {{}, kind, static_cast<std::uint8_t>(dwords), 0, false, 0, {}, value};
  }
  static Term constant(std::int64_t value, unsigned dwords = 1) {
    return of(Kind::Constant, dwords, value);
  }

  bool isRegister() const { return kind == Kind::Register; }
  bool isConstant() const { return kind == Kind::Constant; }
  bool is(RegFile file) const { return isRegister() && reg.file == file; }
  /// Of a constant.
  std::uint32_t dword(unsigned index) const {
    return value >> std::min(32 * (period == 0 ? index : index % period), 63U);
  }
  Term sized(unsigned count) const;
  /// `count` dwords from `first` on.
  Term slice(unsigned first, unsigned count = 1) const;
};

/// What an operation does, apart from what it does it to.
struct Semantics {
  Action action = Action::Move;
  std::uint8_t variant = 0;
  MoveKind moveKind = MoveKind::None;
  Effect effect = Effect::None;
  NumberType type = NumberType::Unsigned;
  /// Runs in the lanes of EXEC, even where none of its registers has lanes.
  bool isVector : 1 = false;
  bool isWholeWave : 1 = false;
  /// It stands for its instruction, and reads its inputs. A dual-issue instruction has two.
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
  /// Its inputs must be computed in all lanes, though nothing sets EXEC for that yet.
  bool needsWholeWave : 1 = false;
  /// It runs only in the lanes that are really on, whoever needs its result.
  bool isExact : 1 = false;
  /// It reads memory that a store may change.
  bool readsMemory : 1 = false;
  /// A store, a call, a fence or a barrier.
  bool ordersMemory : 1 = false;
  /// Of a `Compute`: equal for the spellings of one operation with the same fixed settings.
  std::uint32_t identity = 0;
  std::uint32_t detail = 0;

  bool isSpill() const { return moveKind == MoveKind::Spill || moveKind == MoveKind::Reload; }
  bool isComputed() const {
    return action == Action::Compare || (action >= Action::Compute && action <= Action::Store);
  }
  template <class Variant> Variant as() const { return static_cast<Variant>(variant); }
};

struct Operation : Semantics {
  Purpose purpose = Purpose::None;
  /// It acts at the top of its block, where the lowering of its pseudo puts it.
  bool atBlockTop = false;
  /// A pseudo's branch, which is taken only after the copies that follow it in its block.
  bool isDeferred = false;
  /// For a scalar load, each dword of which depends on its own address: the offset in bytes, which
  /// is then no part of `identity`.
  std::optional<std::uint32_t> dwordsFrom;
  /// Where a branch goes, or the predecessor at whose end a PHI reads.
  std::optional<BlockIndex> block;
  std::uint32_t firstInput = 0;
  std::uint32_t endInput = 0;
  std::uint32_t firstResult = 0;
  std::uint32_t endResult = 0;
};

/// The operations of one instruction, in order.
struct Decoded {
  std::vector<Operation> operations;
  std::vector<Term> allInputs;
  std::vector<Term> allResults;
  std::vector<Calculation> calculations;
  /// It tells helper lanes from live ones.
  bool usesQuads = false;
  /// Why its meaning cannot be relied on; empty where it can.
  std::string_view obstacle;

  std::span<const Term> inputs(const Operation &op) const {
    return {allInputs.data() + op.firstInput, allInputs.data() + op.endInput};
  }
  std::span<const Term> results(const Operation &op) const {
    return {allResults.data() + op.firstResult, allResults.data() + op.endResult};
  }
};

} // namespace mirscope::isa
