/// Turns what a fix says into the decisions and notes of the pass that is running.
#pragma once

#include "capture/plugin.h"

namespace mirscope::capture {

class FunctionTracker;

class StepNarrator final : public Narrator {
public:
  /// Until `begin`, and after `end`, the function is not being recorded and all is passed over.
  void begin(FunctionTracker &tracker, PassRun &pass);
  void end();

  void decide(Decision decision, const std::vector<const llvm::MachineInstr *> &looksAt) override;
  void decideAt(const llvm::MachineInstr &inserted, Decision decision,
                const std::vector<const llvm::MachineInstr *> &looksAt) override;
  void note(std::string sentence) override;
  std::string text(const llvm::MachineInstr &instr) override;

private:
  void add(Decision decision, const std::vector<const llvm::MachineInstr *> &looksAt);

  FunctionTracker *tracker_ = nullptr;
  PassRun *pass_ = nullptr;
};

} // namespace mirscope::capture
