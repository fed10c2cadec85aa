/// What LLVM's greedy allocator decided, in order.
///
///   evict   %17 from v[8:11], for %41
///   assign  %41 to v[8:11]
///   split   %17 by region into %90 and %91
///
/// Every change of an assignment is a decision of its own, so replaying them gives the register map
/// at any step.
#pragma once

#include "mir/register.h"
#include "trace/ids.h"

#include <array>
#include <vector>

namespace mirscope {

/// Why one candidate could not be had.
struct Holder {
  Reg candidate;
  /// The virtual registers in it. Empty where code that names it, or a call, is in the way.
  std::vector<Reg> heldBy;
};

struct AllocatorDecision {
  enum class Kind : std::uint8_t {
    Assign,
    /// `reg` is the victim.
    Evict,
    /// It goes back in the queue, to be split once the others have had their turn.
    Defer,
    Split,
    Spill,
    /// A short range of the same value, which the spill before it takes to its slot too.
    SpillAlong,
    /// One instruction of the split or spill before it, which has the edits.
    Remat,
    /// From one register to another.
    Recolour,
    /// It loses its register, and not to an evictor.
    Release,
    OutOfRegisters,
    /// The edits after the last register: spills are hoisted and merged, and dead remats erased.
    Tidy
  };
  /// What led to it.
  enum class Cause : std::uint8_t {
    None,
    NoneFree,
    Hint,
    /// The free register is callee-saved, and so far unused.
    CalleeSaved,
    /// One was free, and LLVM's reason to pass it over is not known.
    PassesOver,
    /// Last-chance recolouring for `other`.
    LastChance,
    /// A split or a spill of another register changed its range.
    Edit
  };
  enum class SplitKind : std::uint8_t { Unknown, Region, Block, Local, Instruction };

  Kind kind = Kind::Assign;
  Cause cause = Cause::None;
  /// How many of the pass's edits are done once this is.
  std::size_t editsDone = 0;
  Reg reg;
  unsigned bits = 0;
  /// The spill weight, to three digits. Infinite for what cannot be spilled.
  float weight = 0;
  /// The register that it gets or loses, or the slot of a spill.
  Reg place;
  /// Of an assignment in its own turn: the hint that it took, or else its first. Of a spill: the
  /// register that it was first split from, which shares the slot. Of a remat or a `SpillAlong`:
  /// the one that is being split or spilled. Else the register whose turn it is.
  Reg other;
  SplitKind split = SplitKind::Unknown;
  std::vector<Reg> products;
  /// Of a remat.
  std::optional<InstrId> instr;
  /// Where it ran out: each candidate, in the order tried.
  std::vector<Holder> holders;
};
using Allocation = std::vector<AllocatorDecision>;

inline constexpr auto allocatorKindNames =
    std::to_array<std::string_view>({"assign", "evict", "defer", "split", "spill", "spill_along",
                                     "remat", "recolour", "release", "out_of_registers", "tidy"});
inline constexpr auto allocatorCauseNames = std::to_array<std::string_view>(
    {"", "none_free", "hint", "callee_saved", "passes_over", "last_chance", "edit"});
inline constexpr auto splitKindNames =
    std::to_array<std::string_view>({"", "region", "block", "local", "instruction"});

} // namespace mirscope
