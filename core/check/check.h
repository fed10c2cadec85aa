/// Looks for the passes that change what a function does, by running it before and after each on a
/// simulated wave.
///
///   for (const Finding *finding : checkRun(trace.run()).findings())
///     fmt::print("{}: {}\n", finding->pass.argument, finding->message);
///
/// Stand-ins go first, real values decide what they leave open, and the IR is the reference for its
/// own passes and for instruction selection. docs/checking.md says what stays invisible.
/// Any thread may call these.
#pragma once

#include "check/finding.h"
#include "trace/trace.h"

#include <functional>
#include <stop_token>

namespace mirscope {

class IrReferences;

struct CheckObserver {
  /// A stop ends the work with the passes that were finished.
  std::stop_token stop;
  /// Called after each pass, on one thread at a time, with how many are done of how many.
  std::function<void(const PassCheck &check, std::size_t done, std::size_t total)> checked;
};

/// Whether this is a pass or a fix that changed the function, that the verifier complains of, or
/// that must add waits.
bool needsCheck(const PassRun &pass);

/// `position.run` only labels the result. The pass must be one that `needsCheck`.
PassCheck checkPass(const Run &run, const Position &position);

/// `references` are those of the run, and serve all its functions.
CheckReport checkFunction(const Run &run, FunctionIndex function, IrReferences &references,
                          const std::stop_token &stop);

/// Checks each pass that needs it, in less time than `checkPass` on each would take. `index` only
/// labels the results. Each of `threads` takes one function at a time.
CheckReport checkRun(const Run &run, RunIndex index = {}, const CheckObserver &observer = {},
                     unsigned threads = 1);

} // namespace mirscope
