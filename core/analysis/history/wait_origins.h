/// Which pass made a wait instruction wait for each of its counters.
///
///   si-memory-legalizer   S_WAITCNT_soft lgkmcnt(0)
///   si-insert-waitcnts    S_WAITCNT vmcnt(0) lgkmcnt(0)      it added vmcnt, and not lgkmcnt
///
/// Where a pass folds neighbouring waits into one, a counter is followed into the one that had it.
#pragma once

#include "isa/timing/counters.h"
#include "trace/trace.h"

namespace mirscope {

struct WaitOrigin {
  isa::CounterWait wait;
  /// The first pass after which the count was this.
  PassIndex pass{};
  /// Inferred once it has gone from one instruction to another.
  Provenance provenance = Provenance::Captured;
};

/// `instr` is as `pass` left it. Empty for any but a wait.
std::vector<WaitOrigin> findWaitOrigins(const Run &run, FunctionIndex function, PassIndex pass,
                                        const Instr &instr);

} // namespace mirscope
