/// The functions of the compiler that led to the present call.
///
///   indirectCopyToAGPR, SIInstrInfo::copyPhysReg, TargetInstrInfo::lowerCopy, ExpandPostRA::run
///
/// Our hooks, LLVM's list and builder plumbing, and the pass managers are left out. Inlined and
/// tail calls leave no frame. For one thread only.
#pragma once

#include "trace/edit.h"

namespace mirscope::capture {

/// Equal stacks are the same pointer. Null where no frame has a name.
const CallStackRef &currentCallStack();

/// Every frame that has a name, for a crash report.
CallStack wholeCallStack();

} // namespace mirscope::capture
