#include "fixes/host_pass.h"

#include "fixes/context.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineFunctionPass.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// Names the protected members that one machine pass needs of another.
struct Opened : MachineFunctionPass {
  using MachineFunctionPass::getClearedProperties;
  using MachineFunctionPass::getSetProperties;
  using MachineFunctionPass::runOnMachineFunction;
};

class HostPass final : public MachineFunctionPass {
public:
  HostPass(HostedAlgorithm algorithm, Pass &stock, capture::Narrator &narrator)
      : MachineFunctionPass(id), algorithm_(std::move(algorithm)), stock_(stock),
        narrator_(narrator) {}

  StringRef getPassName() const override { return algorithm_.title; }

private:
  bool standsIn() const { return algorithm_.contract == Contract::AsStock; }
  MachineFunctionPass &stockMachinePass() const {
    return static_cast<MachineFunctionPass &>(stock_);
  }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    switch (algorithm_.contract) {
    case Contract::AsStock:
      stock_.getAnalysisUsage(usage);
      return;
    case Contract::KeepsIntervals:
      usage.addRequired<LiveIntervalsWrapperPass>();
      usage.setPreservesAll();
      break;
    case Contract::KeepsBlocks:
      usage.setPreservesCFG();
      break;
    }
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  MachineFunctionProperties getSetProperties() const override {
    return standsIn() ? (stockMachinePass().*&Opened::getSetProperties)()
                      : MachineFunctionProperties();
  }

  MachineFunctionProperties getClearedProperties() const override {
    if (algorithm_.contract == Contract::KeepsIntervals)
      return MachineFunctionProperties().setIsSSA();
    return standsIn() ? (stockMachinePass().*&Opened::getClearedProperties)()
                      : MachineFunctionProperties();
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    Context context(function, *this, algorithm_.mode, narrator_, [&] { runStock(function); });
    algorithm_.run(context);
    return true;
  }

  /// No pass manager holds the stock pass, so it is lent our analyses.
  void runStock(MachineFunction &function) {
    if (!stock_.getResolver())
      stock_.setResolver(new AnalysisResolver(getResolver()->getPMDataManager()));
    AnalysisResolver &lent = *stock_.getResolver();
    lent.clearAnalysisImpls();
    AnalysisUsage usage;
    stock_.getAnalysisUsage(usage);
    for (const AnalysisID analysis : usage.getRequiredSet())
      if (Pass *result = getResolver()->findImplPass(analysis))
        lent.addAnalysisImplsPair(analysis, result);
    (stockMachinePass().*&Opened::runOnMachineFunction)(function);
  }

  static inline char id = 0;
  HostedAlgorithm algorithm_;
  Pass &stock_;
  capture::Narrator &narrator_;
};

} // namespace

std::unique_ptr<Pass> makeHostPass(HostedAlgorithm algorithm, Pass &stock,
                                   capture::Narrator &narrator) {
  return std::make_unique<HostPass>(std::move(algorithm), stock, narrator);
}

} // namespace mirscope::fixes
