/// Why the two registers of a copy could not become one.
///
///   1  %1 = COPY %0
///   2  %0 = V_ADD %0, 1       %0 is written while %1 is live: they conflict from 2 to 3
///   3  STORE %1, %0
///
/// The coalescer tells no reasons, so this is recomputed from the ranges that it left. It says what
/// is so, and not what LLVM thought.
#pragma once

#include "analysis/liveness/liveness.h"

namespace mirscope {

struct Conflict {
  /// The two whole registers, the result first.
  std::array<Reg, 2> registers;
  /// Each from a write of one to where the two stop being live together. Empty where the ranges do
  /// not conflict.
  Segments ranges;
  std::string sentence;
};

/// Empty for all but a COPY of one virtual register to another.
std::optional<Conflict> findConflict(const Listing &listing, const Liveness &liveness, Row row);

/// Whether `placed` has a register, of a bank that `subject` may use, while that is live too.
bool interferes(const Interval &placed, const Interval &subject);

} // namespace mirscope
