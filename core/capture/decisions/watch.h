/// Records the decisions of LLVM's own allocator and schedulers.
#pragma once

#include "capture/function_tracker.h"
#include "trace/pass.h"

namespace llvm {
class Pass;
} // namespace llvm

namespace mirscope::capture {

/// Calls `run`, and gives `result` the decisions if its pass is one of those. Where they cannot be
/// had, `result` gets a note that says why, and its steps are its edits.
bool watchDecisions(FunctionTracker &tracker, llvm::Pass &pass, PassRun &result,
                    llvm::function_ref<bool()> run);

} // namespace mirscope::capture
