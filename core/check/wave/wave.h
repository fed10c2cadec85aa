/// Runs a program on one simulated wave and records what it did.
///
///   Recording recording;
///   runWave({program, launch, store, fuel}, recording);
#pragma once

#include "check/wave/memory.h"

namespace mirscope::wave {

/// One run of one operation.
struct Step {
  OpIndex op{};
  /// In `Recording::values`: what it read, then its results before EXEC masked them.
  std::uint32_t firstValue = 0;
  LaneMask exec = 0;
};

struct Recording {
  struct Visit {
    BlockIndex block;
    StepIndex firstStep;
    /// It did something: a lane was on, or it has scalar code.
    bool hasLanes = false;
  };

  const Program *program = nullptr;
  std::vector<Step> steps;
  std::vector<Value> values;
  std::vector<Visit> path;
  /// With `Conventions::ordersMemory`, the `Evaluator::memoryEpoch` of each step.
  std::vector<std::uint32_t> memoryEpochs;
  /// By cell, what it held at the launch. Only with every step, or with no virtual registers.
  std::vector<Value> initial;
  MemoryLog memory;
  Ending ending = Ending::Returned;
  /// How many operations ran, recorded or not.
  std::size_t length = 0;
  /// The provenance of all that decided EXEC or a branch, but for what was `tainted`.
  Marks steering = 0;
  /// Code that only this side has read something undefined.
  bool rewriteReadUndefined = false;

  /// Keeps its memory.
  void clear();

  StepIndex end() const { return idAt<StepIndex>(steps.size()); }
  const Step &step(StepIndex index) const { return steps[indexOf(index)]; }
  const Op &op(StepIndex index) const { return program->op(step(index).op); }
  std::span<const Value> in(StepIndex index) const {
    return {values.data() + step(index).firstValue, op(index).reads};
  }
  std::span<const Value> out(StepIndex index) const {
    return {values.data() + step(index).firstValue + op(index).reads, op(index).writes};
  }
};

/// Whether a run of an operation counts: vector code and effects do nothing while no lane is on.
inline bool isLive(const Op &op, LaneMask exec) {
  return exec != 0 || op.effect >= Effect::Return || (!op.isVector && op.effect == Effect::None);
}

/// The lanes in which an operation writes a vector register.
inline LaneMask writtenLanes(const Op &op, LaneMask exec) {
  return op.action == Action::WriteLane ? allLanes : exec;
}

/// Sees each recorded operation before it runs.
class Supervisor {
public:
  virtual ~Supervisor() = default;
  /// May change the inputs. `step` is where the instance will be recorded.
  virtual void reviewInputs(const Instance &instance, StepIndex step) = 0;
  /// May change the results.
  virtual void reviewResults(const Instance &instance) = 0;
};

/// Which steps are recorded. Each has those of the one before.
enum class Recorded : std::uint8_t { Effects, Comparisons, All };

struct WaveSetup {
  const Program &program;
  const Launch &launch;
  ValueStore &store;
  /// How many operations it may run. It stops only between blocks.
  std::size_t fuel = 0;
  Conventions conventions;
  Recorded recorded = Recorded::Effects;
  /// By operation; empty to leave provenance alone.
  std::span<const Role> roles;
  Supervisor *supervisor = nullptr;
  /// For a wave of real values.
  const Inputs *inputs = nullptr;
};

/// Reuses the memory of `recording`.
void runWave(const WaveSetup &setup, Recording &recording);

} // namespace mirscope::wave
