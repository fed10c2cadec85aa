/// Tells the driver of LLVM's errors and crashes, without the symbolizer that LLVM would run.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

namespace llvm {
class Function;
class LLVMContext;
} // namespace llvm

namespace mirscope::capture {

/// A fatal error is reported and ends the process. A signal prints the call stack first.
void reportFatalFailures();

/// Returns false where `work` crashed, which then does not end the process. Nothing is unwound.
bool survives(llvm::function_ref<void()> work);

/// Prints diagnostics as `llc` does, and reports each error without stopping.
void reportDiagnostics(llvm::LLVMContext &context);

/// The first error since the last call that names `function`, or with null, that names none. Empty
/// where there was none.
std::string takeError(const llvm::Function *function);

/// While this lives, the first error is kept for the caller, and a fatal one is the user's fault.
class SetUpPhase {
public:
  SetUpPhase();
  SetUpPhase(const SetUpPhase &) = delete;
  SetUpPhase &operator=(const SetUpPhase &) = delete;
  ~SetUpPhase();

  const std::string &firstError() const { return firstError_; }

private:
  friend struct ErrorReporter;
  std::string firstError_;
};

} // namespace mirscope::capture
