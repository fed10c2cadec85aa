/// LLVM's legacy pass manager, which also learns the name and instance of each pass, where `llc`
/// would run the verifier, and where a fix goes.
#pragma once

#include "capture/plugin.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/LegacyPassManager.h>

#include <deque>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mirscope::capture {

class AssemblyReader;

struct PassFacts {
  enum class Role : std::uint8_t {
    Work,
    /// Recorded only if it turns out to change something.
    Analysis,
    /// Prints, or only orders other passes.
    Plumbing,
    /// The verifier of `-verify-machineinstrs`. It stays, as it keeps analyses alive, but we
    /// verify.
    IdleVerifier,
    /// The verifier, named as a pass.
    Verifier,
    FreesFunction
  };

  PassName name;
  Shared<std::string> title;
  /// What it is should it prove to be a machine pass.
  PassKind kind = PassKind::Machine;
  Role role = Role::Work;
  bool verifiedAfter = false;
  llvm::AnalysisID id = nullptr;
};

class Pipeline final : public llvm::legacy::PassManager {
public:
  Pipeline(Plugin plugin, Narrator &narrator, AssemblyReader &assembly);

  /// Counts the passes that `-start-before` or `-start-after` leaves out. Returns what is wrong
  /// with those flags and with `-stop-*`, if anything is.
  std::optional<std::string> countSkipped(llvm::TargetMachine &target, bool inputIsMir);
  /// From now on, LLVM's verifier passes only mark where we verify.
  void askForVerifierPlaces();
  /// Leaves out whatever is added after the first pass that selects instructions.
  void endAtSelection() { endsAtSelection_ = true; }

  void add(llvm::Pass *pass) override;
  /// Adds a pass of `-run-pass`.
  void addNamed(llvm::Pass *pass);

  /// A pass that the manager added by itself is numbered after those that `llc` counts.
  const PassFacts &factsOf(const llvm::Pass &pass);

private:
  void addStock(llvm::Pass *pass, PassFacts facts);
  void schedule(llvm::Pass *pass, PassFacts facts);
  PassFacts describe(const llvm::Pass &pass);

  Plugin plugin_;
  Narrator &narrator_;
  AssemblyReader &assembly_;
  bool keepVerifiers_ = true;
  bool endsAtSelection_ = false;
  bool hasEnded_ = false;
  std::map<std::string, unsigned> instances_;
  std::deque<PassFacts> facts_;
  llvm::DenseMap<const llvm::Pass *, PassFacts *> byPass_;
  std::vector<std::unique_ptr<llvm::Pass>> leftOut_;
  PassFacts *lastStock_ = nullptr;
};

} // namespace mirscope::capture
