#include "capture/channel.h"
#include "capture/failures.h"
#include "capture/fingerprint.h"
#include "capture/llc_options.h"
#include "capture/recorder.h"
#include "capture/slips.h"
#include "capture/worker.h"
#include "support/text.h"

#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MIRPrinter.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetLoweringObjectFile.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <fmt/format.h>

namespace mirscope::capture {
namespace {

namespace codegen = llvm::codegen;

/// The steps of `llc`, in its order, which the output depends on.
class Compilation {
public:
  Compilation(const Job &job, Encoder &encoder, Plugin plugin)
      : job_(job), encoder_(encoder), recorder_(job, encoder, std::move(plugin), output_) {}

  [[noreturn]] void run() {
    reportDiagnostics(context_);
    std::shared_ptr<void> remarks = configureContext(context_);
    {
      const SetUpPhase phase;
      readModule(phase);
      buildPipeline();
      if (mirParser_ && mirParser_->parseMachineFunctions(*module_, *machineModule_))
        cannotRead(phase.firstError());
    }
    lookForSlips();
    recorder_.recordInput(*module_, *machineModule_);
    if (job_.viewOnly)
      printInput();
    else
      recorder_.runPasses(*module_);
    recorder_.summarise();
    remarks.reset();
    llvm::outs().flush();
    send(FrameKind::Output, {output_.data(), output_.size()});
    finishWith(FrameKind::Finished, "");
  }

private:
  [[noreturn]] void cannotRead(std::string_view message) const {
    finishWith(FrameKind::Unreadable,
               message.empty() ? job_.path + ": LLVM cannot read this" : trim(message));
  }

  llvm::Triple chooseTriple(llvm::StringRef ofModule) {
    if (!llcOptions().triple.empty())
      return llvm::Triple(llvm::Triple::normalize(llcOptions().triple));
    if (!ofModule.empty())
      return llvm::Triple(ofModule);
    if (!codegen::getMArch().empty())
      return llvm::Triple(llvm::sys::getDefaultTargetTriple());
    encoder_.addNote("Neither the input nor the flags name a triple, so -mtriple=amdgcn was used.");
    assumedTriple_ = true;
    return llvm::Triple(llvm::Triple::normalize("amdgcn"));
  }

  /// Returns the data layout.
  std::string makeTarget(llvm::StringRef tripleOfModule) {
    llvm::Triple triple = chooseTriple(tripleOfModule);
    std::string error;
    const llvm::Target *target =
        llvm::TargetRegistry::lookupTarget(codegen::getMArch(), triple, error);
    if (target == nullptr)
      reject(fmt::format("{}: the target is {}, and mirscope knows only AMDGPU; try "
                         "-- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942",
                         job_.path,
                         codegen::getMArch().empty() ? triple.str() : codegen::getMArch()));
    target_.reset(target->createTargetMachine(triple, cpu_, features_, targetOptions(triple),
                                              codegen::getExplicitRelocModel(),
                                              codegen::getExplicitCodeModel(), llcOptions().level));
    return target_->createDataLayout().getStringRepresentation();
  }

  void readModule(const SetUpPhase &phase) {
    auto buffer = llvm::MemoryBuffer::getMemBuffer(job_.header.input.content, job_.path);
    const auto layout = [this](llvm::StringRef triple, llvm::StringRef) {
      return std::optional(makeTarget(triple));
    };
    const std::string &language = llcOptions().language;
    if (language.empty() ? job_.header.input.kind == InputKind::Mir : language == "mir") {
      mirParser_ = llvm::createMIRParser(std::move(buffer), context_, [this](llvm::Function &it) {
        codegen::setFunctionAttributes(cpu_, features_, it);
      });
      module_ = mirParser_ ? mirParser_->parseIRModule(layout) : nullptr;
      if (!module_)
        cannotRead(phase.firstError());
    } else {
      llvm::SMDiagnostic diagnostic;
      module_ = llvm::parseIR(*buffer, diagnostic, context_, llvm::ParserCallbacks(layout));
      std::string message;
      llvm::raw_string_ostream out(message);
      diagnostic.print(nullptr, out, false, false);
      if (!module_)
        cannotRead(message);
    }
    prepareModule();
  }

  void prepareModule() {
    if (!llcOptions().triple.empty() || assumedTriple_)
      module_->setTargetTriple(target_->getTargetTriple());
    if (const auto model = module_->getCodeModel(); model && !codegen::getExplicitCodeModel())
      target_->setCodeModel(*model);
    if (const auto threshold = codegen::getExplicitLargeDataThreshold())
      target_->setLargeDataThreshold(*threshold);
    std::string faults;
    llvm::raw_string_ostream out(faults);
    if (!llcOptions().disableVerify && llvm::verifyModule(*module_, &out))
      cannotRead(fmt::format("{}: the IR is not valid: {}", job_.path, faults));
    codegen::setFunctionAttributes(cpu_, features_, *module_);
  }

