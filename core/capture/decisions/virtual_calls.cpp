#include "capture/decisions/virtual_calls.h"

#include "capture/decisions/allocator_log.h"
#include "capture/decisions/scheduler_log.h"
#include "capture/symbols.h"

#include <llvm/CodeGen/MachineScheduler.h>

#include <fmt/format.h>

#include <sys/mman.h>
#include <unistd.h>

namespace mirscope::capture {

using Word = std::uintptr_t;

/// Weak, so that one which this LLVM lacks is null. A function's name holds its parameters.
#define MIRSCOPE_SYMBOL(name, symbol) [[gnu::weak]] extern Word name[] asm(symbol)

// clang-format off
MIRSCOPE_SYMBOL(greedyTable, "_ZTVN4llvm8RAGreedyE");
MIRSCOPE_SYMBOL(greedyTurn, "_ZN4llvm8RAGreedy13selectOrSplitERKNS_12LiveIntervalERNS_15SmallVectorImplINS_8RegisterEEE");
MIRSCOPE_SYMBOL(registersTable, "_ZTVN4llvm14SIRegisterInfoE");
MIRSCOPE_SYMBOL(registersHints, "_ZNK4llvm14SIRegisterInfo21getRegAllocationHintsENS_8RegisterENS_8ArrayRefItEERNS_15SmallVectorImplItEERKNS_15MachineFunctionEPKNS_10VirtRegMapEPKNS_13LiveRegMatrixE");
MIRSCOPE_SYMBOL(postStrategyTable, "_ZTVN4llvm20PostGenericSchedulerE");
MIRSCOPE_SYMBOL(postStrategyPick, "_ZN4llvm20PostGenericScheduler9schedNodeEPNS_5SUnitEb");
MIRSCOPE_SYMBOL(initialTable, "_ZTVN4llvm23OccInitialScheduleStageE");
MIRSCOPE_SYMBOL(unclusteredTable, "_ZTVN4llvm22UnclusteredHighRPStageE");
MIRSCOPE_SYMBOL(unclusteredBegin, "_ZN4llvm22UnclusteredHighRPStage17initGCNSchedStageEv");
MIRSCOPE_SYMBOL(unclusteredEnd, "_ZN4llvm22UnclusteredHighRPStage21finalizeGCNSchedStageEv");
MIRSCOPE_SYMBOL(unclusteredJudge, "_ZN4llvm22UnclusteredHighRPStage22shouldRevertSchedulingEj");
MIRSCOPE_SYMBOL(clusteredTable, "_ZTVN4llvm20ClusteredLowOccStageE");
MIRSCOPE_SYMBOL(rematTable, "_ZTVN4llvm15PreRARematStageE");
MIRSCOPE_SYMBOL(ilpTable, "_ZTVN4llvm23ILPInitialScheduleStageE");
MIRSCOPE_SYMBOL(memoryClauseTable, "_ZTVN4llvm32MemoryClauseInitialScheduleStageE");
// clang-format on

namespace {

/// What was in the slot that `Hook` took. `this` is the first parameter.
template <auto Hook> Word replaced = 0;
template <auto Hook> auto callReplaced(auto &&...arguments) {
  return std::bit_cast<decltype(Hook)>(replaced<Hook>)(arguments...);
}

llvm::MCRegister takeTurn(void *allocator, const llvm::LiveInterval &interval,
                          llvm::SmallVectorImpl<llvm::Register> &requeued) {
  AllocatorLog *log = AllocatorLog::current();
  if (log != nullptr)
    log->beginTurn(interval);
  const llvm::MCRegister result = callReplaced<takeTurn>(allocator, interval, requeued);
  if (log != nullptr)
    log->endTurn(result.id(), requeued);
  return result;
}

bool findHints(const void *registers, llvm::Register reg, llvm::ArrayRef<llvm::MCPhysReg> order,
               llvm::SmallVectorImpl<llvm::MCPhysReg> &hints, const llvm::MachineFunction &function,
               const llvm::VirtRegMap *map, const llvm::LiveRegMatrix *matrix) {
  const bool areAll = callReplaced<findHints>(registers, reg, order, hints, function, map, matrix);
  if (AllocatorLog *log = AllocatorLog::current())
    log->sawOrder(reg, order, hints);
  return areAll;
}

void pickAfterAllocation(llvm::PostGenericScheduler *strategy, llvm::SUnit *unit, bool isTop) {
  if (SchedulerLog *log = SchedulerLog::current())
    log->picked(*strategy, *unit, isTop);
  callReplaced<pickAfterAllocation>(strategy, unit, isTop);
}

template <SchedulerStage Stage> struct StageHooks {
  static bool begin(void *stage) {
    SchedulerLog *log = SchedulerLog::current();
    if (log != nullptr)
      log->beginStage(Stage);
    const bool runs = callReplaced<begin>(stage);
    if (log != nullptr && !runs)
      log->endStage([] {});
    return runs;
  }

  static void end(void *stage) {
    if (SchedulerLog *log = SchedulerLog::current())
      log->endStage([&] { callReplaced<end>(stage); });
    else
      callReplaced<end>(stage);
  }

  static bool judge(void *stage, unsigned waves) {
    const bool reverts = callReplaced<judge>(stage, waves);
    if (SchedulerLog *log = SchedulerLog::current())
      log->judged(waves, reverts);
    return reverts;
  }
};

class Patcher {
public:
  std::string run() {
    if (functionAt(std::bit_cast<Word>(&greedyTurn[0])).empty() && &greedyTurn[0] != nullptr)
      return "mirscope-worker was stripped of its symbols";
    plan<takeTurn>("RAGreedy::selectOrSplit", greedyTable, slotOf(greedyTable, greedyTurn));
    plan<findHints>("SIRegisterInfo::getRegAllocationHints", registersTable,
                    slotOf(registersTable, registersHints));
    plan<pickAfterAllocation>("PostGenericScheduler::schedNode", postStrategyTable,
                              slotOf(postStrategyTable, postStrategyPick));
    planStage<SchedulerStage::Initial>(initialTable);
    planStage<SchedulerStage::Unclustered>(unclusteredTable);
    planStage<SchedulerStage::Clustered>(clusteredTable);
    planStage<SchedulerStage::Remat>(rematTable);
    planStage<SchedulerStage::Ilp>(ilpTable);
    planStage<SchedulerStage::MemoryClause>(memoryClauseTable);
    if (!missing_.empty())
      return fmt::format("this build of LLVM has no {} as it was expected", missing_);
    const auto pageSize = static_cast<Word>(sysconf(_SC_PAGESIZE));
    for (const Patch &patch : patches_)
      if (mprotect(std::bit_cast<void *>(std::bit_cast<Word>(patch.slot) / pageSize * pageSize),
                   pageSize, PROT_READ | PROT_WRITE) != 0)
        return "the system does not let mirscope-worker write to LLVM's tables of functions";
    for (const Patch &patch : patches_)
      *patch.replaced = std::exchange(*patch.slot, patch.hook);
    return "";
  }

private:
  struct Patch {
    Word *slot;
    Word hook;
    Word *replaced;
  };

