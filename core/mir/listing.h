/// A snapshot laid out in rows, with its control flow and the classes of its registers. Every other
/// analysis starts here and answers in these rows.
///
///   row 0   bb.0:
///   row 1     %0:vgpr_32 = COPY $vgpr0
///   row 2   bb.1:
#pragma once

#include "mir/number_map.h"
#include "mir/snapshot.h"
#include "mir/target.h"

namespace mirscope {

/// A block's label or an instruction.
enum class Row : std::uint32_t {};
/// A block's place in the layout.
enum class BlockIndex : std::uint32_t {};

constexpr Row &operator++(Row &row) { return row = idAt<Row>(indexOf(row) + 1); }
constexpr Row &operator--(Row &row) { return row = idAt<Row>(indexOf(row) - 1); }
constexpr Row rowAfter(Row row) { return ++row; }
constexpr Row rowBefore(Row row) { return --row; }

struct ListedBlock {
  const Block *block = nullptr;
  Row label{};
  /// The row after its last instruction.
  Row end{};
  std::vector<BlockIndex> predecessors;
  std::vector<BlockIndex> successors;
  bool reachable = false;
  /// Empty for the entry and for what cannot be reached.
  std::optional<BlockIndex> dominator;
  /// Of natural loops; a cycle with two entries counts as none.
  unsigned loopDepth = 0;
  /// The header of the innermost loop that holds it, which may be itself.
  std::optional<BlockIndex> loopHeader;
  /// For a header: the header of the loop around its own.
  std::optional<BlockIndex> outerLoopHeader;

  Row firstInstr() const { return rowAfter(label); }
  /// `bb.3`
  std::string name() const;
};

struct RegInfo {
  Bank bank = Bank::Unknown;
  /// 0 where the size is unknown.
  unsigned bits = 0;
  /// Empty for all but virtual registers.
  std::string_view regClass;
  /// Of a generic register: `s32`.
  std::string_view type;

  unsigned dwords() const { return (bits + 31) / 32; }
};

class Listing {
public:
  /// A null snapshot gives no rows.
  Listing(SnapshotRef snapshot, TargetRef target, Subtarget subtarget);

  /// Another state of the same function.
  Listing withSnapshot(SnapshotRef snapshot) const {
    return {std::move(snapshot), target_, subtarget_};
  }

  const Snapshot &snapshot() const { return *snapshot_; }
  const SnapshotRef &snapshotRef() const { return snapshot_; }
  const TargetTable &target() const { return *target_; }
  const Subtarget &subtarget() const { return subtarget_; }

  std::size_t size() const { return instrs_.size(); }
  Row end() const { return idAt<Row>(instrs_.size()); }
  /// Null on a label.
  const Instr *instr(Row row) const { return instrs_[indexOf(row)]; }
  /// Null on a label and for an opcode that the target table lacks.
  const OpcodeInfo *opcodeInfo(Row row) const { return opcodes_[indexOf(row)]; }
  bool has(Row row, Trait trait) const {
    return opcodeInfo(row) != nullptr && opcodeInfo(row)->traits.has(trait);
  }
  /// Calls `visit` with each instruction and its row, in order.
  template <class Visit> void forEachInstr(Visit visit) const {
    for (std::size_t row = 0; row < size(); ++row)
      if (instrs_[row] != nullptr)
        visit(idAt<Row>(row), *instrs_[row]);
  }
  std::optional<Row> rowOf(InstrId id) const {
    const Row row = rowsById_.get(static_cast<std::uint32_t>(id));
    return row != Row{} ? std::optional(row) : std::nullopt;
  }

  const std::vector<ListedBlock> &blocks() const { return blocks_; }
  const ListedBlock &block(BlockIndex index) const { return blocks_[indexOf(index)]; }
  BlockIndex blockOf(Row row) const { return blocksOfRows_[indexOf(row)]; }
  unsigned loopDepth(Row row) const { return block(blockOf(row)).loopDepth; }
  std::optional<BlockIndex> findBlock(BlockId id) const;
  std::optional<BlockIndex> findBlock(BlockNumber number) const;
  /// The reachable blocks, each before its successors but for back edges.
  const std::vector<BlockIndex> &reversePostOrder() const { return order_; }

  /// The bank and size of a register or slot, or of the part of it that `reg` names.
  RegInfo regInfo(Reg reg) const;
  /// Null where the function has no such object.
  const StackObject *stackObject(Reg slot) const;
  bool hasVirtualRegisters() const { return hasVirtualRegisters_; }

private:
  void noteRegisters(const Instr &instr, FlatMap<std::string_view, std::uint32_t> &known);

  SnapshotRef snapshot_;
  TargetRef target_;
  Subtarget subtarget_;
  /// These three are by row.
  std::vector<const Instr *> instrs_;
  std::vector<const OpcodeInfo *> opcodes_;
  std::vector<BlockIndex> blocksOfRows_;
  std::vector<ListedBlock> blocks_;
  std::vector<BlockIndex> order_;
  /// Row 0 is a label, and so stands for none.
  NumberMap<Row> rowsById_;
  std::unordered_map<BlockId, BlockIndex> blocksById_;
  std::unordered_map<BlockNumber, BlockIndex> blocksByNumber_;
  /// Each class, with each generic type, that a virtual register has. The first is unknown.
  std::vector<RegInfo> kinds_{RegInfo{}};
  NumberMap<std::uint32_t> kindOfVirtual_;
  bool hasVirtualRegisters_ = false;
  NumberMap<const StackObject *> stackObjects_;
};
using ListingRef = std::shared_ptr<const Listing>;

} // namespace mirscope
