/// Reads what a function holds besides its code.
#pragma once

#include "capture/fingerprint.h"
#include "trace/trace.h"

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace mirscope::capture {

/// Asks nothing of the target: a subtarget that is made early may be made differently.
FunctionInfo describeFunction(const llvm::Function &function);

/// Whether it takes a pointer to LDS from its launch, or uses an LDS array of no size. What its
/// callees use shows in a kernel once the module's LDS is lowered.
bool usesDynamicLds(const llvm::Function &function);

/// The limits count the registers that are not reserved.
Subtarget describeSubtarget(const llvm::MachineFunction &function);

/// Without `FunctionState::info`, which takes far longer to read.
FunctionState stateOf(const llvm::MachineFunction &function);

/// Differs whenever `stateOf` would.
Fingerprint stateFingerprint(const llvm::MachineFunction &function);

/// Makes `function` what `info` says, as far as it says anything.
void applyDescription(const FunctionInfo &info, llvm::Function &function);

} // namespace mirscope::capture
