/// Links each line of the assembly to the instruction that it was printed for.
///
/// The printer announces a bundle as one instruction. Its lines go to its members where there is
/// one line for each, and else to its head.
#pragma once

#include "trace/pass.h"

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class MachineInstr;
class Pass;
} // namespace llvm

namespace mirscope::capture {

class FunctionTracker;

bool isAssemblyPrinter(const llvm::Pass &pass);

class AssemblyReader {
public:
  /// `output` is what the printer writes to, without a buffer.
  explicit AssemblyReader(const llvm::SmallVectorImpl<char> &output) : output_(output) {}

  /// Before the pass manager runs. This must outlive the printer's work.
  void attach(llvm::Pass &printer);
  void beginFunction();
  /// All that was printed since `beginFunction`.
  std::vector<AssemblyLine> endFunction(const FunctionTracker &tracker) const;

private:
  class Handler;
  struct Span {
    const llvm::MachineInstr *instr = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  const llvm::SmallVectorImpl<char> &output_;
  std::size_t functionBegin_ = 0;
  std::vector<Span> spans_;
};

} // namespace mirscope::capture
