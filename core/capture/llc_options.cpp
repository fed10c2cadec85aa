#include "capture/llc_options.h"

#include "capture/channel.h"
#include "driver/flag_safety.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/LinkAllAsmWriterComponents.h>
#include <llvm/CodeGen/LinkAllCodegenComponents.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/LLVMRemarkStreamer.h>
#include <llvm/InitializePasses.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/ToolOutputFile.h>
#include <llvm/Target/TargetMachine.h>

#include <fmt/format.h>

namespace mirscope::capture {
namespace {

std::vector<std::string> registeredPassNames() {
  struct Collector final : llvm::PassRegistrationListener {
    void passEnumerate(const llvm::PassInfo *info) override {
      if (!info->getPassArgument().empty())
        names.push_back(info->getPassArgument().str());
    }
    std::vector<std::string> names;
  } collector;
  llvm::PassRegistry::getPassRegistry()->enumerateWith(&collector);
  llvm::sort(collector.names);
  collector.names.erase(llvm::unique(collector.names), collector.names.end());
  return std::move(collector.names);
}

namespace cl = llvm::cl;

struct OwnOptions {
  llvm::codegen::RegisterCodeGenFlags shared;
  cl::opt<std::string> triple{"mtriple"};
  cl::opt<std::string> language{"x"};
  cl::opt<char> level{"O", cl::Prefix, cl::init('2')};
  cl::list<std::string> runPasses{"run-pass", cl::CommaSeparated};
  cl::opt<bool> disableVerify{"disable-verify"};
  cl::opt<bool> disableLibraryCalls{"disable-simplify-libcalls"};
  cl::opt<bool> discardValueNames{"discard-value-names"};
  cl::opt<std::string> binutilsVersion{"binutils-version"};
  cl::opt<bool> showEncoding{"show-mc-encoding"};
  cl::opt<bool> verboseAssembly{"asm-verbose", cl::init(true)};
  cl::opt<bool> preserveComments{"preserve-as-comments", cl::init(true)};
  cl::opt<unsigned> assemblyVariant{"output-asm-variant"};
  cl::list<std::string> includeFolders{"I"};
  cl::list<std::string> printerOptions{"M"};
  cl::opt<std::string> splitDwarfFile{"split-dwarf-file"};
  cl::opt<bool> dwarfDirectory{"dwarf-directory", cl::init(true)};
  cl::opt<std::string> remarksFile{"pass-remarks-output"};
  cl::opt<std::string> remarksFilter{"pass-remarks-filter"};
  cl::opt<std::string> remarksFormat{"pass-remarks-format", cl::init("yaml")};
  cl::opt<bool> remarksHotness{"pass-remarks-with-hotness"};
};

OwnOptions &ownOptions() {
  static OwnOptions options;
  return options;
}

LlcOptions parsedOptions;

/// They time or debug `llc` itself, or belong to the new pass manager.
bool meansNothingHere(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"compile-twice", "time-compilations", "time-trace", "time-trace-file",
       "time-trace-granularity", "verify-each", "debug-pass-manager", "split-dwarf-output",
       "pass-remarks-hotness-threshold", "pgo-kind", "save-stats", "print-mir2vec",
       "print-mir2vec-vocab"});
  return llvm::is_contained(names, name);
}

void checkPassName(std::string_view flag, llvm::StringRef name) {
  if (name.empty() || (flag == "run-pass" && name == "none"))
    return;
  const llvm::PassInfo *info = llvm::PassRegistry::getPassRegistry()->getPassInfo(name);
  if (info != nullptr && (flag != "run-pass" || info->getNormalCtor() != nullptr))
    return;
  const auto nearest = nearestName(name, registeredPassNames());
  reject(fmt::format("-{}: LLVM has no pass named '{}'; {}", flag, name.str(),
                     nearest ? fmt::format("did you mean {}?", *nearest)
                             : "mirscope show FILE.ll --view passes lists the pipeline"));
}

void parseOrReject(std::vector<const char *> arguments) {
  arguments.insert(arguments.begin(), "llc");
  std::string errors;
  llvm::raw_string_ostream out(errors);
  if (cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "", &out))
    return;
  // LLVM sends the complaint about a value straight to standard error.
  reject(trim(errors));
}

} // namespace

