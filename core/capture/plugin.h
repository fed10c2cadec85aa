/// How our own passes get into the stock pipeline, and tell what they decide.
///
///   Plugin plugin = [](const PassName &name, llvm::Pass &stock, Narrator &narrator) {
///     Substitution result;
///     if (name.argument == "postrapseudos")
///       result.before.push_back({"agpr-copy", std::make_unique<CopyLowering>(narrator)});
///     return result;
///   };
///
/// Insertions, erasures and moves are recorded without a word from the pass.
#pragma once

#include "trace/pass.h"

#include <llvm/Pass.h>

#include <functional>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mirscope::capture {

class Narrator {
public:
  virtual ~Narrator() = default;

  /// Ends one step, whose sentence, key and source are given: call it after its edits. Changed
  /// operands of `looksAt` and of new instructions, and changed headers of their blocks, become
  /// edits here. `looksAt` may hold an instruction that the step erased.
  virtual void decide(Decision decision,
                      const std::vector<const llvm::MachineInstr *> &looksAt) = 0;
  /// For a step that is told afterwards, and that ended with the insertion of `inserted`.
  virtual void decideAt(const llvm::MachineInstr &inserted, Decision decision,
                        const std::vector<const llvm::MachineInstr *> &looksAt) = 0;
  /// Adds a sentence to `PassRun::notes`, once.
  virtual void note(std::string sentence) = 0;
  /// Ends the run as bad input.
  [[noreturn]] static void refuse(const std::string &sentence);
  /// Exact MIR, as the trace has it.
  virtual std::string text(const llvm::MachineInstr &instr) = 0;
};

/// A `MachineFunctionPass` that is recorded as `PassKind::Fix`. It need not be registered.
struct OwnPass {
  /// Its name in the trace.
  std::string argument;
  std::unique_ptr<llvm::Pass> pass;
};

struct Substitution {
  std::vector<OwnPass> before;
  /// A stock pass that is left out stays alive until the run ends, for an own pass to call.
  bool keepStock = true;

  std::vector<OwnPass> after;
};

/// Asked once for each pass that the flags put in the pipeline, `-run-pass` included. The narrator
/// outlives the passes.
using Plugin =
    std::function<Substitution(const PassName &name, llvm::Pass &stock, Narrator &narrator)>;

} // namespace mirscope::capture
