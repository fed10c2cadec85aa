/// Machine code against the IR that it was made from, on the inputs that the IR was evaluated on.
#pragma once

#include "check/real/behaviour.h"
#include "check/simulation.h"
#include "driver/ir_reference.h"

namespace mirscope::check {

class IrTrial {
public:
  /// `program` has `Depth::Values`. Both must outlive this.
  IrTrial(const Program &program, const IrReference &reference, const PassRules &rules);

  /// Why the two cannot be compared; empty where they can.
  std::string_view obstacle() const;

  struct Request {
    /// Of the reference's waves.
    std::size_t wave = 0;
    bool recordsAll = false;
    std::optional<unsigned> onlyLane;
  };
  /// Ends the life of what the last run recorded. Empty where the code does not run to its end.
  std::optional<Comparison> run(const Request &request);
  /// Of a run with every step recorded. `detailed` is the same reference with its values, if there
  /// is one.
  Finding explain(const Mismatch &mismatch, const IrReference *detailed) const;

private:
  const IrLane &laneAt(const IrWave &wave, unsigned lane) const;
  void shareOutLanes();
  ChosenInputs choose() const;
  Behaviour expected();

  const Program &program_;
  const IrReference &reference_;
  Conventions conventions_;
  Palette palette_;
  Request request_;
  std::optional<Launch> launch_;
  /// The work-items of the IR that this run uses, each with the lanes that stand for it.
  std::vector<std::pair<LaneMask, const IrLane *>> lanes_;
  ValueStore store_;
  Recording recording_;
  std::vector<Value> expectedResults_;
};

/// `withValues` is called only to explain a difference.
Simulation simulateAgainstIr(const Program &program, const IrReference &reference,
                             const PassRules &rules,
                             const std::function<std::optional<IrReference>()> &withValues);

} // namespace mirscope::check