  void buildPipeline() {
    Pipeline &passes = recorder_.pipeline();
    const llvm::TargetOptions &options = target_->Options;
    llvm::TargetLibraryInfoImpl library(module_->getTargetTriple(), options.VecLib);
    if (llcOptions().disableLibraryCalls)
      library.disableAllFunctions();
    passes.add(new llvm::TargetLibraryInfoWrapperPass(library));
    passes.add(new llvm::RuntimeLibraryInfoWrapper(
        module_->getTargetTriple(), options.ExceptionModel, options.FloatABIType,
        options.EABIVersion, options.MCOptions.ABIName, options.VecLib));
    auto *machineModule = new llvm::MachineModuleInfoWrapperPass(target_.get());
    machineModule_ = &machineModule->getMMI();
    passes.askForVerifierPlaces();
    if (job_.evaluates != Job::Evaluates::No)
      passes.endAtSelection();
    if (!llcOptions().runPasses.empty()) {
      addNamedPasses(machineModule);
    } else {
      report(passes.countSkipped(*target_, mirParser_ != nullptr));
      if (target_->addPassesToEmitFile(passes, stream_, nullptr, codegen::getFileType(),
                                       llcOptions().disableVerify, machineModule))
        reject("LLVM cannot write that -filetype for this target");
    }
    target_->getObjFileLowering()->Initialize(machineModule_->getContext(), *target_);
  }

  void addNamedPasses(llvm::MachineModuleInfoWrapperPass *machineModule) {
    if (!mirParser_)
      reject(fmt::format("{}: -run-pass is for MIR, and this is IR; try -stop-after={}", job_.path,
                         llcOptions().runPasses.back()));
    if (llvm::TargetPassConfig::hasLimitedCodeGenPipeline())
      reject("-run-pass cannot be used with -start-* or -stop-*; give one or the other");
    Pipeline &passes = recorder_.pipeline();
    llvm::TargetPassConfig *config = target_->createPassConfig(passes);
    config->setDisableVerify(llcOptions().disableVerify);
    passes.add(config);
    passes.add(machineModule);
    config->printAndVerify("");
    for (const std::string &name : llcOptions().runPasses) {
      if (name == "none")
        continue;
      config->addMachinePrePasses();
      passes.addNamed(llvm::Pass::lookupPassInfo(name)->createPass());
      config->addMachinePostPasses("After " + name);
    }
    config->setInitialized();
    passes.add(llvm::createPrintMIRPass(stream_));
    passes.add(llvm::createFreeMachineFunctionPass());
  }

  void printInput() {
    llvm::printMIR(stream_, *module_);
    for (const llvm::Function &function : *module_)
      if (const llvm::MachineFunction *machine = machineModule_->getMachineFunction(function))
        llvm::printMIR(stream_, *machineModule_, *machine);
  }

  const llvm::MachineFunction *firstMachineFunction() const {
    for (const llvm::Function &function : *module_)
      if (const llvm::MachineFunction *machine = machineModule_->getMachineFunction(function))
        if (!job_.function || function.getName() == *job_.function)
          return machine;
    return nullptr;
  }

  void lookForSlips() {
    if (const llvm::MachineFunction *first = firstMachineFunction()) {
      const std::string stage = describeStage(*first);
      if (job_.viewOnly)
        encoder_.addNote(fmt::format("No pass was named, so none ran. Name one with -- "
                                     "-run-pass=NAME: {}.",
                                     stage));
      else
        send(FrameKind::Hint, "check that the pass suits the input: " + stage);
    }
    auto slip = unknownCpu(*target_);
    if (!slip)
      slip = missingMatrixUnit(job_.header.input, *module_, *machineModule_);
    report(slip);
    if (slip_)
      send(FrameKind::Hint, *slip_);
  }

  void report(const std::optional<std::string> &slip) {
    if (!slip)
      return;
    if (job_.refuseSlips)
      reject(*slip);
    encoder_.addNote(*slip);
    slip_ = slip;
  }

  const Job &job_;
  Encoder &encoder_;
  std::string cpu_ = codegen::getCPUStr();
  std::string features_ = codegen::getFeaturesStr();
  std::optional<std::string> slip_;
  bool assumedTriple_ = false;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::TargetMachine> target_;
  std::unique_ptr<llvm::MIRParser> mirParser_;
  std::unique_ptr<llvm::Module> module_;
  llvm::MachineModuleInfo *machineModule_ = nullptr;
  llvm::SmallVector<char, 0> output_;
  llvm::raw_svector_ostream stream_{output_};
  Recorder recorder_;
};

} // namespace

void compile(Job job, Plugin (*makePlugin)(const FixChoice &)) {
  initializeLlvm();
  reportFatalFailures();
  const auto sender = [isWanted = job.evaluates == Job::Evaluates::No](FrameKind kind) {
    return [=](std::string_view bytes) {
      if (isWanted)
        send(kind, bytes);
    };
  };
  Encoder encoder(sender(FrameKind::Record), sender(FrameKind::RecordPart));
  if (job.printsEverything)
    Fingerprint::distrust();
  job.header.compiler = {Compiler::Origin::Linked, LLVM_VERSION_STRING};
  encoder.beginTrace();
  encoder.beginRun(job.header);
  for (const std::string &note : parseLlcFlags(job.header.flags))
    encoder.addNote(note);
  Compilation(job, encoder, job.header.fix ? makePlugin(*job.header.fix) : Plugin()).run();
}

} // namespace mirscope::capture
