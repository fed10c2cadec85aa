/// Runs LLVM's machine verifier just after a pass, and reads its report.
#pragma once

#include "trace/pass.h"

namespace llvm {
class Pass;
} // namespace llvm

namespace mirscope::capture {

class FunctionTracker;

/// The ids of the analyses that are valid after `pass`, and that the verifier checks. `pass` is
/// null for the input.
std::vector<const void *> verifiedAnalyses(llvm::Pass *pass);

std::vector<Complaint> verify(const FunctionTracker &tracker, llvm::Pass *pass);

} // namespace mirscope::capture
