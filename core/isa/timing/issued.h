/// Instructions as the hardware issues them: on which unit, with which registers, and what each
/// leaves in flight. The rules for waits and hazards are written in these terms.
///
///   $vgpr1 = FLAT_LOAD_DWORD $vgpr2_vgpr3, ...    Vmem, Flat; v1 is in flight under two counters
///   S_NOP 3                                       four wait states
#pragma once

#include "isa/timing/counters.h"
#include "mir/listing.h"

namespace mirscope::isa {

enum class Kind : std::uint8_t {
  /// Whatever emits code has this.
  Any,
  Valu,
  Salu,
  Smem,
  Vmem,
  Ds,
  Export,
  Assembly,

  Trans,
  Dpp,
  Dot,
  /// Each MFMA is also one of the next three, by the type of its inputs.
  Mfma,
  Xdl,
  Sgemm,
  Dgemm,
  AccRead,
  AccWrite,
  Wmma,
  Permlane,
  ReadLane,
  WriteLane,
  DivFmas,
  Carry,
  Compare,
  Fma64,
  /// It writes only some bits of its result's register, by SDWA or `op_sel`.
  PlacesResult,
  Packed,
  ReadsZeroFlag,
  Dual,

  SetReg,
  GetReg,
  SetsSkip,
  LeavesTrap,
  DenormMode,
  Message,
  /// Takes an index or an LDS address from M0.
  IndexedByM0,
  /// A scalar instruction of the encoding that has no register: SOPP.
  Control,
  Branch,
  Call,
  Return,
  Barrier,
  BarrierWait,
  /// A nop, a wait or an idle move: it is there only for the time that it takes.
  Filler,
  /// Not an instruction: what ran before the function was called.
  Caller,

  Buffer,
  Image,
  /// Its address may be in LDS or in memory.
  Flat,
  Sample,
  Bvh,
  Gds,
  /// Loads from memory into LDS.
  LdsDma,
  /// Loads from LDS an attribute, or one value for all lanes.
  LdsDirect,
  Invalidate,
  WriteBack,
  Stores,
  FloatAtomic
};
using Kinds = EnumSet<Kind>;

/// What `S_WAITCNT_DEPCTR` waits to be finished.
enum class Drain : std::uint8_t {
  VgprResults,
  MemorySources,
  SaluResults,
  SgprResults,
  VccResults
};

/// A physical register that an instruction names.
struct Port {
  Reg reg;
  OperandRole role = OperandRole::None;
  bool isWrite : 1 = false;
  bool isImplicit : 1 = false;
  /// LLVM guards it, though the hardware does not use it: it is `undef`, or marks liveness.
  bool isFaint : 1 = false;
  /// Read as one bit for each lane.
  bool isMask : 1 = false;
  /// A write to a pair of SGPRs that a vector instruction may have read before.
  bool isWatched : 1 = false;
};

constexpr bool meet(Reg a, Reg b) {
  return a.file == b.file && a.firstHalf < b.firstHalf + b.halves &&
         b.firstHalf < a.firstHalf + a.halves;
}

/// The operations in one queue of one counter finish in the order in which they were issued.
enum class Queue : std::uint8_t {
  Unordered,
  Vector,
  Lds,
  Gds,
  Message,
  Barrier,
  Colour,
  Position,
  Parameter,
  LdsDirect
};

/// An operation that is on its way, as one counter sees it.
struct Flight {
  enum class Holds : std::uint8_t { Nothing, Result, Source, Lds };

  /// The first label, for what the caller left.
  Row row{};
  /// With `Result` and `Source`.
  Reg reg;
  Counter counter = Counter::Load;
  Queue queue = Queue::Unordered;
  Holds holds = Holds::Nothing;
  /// How many have entered its queue since, on the path with the fewest.
  std::uint8_t younger = 0;

  bool isSameAs(const Flight &other) const {
    return row == other.row && counter == other.counter && reg == other.reg;
  }
};

/// How many operations a wait leaves in flight.
class Limits {
public:
  static constexpr std::uint8_t none = 0xFF;

  unsigned of(Counter counter) const { return counts_[indexOf(counter)]; }
  void lower(Counter counter, unsigned count) {
    counts_[indexOf(counter)] = std::min(of(counter), count);
  }
  bool retires(const Flight &flight) const {
    return of(flight.counter) != none && flight.younger >= of(flight.counter);
  }
  bool operator==(const Limits &) const = default;

private:
  ByCounter<std::uint8_t> counts_{none, none, none, none, none, none, none, none};
};

struct Issued {
  /// Null on a label.
  const Syntax *syntax = nullptr;
  Kinds kinds;
  EnumSet<Drain> drains;
  /// It waits for these before it runs.
  Limits limits;
  std::uint8_t waitStates = 0;
  /// Of an MFMA: how long it takes, in steps of four cycles.
  std::uint8_t passes = 0;
  /// The hardware register of `SetReg` and `GetReg`, the number of a `Message`, the offset of a
  /// `Buffer` access, or how many vector instructions an `LdsDirect` leaves in flight.
  std::uint16_t setting = 0;
  std::span<const Port> ports;
  std::span<const Flight> starts;

  bool is(Kind kind) const { return kinds.has(kind); }
  bool isAny(Kinds some) const { return kinds.meets(some); }
  /// Null where it has none.
  const Port *port(OperandRole role) const;
  const MemoryAccess &access() const { return syntax->access; }
  /// Whether it is a wait for those loads into LDS that are in flight.
  bool asksForDma() const;
};

class Timeline {
public:
  /// `listing` must outlive this.
  Timeline(const Listing &listing, Chip chip);
  Timeline(const Timeline &) = delete;
  Timeline &operator=(const Timeline &) = delete;

  const Issued &operator[](Row row) const { return issued_[indexOf(row)]; }
  const Listing &listing() const { return listing_; }
  Chip chip() const { return chip_; }
  /// Of all its instructions.
  Kinds kinds() const { return kinds_; }
  /// Why the rules may miss something here, as a phrase; empty where nothing is known to be missed.
  std::string_view blindSpot() const { return blindSpot_; }

private:
  void markWatchedWrites();

  const Listing &listing_;
  Chip chip_;
  Kinds kinds_;
  std::string_view blindSpot_;
  std::vector<Issued> issued_;
  std::vector<Port> ports_;
  std::vector<Flight> flights_;
};

/// Appends what `issued` leaves in flight. Its `ports` must be set.
void addFlights(const Issued &issued, Row row, const Timeline &timeline, std::vector<Flight> &out);

} // namespace mirscope::isa
