/// Follows the instructions of one machine function, and turns LLVM's events into ids, edits and
/// snapshots.
///
/// An event comes before its instruction has a place or operands, so both are read at the next
/// event, as are the instructions whose opcode or registers changed in between. Other operand edits
/// raise none, and are found by fingerprint when the pass ends. An insertion, erasure or move that
/// raised none becomes an edit then too, without a call stack, so replaying the edits always gives
/// the recorded order.
#pragma once

#include "capture/block_tracker.h"
#include "capture/hooks.h"
#include "capture/lookahead.h"
#include "capture/mir_text.h"

#include <llvm/ADT/SetVector.h>

namespace mirscope::capture {

class FunctionTracker final : public EditListener {
public:
  FunctionTracker(const llvm::MachineFunction &function, TargetTableBuilder &target,
                  IrNumbering &numbering);

  void inserting(const llvm::MachineInstr &instr) override;
  void removing(const llvm::MachineInstr &instr) override;
  bool deleting(const llvm::MachineInstr &instr) override;
  void moving(const llvm::MachineInstr &first, const llvm::MachineInstr &last) override;
  void changing(const llvm::MachineInstr &instr, unsigned gained) override;
  void cloned(const llvm::MachineInstr &original, const llvm::MachineInstr &clone) override;
  void deletingBlock(const llvm::MachineBasicBlock &block,
                     llvm::function_ref<void()> destroy) override;

  const llvm::MachineFunction &function() const { return function_; }
  const std::shared_ptr<InstrPool> &pool() const { return pool_; }
  /// Safe to ask of a dangling pointer.
  std::optional<InstrId> find(const llvm::MachineInstr *instr) const;
  std::optional<BlockId> find(const llvm::MachineBasicBlock &block) const {
    return blocks_.find(block);
  }
  bool hasEdits() const { return !edits_.empty() || !unsettled_.empty() || !changed_.empty(); }

  /// Reads the whole function, and gives its blocks; unchanged ones are the pointers given before.
  const std::vector<BlockRef> &sync() { return syncAll(false); }
  /// Reads `touched`, what was inserted and their blocks, and makes edits of what has changed.
  void syncStep(const std::vector<const llvm::MachineInstr *> &touched);
  /// Makes an edit of a change to it that raised no event.
  void reread(InstrId id, const CallStackRef &stack);
  /// Makes the edits so far final, and reads nothing else.
  void settleEdits();
  /// While this is on, `find` still knows an instruction that was deleted.
  void keepDeleted(bool keep) { keepDeleted_ = keep; }
  std::string_view text(const llvm::MachineInstr &instr) { return printer_.text(instr); }

  /// These two are for after a sync.
  const std::vector<Edit> &edits() const { return edits_; }
  std::vector<Edit> takeEdits();

private:
  static constexpr std::uint32_t noEdit = ~0U;

  struct Tracked {
    const llvm::MachineInstr *instr = nullptr;
    const Instr *version = nullptr;
    Fingerprint fingerprint;
    /// Whether it is in `changed_`.
    bool changing = false;
  };
  /// What is needed only while the pass that edits an instruction runs.
  struct OpenEdits {
    std::uint32_t insertion = noEdit;
    /// An erasure, which is withdrawn should the instruction be put back.
    std::uint32_t removal = noEdit;
    /// Where that erasure took it from.
    BlockId removedFrom{};
    std::optional<InstrId> clonedFrom;
  };

  InstrId idOf(const llvm::MachineInstr &instr);
  void settle();
  void noteChange(InstrId id);
  bool isPrintable(const llvm::MachineInstr &instr) const;
  void settleChanges();
  void place(InstrId id, InstrPlace where, const CallStackRef &stack);
  InstrPlace placeOf(const llvm::MachineInstr &instr);
  void completeInsertion(InstrId id);
  bool refresh(InstrId id);
  void eraseBlock(BlockId id, const CallStackRef &stack);
  const std::vector<BlockRef> &syncAll(bool tellChanges);
  const BlockRef &syncBlock(const llvm::MachineBasicBlock &block, BlockId blockId,
                            bool tellChanges);
  void closeEdits();

  const llvm::MachineFunction &function_;
  MirPrinter printer_;
  std::shared_ptr<InstrPool> pool_ = std::make_shared<InstrPool>();
  std::vector<Edit> edits_;
  BlockTracker blocks_{function_, printer_, edits_};
  llvm::DenseMap<const llvm::MachineInstr *, InstrId> ids_;
  std::vector<Tracked> instrs_;
  std::vector<OpenEdits> open_;
  Sequences<BlockId, InstrId> order_;
  /// By id, and in layout order.
  std::vector<BlockRef> lastBlocks_;
  std::vector<BlockRef> synced_;
  Lookahead lookahead_;
  std::vector<const Instr *> scratch_;

  /// Those of the last event, whose place is yet to be read.
  std::vector<const llvm::MachineInstr *> unsettled_;
  CallStackRef unsettledStack_;
  /// Since the last event: those that may read differently, who began that, and the virtual
  /// registers that they gained, whose definitions may have changed class or flags.
  std::vector<InstrId> changed_;
  CallStackRef changedStack_;
  llvm::SmallSetVector<unsigned, 4> gained_;
  /// How many instructions were read again for those in this pass.
  std::size_t reread_ = 0;
  /// Those with an entry in `open_`, since the last `sync`.
  std::vector<InstrId> opened_;
  std::vector<std::uint32_t> withdrawn_;
  bool keepDeleted_ = false;
};

} // namespace mirscope::capture
