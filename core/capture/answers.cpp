#include "capture/channel.h"
#include "capture/failures.h"
#include "capture/function_facts.h"
#include "capture/llc_options.h"
#include "capture/target_table.h"
#include "capture/worker.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

namespace mirscope::capture {
namespace {

/// Makes empty functions, to ask the target about.
class Specimens {
public:
  explicit Specimens(const std::string &tripleText) {
    const llvm::Triple triple(llvm::Triple::normalize(tripleText.empty() ? "amdgcn" : tripleText));
    std::string error;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr)
      reject("the target is " + tripleText + ", and mirscope knows only AMDGPU");
    target_.reset(target->createTargetMachine(triple, "", "", {}, std::nullopt));
    module_.setTargetTriple(triple);
    module_.setDataLayout(target_->createDataLayout());
    machineModule_ = std::make_unique<llvm::MachineModuleInfo>(target_.get());
  }

  /// Null without a CPU that LLVM knows.
  const llvm::MachineFunction *make(const FunctionInfo &info) {
    llvm::Function &function = declare();
    applyDescription(info, function);
    if (!function.hasFnAttribute("target-cpu"))
      function.addFnAttr("target-cpu", info.subtarget.cpu);
    std::vector<std::string> features = *info.subtarget.features;
    if (const llvm::Attribute own = function.getFnAttribute("target-features"); own.isValid())
      features.insert(features.begin(), own.getValueAsString().str());
    function.addFnAttr("target-features", llvm::join(features, ","));
    const llvm::StringRef cpu = function.getFnAttribute("target-cpu").getValueAsString();
    if (cpu.empty() || !target_->getMCSubtargetInfo()->isCPUStringValid(cpu))
      return nullptr;
    llvm::MachineFunction &made = machineModule_->getOrCreateMachineFunction(function);
    // This reserves the registers of the stack, as it would have in the compile.
    made.getSubtarget().getTargetLowering()->finalizeLowering(made);
    return &made;
  }

  const llvm::TargetSubtargetInfo &genericSubtarget() {
    return *target_->getSubtargetImpl(declare());
  }

private:
  llvm::Function &declare() {
    return *llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context_), false),
                                   llvm::Function::ExternalLinkage, "specimen", module_);
  }

  llvm::LLVMContext context_;
  llvm::Module module_{"specimens", context_};
  std::unique_ptr<llvm::TargetMachine> target_;
  std::unique_ptr<llvm::MachineModuleInfo> machineModule_;
};

TargetTable tableFor(const TargetQuestion &question, const llvm::TargetSubtargetInfo &subtarget) {
  TargetTableBuilder builder;
  const llvm::StringSet<> opcodes(llvm::from_range, question.opcodes);
  const llvm::TargetInstrInfo &instrs = *subtarget.getInstrInfo();
  for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); ++opcode)
    if (opcodes.contains(instrs.getName(opcode)))
      builder.useOpcode(subtarget, opcode);
  const llvm::TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  for (const llvm::TargetRegisterClass *regClass : registers.regclasses())
    if (llvm::is_contained(question.classes,
                           llvm::StringRef(registers.getRegClassName(regClass)).lower()))
      builder.useClass(subtarget, *regClass);
  for (const auto &[index, name] : llvm::enumerate(registers.getRegMaskNames()))
    if (llvm::is_contained(question.regMasks, llvm::StringRef(name).lower()))
      builder.useRegMask(registers, index);
  return builder.takeNew().value_or(TargetTable());
}

} // namespace

void answer(const TargetQuestion &question) {
  initializeLlvm();
  reportFatalFailures();
  const SetUpPhase phase;
  Specimens specimens(question.functions.empty() ? ""
                                                 : question.functions.front().subtarget.triple);
  TargetAnswer result;
  const llvm::TargetSubtargetInfo *first = nullptr;
  for (const FunctionInfo &info : question.functions) {
    const llvm::MachineFunction *function = specimens.make(info);
    result.subtargets.push_back(function != nullptr ? describeSubtarget(*function)
                                                    : info.subtarget);
    if (first == nullptr && function != nullptr)
      first = &function->getSubtarget();
  }
  result.table = tableFor(question, first != nullptr ? *first : specimens.genericSubtarget());
  finishWith(FrameKind::Output, pack(result));
}

void disassemble(std::string_view bitcode) {
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile({bitcode, ""}, context);
  if (!module)
    reject("LLVM cannot read the bitcode: " + toString(module.takeError()));
  std::string text;
  llvm::raw_string_ostream(text) << **module;
  finishWith(FrameKind::Output, text);
}

} // namespace mirscope::capture