void initializeLlvm() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  for (const auto initialize :
       {llvm::initializeCore, llvm::initializeCodeGen, llvm::initializeScalarOpts,
        llvm::initializeVectorization, llvm::initializeTransformUtils,
        llvm::initializeLowerIntrinsicsPass, llvm::initializeExpandReductionsPass,
        llvm::initializeHardwareLoopsLegacyPass, llvm::initializeReplaceWithVeclibLegacyPass,
        llvm::initializePostInlineEntryExitInstrumenterPass, llvm::initializeScavengerTestPass})
    initialize(*llvm::PassRegistry::getPassRegistry());
  ownOptions();
}

std::vector<std::string> parseLlcFlags(const std::vector<std::string> &flags) {
  std::vector<std::string> notes;
  std::vector<const char *> arguments;
  for (const std::string &flag : flags) {
    const std::string_view name = splitFlag(flag).name;
    if (name == "load" || name == "load-pass-plugin")
      reject(fmt::format("{}: the linked LLVM takes no plugins; name your llc with --llc", flag));
    if (name.starts_with("help") || name == "h" || name == "version")
      reject(fmt::format("{}: ask llc itself for that; its flags mean the same here", flag));
    if (meansNothingHere(name))
      notes.push_back(fmt::format("Ignored {}: only llc itself can do that.", flag));
    else
      arguments.push_back(flag.c_str());
  }
  parseOrReject(std::move(arguments));

  const OwnOptions &options = ownOptions();
  const auto level = llvm::CodeGenOpt::parseLevel(options.level);
  if (!level)
    reject("-O takes 0, 1, 2 or 3");
  if (!options.language.empty() && options.language != "ir" && options.language != "mir")
    reject("-x takes ir or mir");
  parsedOptions = {options.triple,
                   options.language,
                   *level,
                   {options.runPasses.begin(), options.runPasses.end()},
                   options.disableVerify,
                   options.disableLibraryCalls};
  for (const std::string &name : parsedOptions.runPasses)
    checkPassName("run-pass", name);
  for (const std::string_view flag : limitFlags)
    checkPassName(flag, llvm::StringRef(textOption(flag)).split(',').first);
  return notes;
}

const LlcOptions &llcOptions() { return parsedOptions; }

llvm::TargetOptions targetOptions(const llvm::Triple &triple) {
  const OwnOptions &options = ownOptions();
  llvm::TargetOptions result = llvm::codegen::InitTargetOptionsFromCodeGenFlags(triple);
  result.BinutilsVersion = llvm::TargetMachine::parseBinutilsVersion(options.binutilsVersion);
  result.VerifyArgABICompliance = 0;
  llvm::MCTargetOptions &emission = result.MCOptions;
  emission.ShowMCEncoding = options.showEncoding;
  emission.AsmVerbose = options.verboseAssembly;
  emission.PreserveAsmComments = options.preserveComments;
  if (options.assemblyVariant.getNumOccurrences() > 0)
    emission.OutputAsmVariant = options.assemblyVariant;
  llvm::append_range(emission.IASSearchPaths, options.includeFolders);
  llvm::append_range(emission.InstPrinterOptions, options.printerOptions);
  emission.SplitDwarfFile = options.splitDwarfFile;
  if (options.dwarfDirectory.getNumOccurrences() == 0)
    emission.MCUseDwarfDirectory = llvm::MCTargetOptions::DefaultDwarfDirectory;
  else if (options.dwarfDirectory)
    emission.MCUseDwarfDirectory = llvm::MCTargetOptions::EnableDwarfDirectory;
  else
    emission.MCUseDwarfDirectory = llvm::MCTargetOptions::DisableDwarfDirectory;
  return result;
}

std::shared_ptr<void> configureContext(llvm::LLVMContext &context) {
  const OwnOptions &options = ownOptions();
  context.setDiscardValueNames(options.discardValueNames);
  auto file =
      llvm::setupLLVMOptimizationRemarks(context, options.remarksFile, options.remarksFilter,
                                         options.remarksFormat, options.remarksHotness);
  if (!file)
    reject("-pass-remarks-output: " + toString(file.takeError()));
  if (*file)
    (*file)->keep();
  return std::make_shared<llvm::LLVMRemarkFileHandle>(std::move(*file));
}

std::string &textOption(std::string_view name) {
  return static_cast<cl::opt<std::string> *>(cl::getRegisteredOptions().at(name))->getValue();
}

bool turnOnVerifierPasses() {
  auto &option = *static_cast<cl::opt<cl::boolOrDefault> *>(
      cl::getRegisteredOptions().at("verify-machineinstrs"));
  return std::exchange(option.getValue(), cl::BOU_TRUE) == cl::BOU_TRUE;
}

} // namespace mirscope::capture