  /// A table has two words before its functions, and ends where they do.
  static std::optional<std::size_t> slotOf(const Word *table, const Word *function) {
    for (std::size_t i = 2; table != nullptr && !functionAt(table[i]).empty(); ++i)
      if (table[i] == std::bit_cast<Word>(function))
        return i;
    return std::nullopt;
  }

  template <auto Hook>
  void plan(std::string_view name, Word *table, std::optional<std::size_t> slot) {
    if (table != nullptr && slot)
      patches_.push_back({table + *slot, std::bit_cast<Word>(Hook), &replaced<Hook>});
    else
      missing_ = name;
  }

  /// The stages have one base class, and so the same slots.
  template <SchedulerStage Stage> void planStage(Word *table) {
    using Hooks = StageHooks<Stage>;
    constexpr std::string_view name = "GCNSchedStage";
    plan<Hooks::begin>(name, table, slotOf(unclusteredTable, unclusteredBegin));
    plan<Hooks::end>(name, table, slotOf(unclusteredTable, unclusteredEnd));
    plan<Hooks::judge>(name, table, slotOf(unclusteredTable, unclusteredJudge));
  }

  std::vector<Patch> patches_;
  std::string_view missing_;
};

} // namespace

const std::string &hookVirtualCalls() {
  static const std::string obstacle = Patcher().run();
  return obstacle;
}

} // namespace mirscope::capture
