/// Follows the blocks of one machine function: their ids, order and headers. LLVM raises no event
/// when a block is made or moved, so that is noticed when an instruction lands in it, or at the
/// end.
#pragma once

#include "capture/fingerprint.h"
#include "capture/sequence.h"
#include "trace/edit.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
} // namespace llvm

namespace mirscope::capture {

class MirPrinter;

class BlockTracker {
public:
  /// Adds its `PlaceBlock` and `EraseBlock` to `edits`.
  BlockTracker(const llvm::MachineFunction &function, MirPrinter &printer, std::vector<Edit> &edits)
      : function_(function), printer_(printer), edits_(edits) {}

  std::optional<BlockId> find(const llvm::MachineBasicBlock &block) const;
  /// Makes sure that replaying the edits has the block.
  BlockId place(const llvm::MachineBasicBlock &block);
  bool isPlaced(BlockId id) const { return layout_.listOf(id).has_value(); }
  void erase(BlockId id, const CallStackRef &stack);
  /// The address may now be given to another block.
  void forget(const llvm::MachineBasicBlock &block) { ids_.erase(&block); }

  /// Makes an edit of the header, if it has changed.
  void tellHeader(const llvm::MachineBasicBlock &block);
  /// Brings order and headers up to date. A header that only changed is an edit with `tellHeaders`.
  /// Returns the blocks that have left the function, which are for the caller to erase.
  std::vector<BlockId> sync(bool tellHeaders);
  /// As of the last `sync`.
  const std::vector<BlockId> &order() const { return order_; }
  const std::shared_ptr<const BlockHeader> &header(BlockId id) const {
    return headers_[indexOf(id)].header;
  }

private:
  enum class Layout : std::uint8_t { Function };
  struct PrintedHeader {
    std::shared_ptr<const BlockHeader> header;
    Fingerprint fingerprint;
  };

  BlockId idOf(const llvm::MachineBasicBlock &block);
  bool refreshHeader(const llvm::MachineBasicBlock &block, BlockId id);
  std::vector<bool> inPlace(const std::vector<BlockId> &order) const;

  const llvm::MachineFunction &function_;
  MirPrinter &printer_;
  std::vector<Edit> &edits_;
  llvm::DenseMap<const llvm::MachineBasicBlock *, BlockId> ids_;
  std::vector<PrintedHeader> headers_;
  Sequences<Layout, BlockId> layout_;
  std::vector<BlockId> order_;
};

} // namespace mirscope::capture
