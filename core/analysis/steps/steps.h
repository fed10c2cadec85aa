/// The steps inside a pass, and the function as it stands after each.
///
///   1  insert %5 = COPY %0 in bb.2                   SplitEditor::buildCopy
///   2  erase %4 = COPY %1; 2 instructions change with it
///   3  3 instructions edited in place (order unknown)
///
/// A step of a fix, the allocator or the scheduler is one decision. Any other is one edit with the
/// operand changes that belong to it. Edits that raise no event in LLVM come together in one last
/// step.
#pragma once

#include "analysis/steps/edit_groups.h"
#include "mir/number_map.h"
#include "trace/trace.h"

namespace mirscope {

struct Step {
  std::string sentence;
  /// The instructions to highlight. An erased one is found only before the step.
  std::vector<InstrId> looksAt;
  /// Null where unknown.
  CallStackRef stack;
  /// False for the last step described above.
  bool orderKnown = true;
  /// Of a decision.
  std::optional<CodeLine> source;
  /// Of the allocator's: see `registersOf`.
  std::vector<Reg> registers;
  /// For a list, where the sentence is too long for one. Else empty.
  std::string brief;
  /// What the sentence has no room for, a line each.
  std::vector<std::string> details;
};

class PassSteps {
public:
  PassSteps(SnapshotRef before, PassRef pass, TargetRef target, Subtarget subtarget = {});

  std::size_t size() const;
  /// The step that `count` ends, from 1 to `size()`.
  Step step(StepCount count) const;
  /// From 0, the function that the pass was given, to `size()`, its recorded result.
  SnapshotRef snapshotAfter(StepCount count) const;
  /// How many of the pass's edits are done after `count` steps.
  std::size_t editsDone(StepCount count) const;

private:
  std::size_t orderedSteps() const;
  std::string describe(std::size_t edit) const;
  std::string blockName(BlockId id) const;
  Step allocatorStep(std::size_t index) const;
  Step schedulerStep(std::size_t index) const;
  void addInsertions(std::size_t index, Step &step) const;

  SnapshotRef before_;
  PassRef pass_;
  TargetRef target_;
  Subtarget subtarget_;
  std::vector<EditSubject> subjects_;
  /// Empty for decisions.
  std::vector<EditGroup> groups_;
  std::unordered_map<BlockId, BlockNumber> blockNumbers_;
  /// For an allocator: an instruction that writes each virtual register.
  NumberMap<const Instr *> writers_;
  /// The last step, where the edits leave something to do.
  std::optional<Step> rest_;
};

/// The innermost function of `stack` that is more than LLVM's instruction builders. Empty if none.
std::string_view responsibleFunction(const CallStackRef &stack);

} // namespace mirscope
