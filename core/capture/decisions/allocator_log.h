/// Turns what one run of the greedy allocator is seen to do into its decisions.
///
/// Assignments are read from `VirtRegMap` when a register's turn ends, so what last-chance
/// recolouring tries and takes back leaves no trace. No private field of the allocator is read.
#pragma once

#include "capture/function_tracker.h"
#include "trace/allocation.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/CodeGen/Register.h>

namespace llvm {
class LiveInterval;
class LiveIntervals;
class LiveRangeEdit;
class LiveRegMatrix;
class Pass;
class SlotIndex;
class VirtRegMap;
} // namespace llvm

namespace mirscope::capture {

class AllocatorLog {
public:
  /// Null unless one exists.
  static AllocatorLog *current() { return current_; }

  /// `pass` is about to run.
  AllocatorLog(FunctionTracker &tracker, llvm::Pass &pass);
  AllocatorLog(const AllocatorLog &) = delete;
  AllocatorLog &operator=(const AllocatorLog &) = delete;
  ~AllocatorLog() { current_ = nullptr; }

  /// A register's turn. `result` is its register, 0 for none yet, or ~0 where there is none at all.
  void beginTurn(const llvm::LiveInterval &interval);
  void endTurn(unsigned result, llvm::ArrayRef<llvm::Register> requeued);
  void sawOrder(llvm::Register reg, llvm::ArrayRef<llvm::MCPhysReg> order,
                llvm::ArrayRef<llvm::MCPhysReg> hints);
  void sawFree(const llvm::LiveInterval &interval) { hadFree_ |= &interval == inTurn_; }
  void assigned(llvm::Register reg);
  void unassigning(const llvm::LiveInterval &interval);

  /// Many a split that is begun is given up.
  void beginSplit(const llvm::LiveRangeEdit &edit);
  void finishSplit(llvm::function_ref<void()> finish);
  /// `run` gives all the registers that it spilled.
  void spill(const llvm::LiveRangeEdit &edit,
             llvm::function_ref<llvm::ArrayRef<llvm::Register>()> run);
  void rematerialized(llvm::SlotIndex index);
  void tidy(llvm::function_ref<void()> run);

  /// Empty where LLVM did something that was not heard, so that the decisions would be wrong.
  std::optional<Allocation> finish();

private:
  using Kind = AllocatorDecision::Kind;
  using Cause = AllocatorDecision::Cause;

  struct Touch {
    float weight = 0;
    bool isByEdit = false;
  };

  Reg named(llvm::Register reg);
  llvm::MCRegister &placeOf(llvm::Register reg);
  AllocatorDecision about(Kind kind, llvm::Register reg, float weight);
  AllocatorDecision aboutEdit(Kind kind, const llvm::LiveRangeEdit &edit);
  Cause whyNotAssigned() const { return hadFree_ ? Cause::PassesOver : Cause::NoneFree; }
  std::size_t countEdits();
  void add(AllocatorDecision decision);
  void addEdit(AllocatorDecision decision, const llvm::LiveRangeEdit &edit,
               llvm::Register original);
  void addChanges(Cause cause);
  void addAssignment(llvm::MCRegister place, Cause cause);
  void claimEditsOfFailure();
  std::vector<Holder> findHolders();

  static inline AllocatorLog *current_ = nullptr;

  FunctionTracker &tracker_;
  const llvm::MachineRegisterInfo &registers_;
  llvm::VirtRegMap &map_;
  llvm::LiveIntervals &intervals_;
  llvm::LiveRegMatrix &matrix_;
  Allocation decisions_;
  /// What the decisions so far say, by the number of the virtual register.
  std::vector<llvm::MCRegister> places_;
  llvm::DenseMap<llvm::Register, Reg> physicalNames_;
  /// Those whose assignment may differ from `places_`.
  llvm::SmallMapVector<llvm::Register, Touch, 8> touched_;
  bool missedSomething_ = false;

  /// Of the turn. The interval is gone after a split or a spill.
  const llvm::LiveInterval *inTurn_ = nullptr;
  llvm::Register reg_;
  float weight_ = 0;
  std::size_t firstOfTurn_ = 0;
  std::optional<llvm::ArrayRef<llvm::MCPhysReg>> order_;
  llvm::SmallVector<llvm::MCPhysReg, 8> hints_;
  bool hadFree_ = false;
  bool isLastChance_ = false;

  const llvm::LiveRangeEdit *split_ = nullptr;
  bool isEditing_ = false;
  std::vector<std::pair<llvm::Register, InstrId>> remats_;
};

} // namespace mirscope::capture
