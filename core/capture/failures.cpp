#include "capture/failures.h"

#include "capture/call_stack.h"
#include "capture/channel.h"
#include "support/text.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>

#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <map>
#include <new>

namespace mirscope::capture {
namespace {

SetUpPhase *setUp = nullptr;
sigjmp_buf *wayBack = nullptr;
std::map<const llvm::Function *, std::string> untakenErrors;

void onFatalError(void *, const char *reason, bool) {
  if (setUp != nullptr)
    reject(trim(reason));
  llvm::errs() << "LLVM ERROR: " << reason << '\n';
  if (contains(reason, "Cannot select"))
    send(FrameKind::Hint, "if the CPU lacks that instruction, try another -mcpu or -mattr");
  finishWith(FrameKind::Error, reason);
}

/// This allocates, which a signal handler should not. The alarm ends it should that go wrong.
void onSignal(int signal) {
  if (wayBack != nullptr)
    siglongjmp(*wayBack, 1);
  constexpr unsigned patienceSeconds = 5;
  alarm(patienceSeconds);
  llvm::errs() << "Call stack, innermost first:\n";
  for (const std::string &name : wholeCallStack())
    llvm::errs() << "  " << name << '\n';
  raise(signal);
}

void catchSignals() {
  // The crash may be that the stack has overflowed.
  static std::array<char, 1 << 18> spareStack;
  const stack_t stack{spareStack.data(), 0, spareStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

const llvm::Function *functionOf(const llvm::DiagnosticInfo &diagnostic) {
  const auto *unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(&diagnostic);
  return unsupported != nullptr ? &unsupported->getFunction() : nullptr;
}

std::string textOf(const llvm::DiagnosticInfo &diagnostic) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (const auto *parser = llvm::dyn_cast<llvm::DiagnosticInfoMIRParser>(&diagnostic)) {
    parser->getDiagnostic().print(nullptr, out, false, false);
  } else {
    llvm::DiagnosticPrinterRawOStream printer(out);
    diagnostic.print(printer);
  }
  return std::string(trim(text));
}

} // namespace

struct ErrorReporter final : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    const auto *remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&diagnostic);
    if (remark != nullptr && !remark->isEnabled())
      return true;
    const std::string text = textOf(diagnostic);
    llvm::errs() << llvm::LLVMContext::getDiagnosticMessagePrefix(diagnostic.getSeverity()) << ": "
                 << text << '\n';
    if (diagnostic.getSeverity() != llvm::DS_Error)
      return true;
    if (setUp == nullptr) {
      send(FrameKind::Error, text);
      untakenErrors.try_emplace(functionOf(diagnostic), text);
    } else if (setUp->firstError_.empty()) {
      setUp->firstError_ = text;
    }
    return true;
  }
};

void reportFatalFailures() {
  llvm::install_fatal_error_handler(onFatalError);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { endForLackOfMemory(); });
  std::set_new_handler(endForLackOfMemory);
  catchSignals();
}

// LLVM's CrashRecoveryContext would set and restore six handlers for each call.
bool survives(llvm::function_ref<void()> work) {
  sigjmp_buf here;
  const llvm::SaveAndRestore guarding(wayBack, &here);
  if (sigsetjmp(here, 0) != 0) {
    catchSignals();
    return false;
  }
  work();
  return true;
}

void reportDiagnostics(llvm::LLVMContext &context) {
  context.setDiagnosticHandler(std::make_unique<ErrorReporter>());
}

std::string takeError(const llvm::Function *function) {
  const auto error = untakenErrors.extract(function);
  return error ? error.mapped() : "";
}

SetUpPhase::SetUpPhase() { setUp = this; }

SetUpPhase::~SetUpPhase() { setUp = nullptr; }

} // namespace mirscope::capture
