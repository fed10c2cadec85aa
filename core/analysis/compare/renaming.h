/// Tells an edit that changes what an instruction does from one that only renames or reflags.
///
///   %9 = V_ADD %4, 1      %9 = V_ADD %1, 1             quiet, if nothing names %4 any more
///   %9 = V_ADD %4, 1      %9 = V_ADD killed %4, 1      quiet
///   v9 = V_ADD v4, 1      v9 = V_ADD v1, 1             real
///
/// Across two runs, virtual registers and slots that correspond one for one are no edit at all.
#pragma once

#include "mir/number_map.h"
#include "mir/snapshot.h"

namespace mirscope {

enum class Edited : std::uint8_t { No, Quietly, Really };

struct InstrEdits {
  /// For each operand of the earlier version, and of the later.
  std::vector<Edited> before;
  std::vector<Edited> after;
  Edited whole = Edited::No;
};

/// The operands that compact text must spell out, lest it hide a real change. One that names
/// another register speaks for itself. `instr` may be null where there are no `edits`.
std::vector<bool> speltOperands(const Instr *instr, const std::vector<Edited> &edits);

enum class Across : std::uint8_t { Passes, Runs };

class Renaming {
public:
  Renaming() = default;
  /// Blocks that correspond have equal ids.
  Renaming(const Snapshot &before, const Snapshot &after, Across across);

  /// In one run, call this before the first `compare` of instructions that differ.
  void findSurvivors(const Snapshot &after);
  /// Across runs, call this first for the results of all pairs of instructions, then for the rest.
  void match(const Instr &was, const Instr &is, bool results);

  InstrEdits compare(const Instr &was, const Instr &is) const;
  Edited compare(const BlockHeader &was, const BlockHeader &is) const;
  /// What the later side calls a whole register of the earlier; empty where it has no such.
  std::optional<Reg> counterpartOf(Reg reg) const;
  /// The reverse.
  std::optional<Reg> originOf(Reg reg) const;

private:
  std::optional<Reg> lookUpIn(const FlatMap<Reg, Reg> &names, Reg reg) const;
  Edited compareRegisters(const Syntax &was, const Operand &a, const Syntax &is,
                          const Operand &b) const;
  Edited compare(const Syntax &was, const Operand &a, const Syntax &is, const Operand &b) const;
  void compareRest(const Instr &was, const Instr &is, std::size_t from, InstrEdits &edits) const;

  Across across_ = Across::Passes;
  std::array<std::unordered_map<BlockNumber, BlockId>, 2> blocks_;
  std::optional<NumberMap<std::uint8_t>> survivors_;
  FlatMap<Reg, Reg> forward_;
  FlatMap<Reg, Reg> backward_;
};

} // namespace mirscope
