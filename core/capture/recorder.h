/// Hears of each pass as it runs, and writes what it left to the trace.
///
/// A machine pass is wrapped whole. Of an IR pass only the start is heard, so it is written when
/// the next pass starts. Loop and region passes that share a manager take turns on each loop, and
/// the last of them is given the changes of all. Call-graph passes are not recorded.
#pragma once

#include "capture/assembly.h"
#include "capture/function_log.h"
#include "capture/pipeline.h"
#include "capture/step_narrator.h"
#include "driver/messages.h"

#include <llvm/ADT/StringMap.h>

#include <llvm/ADT/StringSet.h>

#include <chrono>

namespace llvm {
class MachineModuleInfo;
class Module;
class PMTopLevelManager;
} // namespace llvm

namespace mirscope::capture {

class Recorder final : public PassListener {
public:
  /// `output` is where the pipeline prints.
  Recorder(const Job &job, Encoder &encoder, Plugin plugin,
           const llvm::SmallVectorImpl<char> &output);

  Pipeline &pipeline() { return pipeline_; }

  /// Writes the `input` pass of each function. Rejects a `Job::function` that is not there.
  void recordInput(const llvm::Module &module, llvm::MachineModuleInfo &machineModule);
  void runPasses(llvm::Module &module);
  /// Sentences that are true of the whole run.
  void summarise();

  void turningTo(llvm::Pass &pass, PassUnit unit) override;
  bool runMachinePass(llvm::Pass &pass, llvm::Function &function,
                      llvm::function_ref<bool()> run) override;
  EditListener *editListener(const llvm::MachineFunction &function) override;

private:
  struct OpenPass {
    const PassFacts *facts = nullptr;
    PassTime time;
  };

  double now() const;
  void numberUnnamed(const llvm::Module &module);
  std::string_view nameOf(const llvm::Function &function);
  FunctionLog *logOf(const llvm::Function &function);
  void track(FunctionLog &log, const llvm::MachineFunction &function);
  void finish(const llvm::Function &function);
  void openIrPass(const PassFacts &facts, llvm::Pass &pass, PassUnit unit);
  void closeIrPasses();
  void writeIrPasses(const llvm::Function &function);
  void writeRemovals();
  void sendReference(FunctionLog &log, const llvm::Function &function);
  bool record(FunctionLog &log, llvm::Pass &pass, llvm::function_ref<bool()> run);
  void check(FunctionLog &log, const PassFacts &facts, llvm::Pass &pass, PassRun &result);

  const Job &job_;
  Encoder &encoder_;
  TargetTableBuilder target_;
  IrNumbering numbering_;
  IrPrinter irPrinter_;
  AssemblyReader assembly_;
  StepNarrator narrator_;
  Pipeline pipeline_;
  const llvm::Module *module_ = nullptr;
  llvm::MachineModuleInfo *machineModule_ = nullptr;
  const llvm::PMTopLevelManager *manager_ = nullptr;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  /// `Job::needed`, which is asked after each pass on each function.
  llvm::StringSet<> needed_;
  /// By name, as some passes put a new function in the place of an old one. Null once finished.
  llvm::StringMap<std::unique_ptr<FunctionLog>> logs_;
  std::map<const llvm::GlobalValue *, std::string> unnamed_;
  llvm::DenseMap<const llvm::MachineFunction *, FunctionTracker *> trackers_;

  std::vector<OpenPass> open_;
  PassUnit openUnit_;
  const void *openManager_ = nullptr;
  /// The entry of `open_` whose clock runs, and since when.
  std::optional<std::pair<std::size_t, double>> ticking_;
  std::set<std::string> sentSources_;
  bool inMachinePass_ = false;
  std::optional<std::string> firstComplaint_;
};

} // namespace mirscope::capture
