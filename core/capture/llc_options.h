/// The options that `llc` itself defines, as opposed to those of LLVM's libraries. Options are
/// process-wide, so a worker parses them once.
#pragma once

#include <llvm/Support/CodeGen.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class TargetOptions;
class Triple;
} // namespace llvm

namespace mirscope::capture {

inline constexpr std::array<std::string_view, 4> limitFlags{"start-before", "start-after",
                                                            "stop-before", "stop-after"};

struct LlcOptions {
  std::string triple;
  /// `ir`, `mir` or empty.
  std::string language;
  llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::Default;
  std::vector<std::string> runPasses;
  bool disableVerify = false;
  bool disableLibraryCalls = false;
};

/// Registers the AMDGPU target and the passes that `llc` can name.
void initializeLlvm();

/// Rejects what `llc` would. Returns notes on the flags that mean nothing here.
std::vector<std::string> parseLlcFlags(const std::vector<std::string> &flags);

const LlcOptions &llcOptions();
llvm::TargetOptions targetOptions(const llvm::Triple &triple);

/// Applies the flags about names and remarks. The result must be kept until the run ends.
std::shared_ptr<void> configureContext(llvm::LLVMContext &context);

/// The value of one of LLVM's own text options, such as `start-after`.
std::string &textOption(std::string_view name);

/// Sets `-verify-machineinstrs`, and returns whether it was set already.
bool turnOnVerifierPasses();

} // namespace mirscope::capture
