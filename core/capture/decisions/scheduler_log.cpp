#include "capture/decisions/scheduler_log.h"

#include "capture/call_stack.h"

#include <llvm/CodeGen/MachineScheduler.h>

namespace mirscope::capture {
namespace {

/// A derived class may name the protected members of its base.
template <class Strategy> struct StrategyReader : Strategy {
  static const llvm::ScheduleDAGMI *dagOf(const Strategy &it) { return it.*&StrategyReader::DAG; }
  static const auto &bestOf(const Strategy &it, bool isTop) {
    return it.*(isTop ? &StrategyReader::TopCand : &StrategyReader::BotCand);
  }
};

/// The model lies behind a field that only some builds have.
bool fitsHeaders(const llvm::ScheduleDAGMI &dag, const llvm::MachineFunction &function) {
  return &dag.MF == &function &&
         dag.getSchedModel()->getInstrInfo() == function.getSubtarget().getInstrInfo();
}

Pick::Reason reasonOf(llvm::GenericSchedulerBase::CandReason reason) {
  using Theirs = llvm::GenericSchedulerBase;
  using enum Pick::Reason;
  constexpr auto reasons = std::to_array<std::pair<Theirs::CandReason, Pick::Reason>>(
      {{Theirs::Only1, OnlyReady},
       {Theirs::PhysReg, PhysReg},
       {Theirs::RegExcess, RegExcess},
       {Theirs::RegCritical, RegCritical},
       {Theirs::Stall, Stall},
       {Theirs::Cluster, Cluster},
       {Theirs::Weak, Weak},
       {Theirs::RegMax, RegMax},
       {Theirs::ResourceReduce, ResourceReduce},
       {Theirs::ResourceDemand, ResourceDemand},
       {Theirs::BotHeightReduce, HeightReduce},
       {Theirs::BotPathReduce, BottomPathReduce},
       {Theirs::TopDepthReduce, DepthReduce},
       {Theirs::TopPathReduce, TopPathReduce},
       {Theirs::NodeOrder, NodeOrder},
       {Theirs::FirstValid, FirstValid}});
  const auto *found = std::ranges::find(reasons, reason, &decltype(reasons)::value_type::first);
  return found != reasons.end() ? found->second : Unknown;
}

using DependenceKind = Dependence::Kind;
constexpr std::array byStrength{DependenceKind::Data,    DependenceKind::Output,
                                DependenceKind::Anti,    DependenceKind::Memory,
                                DependenceKind::Barrier, DependenceKind::Artificial,
                                DependenceKind::Cluster, DependenceKind::Weak};

DependenceKind kindOf(const llvm::SDep &edge) {
  using enum DependenceKind;
  if (edge.getKind() != llvm::SDep::Order)
    return edge.isCtrl() ? (edge.getKind() == llvm::SDep::Anti ? Anti : Output) : Data;
  if (edge.isWeak())
    return edge.isCluster() ? Cluster : Weak;
  return edge.isArtificial() ? Artificial : (edge.isBarrier() ? Barrier : Memory);
}

} // namespace

SchedulerLog::SchedulerLog(FunctionTracker &tracker, std::optional<SchedulerStage> stage)
    : tracker_(tracker), stage_(stage) {
  current_ = this;
}

std::size_t SchedulerLog::countEdits() {
  tracker_.settleEdits();
  return tracker_.edits().size();
}

/// LLVM also mends the flags of the instructions that stay in place.
std::size_t SchedulerLog::countEditsOfRegion() {
  tracker_.settleEdits();
  const CallStackRef &stack = currentCallStack();
  for (const Pick &pick : picks_)
    tracker_.reread(pick.instr, stack);
  return tracker_.edits().size();
}

/// Gives the edits since the last decision to the one that made them.
void SchedulerLog::claimEdits() {
  const std::size_t done = isReverting_ ? countEditsOfRegion() : countEdits();
  if (std::exchange(isReverting_, false))
    decisions_.push_back({Kind::Revert, decisions_.back().stage, done, decisions_.back().block});
  else if (stage_ && done > (decisions_.empty() ? 0 : decisions_.back().editsDone))
    decisions_.push_back({Kind::Prepare, *stage_, done});
}

void SchedulerLog::beginStage(SchedulerStage stage) {
  claimEdits();
  stage_ = stage;
}

void SchedulerLog::endStage(llvm::function_ref<void()> finalize) {
  claimEdits();
  finalize();
  claimEdits();
  stage_.reset();
}

void SchedulerLog::scheduleRegion(const llvm::ScheduleDAGMI &dag, llvm::function_ref<void()> run) {
  isUnderstood_ = isUnderstood_ && stage_ && fitsHeaders(dag, tracker_.function());
  if (!isUnderstood_ || dag_ != nullptr)
    return run();
  claimEdits();
  dag_ = &dag;
  aim_.reset();
  picks_.clear();
  run();
  dag_ = nullptr;
  isUnderstood_ = isUnderstood_ && picks_.size() == dag.SUnits.size();
  if (isUnderstood_ && !picks_.empty())
    decisions_.push_back({.stage = *stage_,
                          .editsDone = countEditsOfRegion(),
                          .block = *tracker_.find(*dag.SUnits.front().getInstr()->getParent()),
                          .aim = aim_,
                          .picks = formatPicks(picks_),
                          .needs = readDependences(dag)});
}

template <class Strategy>
void SchedulerLog::addPick(const Strategy &strategy, const llvm::SUnit &unit, bool isFromTop,
                           Pick::Reason otherwise) {
  const bool isOnlyChoice = std::exchange(onlyChoice_, nullptr) == &unit;
  const std::optional<InstrId> id = tracker_.find(unit.getInstr());
  if (dag_ == nullptr || StrategyReader<Strategy>::dagOf(strategy) != dag_ || !id)
    return;
  const auto &best = StrategyReader<Strategy>::bestOf(strategy, isFromTop);
  const Pick::Reason compared = best.SU == &unit ? reasonOf(best.Reason) : otherwise;
  picks_.push_back({*id, isFromTop, isOnlyChoice ? Pick::Reason::OnlyReady : compared});
  ids_.resize(dag_->SUnits.size());
  ids_.at(unit.NodeNum) = *id;
}

void SchedulerLog::picked(const llvm::GenericScheduler &strategy, const llvm::SUnit &unit,
                          bool isFromTop) {
  addPick(strategy, unit, isFromTop, Pick::Reason::Unknown);
}

/// Its search for an only choice may be inlined, and is its one way to pick with no comparison.
void SchedulerLog::picked(const llvm::PostGenericScheduler &strategy, const llvm::SUnit &unit,
                          bool isFromTop) {
  addPick(strategy, unit, isFromTop, Pick::Reason::OnlyReady);
}

/// Of several between two instructions, it keeps the strongest kind and the longest latency.
std::string SchedulerLog::readDependences(const llvm::ScheduleDAGMI &dag) {
  dependences_.clear();
  std::vector<std::size_t> lastOn(dag.SUnits.size());
  for (const llvm::SUnit &unit : dag.SUnits) {
    const std::size_t first = dependences_.size();
    for (const llvm::SDep &edge : unit.Preds) {
      if (edge.getSUnit()->isBoundaryNode())
        continue;
      const unsigned on = edge.getSUnit()->NodeNum;
      if (lastOn[on] <= first) {
        dependences_.push_back({ids_[unit.NodeNum], ids_[on], kindOf(edge), edge.getLatency()});
        lastOn[on] = dependences_.size();
        continue;
      }
      Dependence &known = dependences_[lastOn[on] - 1];
      known.kind = *std::min(std::ranges::find(byStrength, known.kind),
                             std::ranges::find(byStrength, kindOf(edge)));
      known.latency = std::max(known.latency, edge.getLatency());
    }
  }
  return formatDependences(dependences_);
}

void SchedulerLog::judged(unsigned waves, bool reverts) {
  if (!isUnderstood_ || decisions_.empty())
    return;
  decisions_.back().waves = waves;
  isReverting_ = reverts;
}

Schedule SchedulerLog::finish() {
  claimEdits();
  return std::move(decisions_);
}

} // namespace mirscope::capture
