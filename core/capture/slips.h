/// Recognises the ordinary mistakes that `llc` answers with a crash or a riddle. Each result names
/// the cause and the cure, in a sentence without its full stop.
#pragma once

#include "driver/messages.h"

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
class Module;
class Pass;
class TargetMachine;
} // namespace llvm

namespace mirscope::capture {

std::optional<std::string> unknownCpu(const llvm::TargetMachine &target);

/// AGPRs or MFMA, in MIR or as intrinsics, for a CPU that has none.
std::optional<std::string> missingMatrixUnit(const Input &input, const llvm::Module &module,
                                             const llvm::MachineModuleInfo &machineModule);

/// The pass declares that it needs something of the function which is not so.
std::optional<std::string> stageSlip(llvm::Pass &pass, const PassName &name,
                                     const llvm::MachineFunction &function);

/// `this MIR is in SSA form; passes that fit it are ...`
std::string describeStage(const llvm::MachineFunction &function);

} // namespace mirscope::capture
