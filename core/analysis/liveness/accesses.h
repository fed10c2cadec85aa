/// Every read and write of every register, gathered by register for liveness.
#pragma once

#include "analysis/liveness/liveness.h"

namespace mirscope {

struct Access {
  /// In the order in which they take effect at one point.
  enum class Kind : std::uint8_t {
    Read,
    /// A write to part of a register, which keeps the rest.
    Keep,
    /// The rest of a register whose part is written as `undef`.
    Forget,
    Write
  };
  /// A bundle acts at its first row, a live-in is written at its label, and a PHI reads at the last
  /// point of its predecessor.
  Point point{};
  Kind kind = Kind::Read;
  bool atBlockEnd = false;
  HalfMask halves = 0;
};

struct RegisterAccesses {
  /// A whole virtual register or slot, or one physical dword.
  Reg reg;
  RegInfo info;
  /// In order.
  std::vector<Access> accesses;
  std::vector<Row> defs;
  std::vector<Row> uses;
  /// For a physical register in a function that lists live-ins: the blocks that list it, in order.
  std::optional<std::vector<BlockIndex>> liveInto;
};

/// The physical dwords that a block lists as live on entry.
std::vector<Reg> liveInDwords(const ListedBlock &block);

/// Ordered by register.
std::vector<RegisterAccesses> findAccesses(const Listing &listing);

} // namespace mirscope
