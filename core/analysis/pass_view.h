/// All the views of one moment in a trace. The window, the terminal and the exports draw from this.
#pragma once

#include "analysis/copies/copies.h"
#include "analysis/copies/inserted.h"
#include "analysis/decisions/conflict.h"
#include "analysis/decisions/picks.h"
#include "analysis/exec/exec.h"
#include "analysis/liveness/pressure.h"
#include "analysis/steps/steps.h"
#include "analysis/waits/waits.h"

namespace mirscope {

enum class DebugInstrs : std::uint8_t { Hidden, Shown };

/// Each result is computed on first use, by whichever thread asks, and then kept. Holds on to what
/// it needs, so it may outlive the trace. All but `before` and `diff` describe `after`.
class PassView {
public:
  /// With `step`, `after` is the function part way through the pass. `neighbour`, if given, is any
  /// other view of the function, whose results are reused where they fit.
  PassView(const Run &run, FunctionIndex function, PassIndex pass,
           std::optional<StepCount> step = {}, const PassView *neighbour = nullptr,
           DebugInstrs debug = DebugInstrs::Shown);
  /// Shows the result of `pass` against any snapshot whose ids mean the same instructions.
  PassView(const Run &run, FunctionIndex function, PassIndex pass, const SnapshotRef &baseline,
           DebugInstrs debug = DebugInstrs::Shown);
  PassView(const PassView &) = delete;
  PassView &operator=(const PassView &) = delete;
  ~PassView();

  const PassRun &pass() const;
  const FunctionInfo &function() const;
  std::optional<StepCount> step() const;

  /// For the input, the same as `after`. No rows before instruction selection.
  const Listing &before() const;
  const Listing &after() const;
  const Diff &diff() const;
  const PassSteps &steps() const;
  /// How many debug instructions `after` leaves out.
  std::size_t hiddenInstrs() const;
  /// Part way through a pass, LLVM may be in the middle of an edit. Then this says so, and there
  /// are no intervals, pressure or copy chains. Else it is empty.
  const std::string &halfDone() const;
  /// LLVM's own where it had them, else recomputed; each interval says which.
  const Liveness &liveness() const;
  /// From the MIR alone. This is what `pressure` counts.
  const Liveness &recomputedLiveness() const;
  const AssignedBanks &banks() const;
  const Pressure &pressure() const;
  const ExecRegions &exec() const;
  const CopyChains &copies() const;
  const std::vector<InsertedCopy> &inserted() const;
  const Waits &waits() const;
  const Picks &picks() const;
  /// For a copy that this pass, the coalescer, has left.
  std::optional<Conflict> conflictAt(Row row) const;

private:
  struct Results;
  std::unique_ptr<Results> results_;
};
using PassViewRef = std::shared_ptr<const PassView>;

} // namespace mirscope
