/// What a wait instruction waits for.
///
///   S_WAITCNT 112               on gfx9: vmcnt(0) and lgkmcnt(0)
///   S_WAIT_LOADCNT_DSCNT 256    loadcnt(1) and dscnt(0)
#pragma once

#include "mir/instr.h"
#include "mir/target.h"

namespace mirscope::isa {

struct CounterWait {
  /// As the assembly has it: `vmcnt`.
  std::string counter;
  /// How many operations may still be on their way.
  unsigned count = 0;

  bool operator==(const CounterWait &) const = default;
};

/// Leaves out a counter at its highest value, which waits for nothing. Empty for any other
/// instruction, and where the packing depends on a CPU that is unknown.
std::vector<CounterWait> findWaits(const Instr &instr, const Subtarget &subtarget);

} // namespace mirscope::isa
