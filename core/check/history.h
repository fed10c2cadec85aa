/// Where a recorded read got its value, move by move.
///
///   GLOBAL_STORE %5  <-  %5 = reload slot 0  <-  spill %4  <-  %4 = V_MUL
#pragma once

#include "check/wave/wave.h"

namespace mirscope::check {

using namespace wave;

/// One lane of one cell, just before a step.
struct Spot {
  StepIndex step{};
  CellIndex cell{};
  unsigned lane = 0;
  /// Which of the step's reads it is; empty for EXEC.
  std::optional<std::size_t> read;
  /// The half that is followed where the two have different writers; `Whole` for the later.
  Part half = Part::Whole;
  /// Whether that half is all that is read.
  bool isHalf = false;
};

struct Write {
  StepIndex step{};
  /// Which of the step's writes.
  std::size_t index = 0;
};

struct Hop {
  Spot spot;
  /// Empty where the cell holds what it held at the launch.
  std::optional<Write> writer;
};

/// The recording must hold every step.
class History {
public:
  History(const Recording &recording, const ValueStore &store, const Launch &launch)
      : recording_(recording), store_(store), launch_(launch) {}

  const Recording &recording() const { return recording_; }
  const Program &program() const { return *recording_.program; }
  const Instr &instr(StepIndex step) const { return program().instr(recording_.op(step)); }
  Reg reg(const Spot &spot) const { return program().cell(spot.cell).reg; }

  Spot readSpot(StepIndex step, std::size_t read, unsigned lane) const;
  Spot execSpot(StepIndex step, unsigned lane) const;
  /// The latest write to the cell before the spot and from `since` on, with its lane on or off.
  std::optional<Write> previousWrite(const Spot &spot, StepIndex since = {}) const;
  LaneMask reachedLanes(const Write &write) const;
  bool reaches(const Write &write, unsigned lane) const {
    return hasLane(reachedLanes(write), lane);
  }
  /// The latest write that reached the spot's lane.
  std::optional<Write> writer(Spot spot) const;
  Word written(const Write &write, unsigned lane) const;
  /// What the spot reads, or holds if it is no read.
  Word word(const Spot &spot) const;
  /// The stores to the dword that a load gives in that write, the latest first.
  std::vector<const Stored *> storesRead(const Write &write, unsigned lane) const;
  /// Where a load or a store went in that lane.
  std::optional<Location> locationOf(StepIndex step, unsigned lane) const;
  const ValueStore &store() const { return store_; }
  const Launch &launch() const { return launch_; }
  /// From the spot back through moves and memory, to the computation or the input that made its
  /// value.
  std::vector<Hop> trace(Spot spot) const;

  /// `the spill of %4`, `the copy to v2`, `V_ADD_U32_e32`.
  std::string name(StepIndex step) const;
  enum class Detail : std::uint8_t {
    Brief,
    /// Tells instructions with one opcode apart, by their operands.
    Full
  };
  /// `the result of V_ADD_U32_e32 in iteration 2 of bb.1`, `the constant 7`, `the high half of v4
  /// as it was on entry`.
  std::string describe(const Spot &spot, Detail detail = Detail::Brief) const;

private:
  std::optional<Spot> source(const Write &write, const Spot &spot) const;
  /// `bb.1`, or `iteration 2 of bb.1` for a block that ran several times.
  std::string place(StepIndex step) const;
  std::string describe(const Hop &origin, Detail detail) const;

  const Recording &recording_;
  const ValueStore &store_;
  const Launch &launch_;
};

} // namespace mirscope::check
