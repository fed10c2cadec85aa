#include "capture/slips.h"

#include "capture/function_facts.h"
#include "mir/file.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <fmt/format.h>

namespace mirscope::capture {
namespace {

/// Reaches a protected member of any machine pass.
struct Requirements : llvm::MachineFunctionPass {
  static llvm::MachineFunctionProperties of(const llvm::Pass &pass) {
    return (static_cast<const MachineFunctionPass &>(pass).*&Requirements::getRequiredProperties)();
  }
};

bool hasMatrixUnit(const llvm::Function &function, const llvm::TargetMachine &target) {
  const auto attribute = [&](const char *name) {
    return function.getFnAttribute(name).getValueAsString();
  };
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget(target.getTarget().createMCSubtargetInfo(
      target.getTargetTriple(), attribute("target-cpu"), attribute("target-features")));
  return subtarget->checkFeatures("+mai-insts");
}

std::string cpuAdvice(const llvm::Function &function) {
  const llvm::StringRef cpu = function.getFnAttribute("target-cpu").getValueAsString();
  return fmt::format("{}; try -mcpu=gfx908, gfx90a, gfx942 or gfx950",
                     cpu.empty() ? "no -mcpu was given" : cpu.str() + " is not one");
}

/// The number of the first line of `function` that uses an AGPR or an MFMA.
std::optional<std::size_t> firstMatrixLine(std::string_view file, const MirDocument *function) {
  for (const std::string_view line : split(function != nullptr ? function->body : "", '\n'))
    for (const char *word : {"$agpr", ":agpr_", ":areg_", "V_MFMA_", "V_ACCVGPR_"})
      if (contains(line.substr(0, line.find_first_of(";#")), word))
        return 1 + std::count(file.begin(), line.begin(), '\n');
  return std::nullopt;
}

std::optional<std::string> matrixIntrinsicSlip(const Input &input, const llvm::Function &intrinsic,
                                               const llvm::TargetMachine &target) {
  const llvm::Function *checked = nullptr;
  for (const llvm::User *user : intrinsic.users()) {
    const auto *call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->getFunction() == std::exchange(checked, call->getFunction()))
      continue;
    if (!hasMatrixUnit(*checked, target))
      return fmt::format("{}: {} calls {}, which needs a CPU with MFMA, and {}", input.name,
                         checked->getName().str(), intrinsic.getName().str(), cpuAdvice(*checked));
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> unknownCpu(const llvm::TargetMachine &target) {
  const llvm::MCSubtargetInfo &subtarget = *target.getMCSubtargetInfo();
  const llvm::StringRef cpu = target.getTargetCPU();
  if (cpu.empty() || subtarget.isCPUStringValid(cpu))
    return std::nullopt;
  std::vector<std::string> names;
  for (const llvm::SubtargetSubTypeKV &known : subtarget.getAllProcessorDescriptions())
    names.emplace_back(known.Key);
  const auto nearest = nearestName(cpu, names);
  return fmt::format("-mcpu: LLVM knows no {} CPU named '{}'; {}",
                     target.getTargetTriple().getArchName().str(), cpu.str(),
                     nearest ? fmt::format("did you mean {}?", *nearest) : "try -mcpu=gfx942");
}

std::optional<std::string> missingMatrixUnit(const Input &input, const llvm::Module &module,
                                             const llvm::MachineModuleInfo &machineModule) {
  std::optional<MirFile> file;
  for (const llvm::Function &function : module) {
    const llvm::StringRef name = function.getName();
    if (name.starts_with("llvm.amdgcn.mfma.") || name.starts_with("llvm.amdgcn.smfmac."))
      if (auto slip = matrixIntrinsicSlip(input, function, machineModule.getTarget()))
        return slip;
    const llvm::MachineFunction *machine = machineModule.getMachineFunction(function);
    if (machine == nullptr || !module.getTargetTriple().isAMDGCN() ||
        machine->getSubtarget().checkFeatures("+mai-insts"))
      continue;
    if (!file)
      file = scanMirFile(input.content);
    if (const auto line = firstMatrixLine(input.content, file->find(function.getName())))
      return fmt::format("{}:{}: AGPR operands and MFMA need a CPU that has them, and {}",
                         input.name, *line, cpuAdvice(function));
  }
  return std::nullopt;
}

std::optional<std::string> stageSlip(llvm::Pass &pass, const PassName &name,
                                     const llvm::MachineFunction &function) {
  llvm::MachineFunctionProperties missing = Requirements::of(pass);
  if (function.getProperties().verifyRequiredProperties(missing))
    return std::nullopt;
  std::string needed;
  llvm::raw_string_ostream out(needed);
  missing.reset(function.getProperties()).print(out);
  return fmt::format("{} belongs to another stage, as it needs {}: {}", name.argument, needed,
                     describeStage(function));
}

std::string describeStage(const llvm::MachineFunction &function) {
  const llvm::MachineFunctionProperties &properties = function.getProperties();
  const char *stage = "has virtual registers and is not in SSA form";
  if (properties.hasNoVRegs())
    stage = "has only physical registers";
  else if (properties.hasIsSSA())
    stage = "is in SSA form";
  return fmt::format("this MIR {}, and passes that fit it are {}", stage,
                     llvm::join(passesForStage(stateOf(function)), ", "));
}

} // namespace mirscope::capture
