/// A stop's place by name, so that it can be found again in another recording of the same input.
///
///   run 0, function 2, pass 41, instruction 17      gemm, greedy,2, `%5 = COPY %0`
///
/// The title and the note always survive. A step or a selection that is gone is dropped, and a stop
/// whose pass is gone moves to the input.
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct AnchoredStop {
  Stop stop;
  std::optional<FixMode> mode;
  std::string function;
  PassName pass;
  /// The exact MIR of the selected instruction.
  std::string instruction;

  bool operator==(const AnchoredStop &) const = default;
};

AnchoredStop anchorStop(const Trace &trace, const Stop &stop);

/// `trace` must have a pass.
Stop locateStop(const Trace &trace, const AnchoredStop &anchored);

/// `off · gemm · greedy,2 · step 3`, with the run and the function only where there are several.
std::string describePosition(const Trace &trace, const Position &position);

/// `off`, `on` or `run 2`.
std::string describeRun(const Trace &trace, RunIndex run);

} // namespace mirscope
