#include "capture/block_tracker.h"

#include "capture/mir_text.h"
#include "support/ascending.h"

#include <llvm/CodeGen/MachineFunction.h>

namespace mirscope::capture {

using llvm::MachineBasicBlock;

namespace {

bool isInFunction(const MachineBasicBlock &block) { return block.getNumber() >= 0; }

void addLabel(const MachineBasicBlock &block, Fingerprint &print) {
  print.add(block.getNumber());
  print.add(block.getBasicBlock());
  print.add(block.getAlignment().value());
  print.add(block.getCallFrameSize());
  print.add(block.getSectionID().Number);
  for (const bool flag :
       {block.isMachineBlockAddressTaken(), block.isIRBlockAddressTaken(), block.isEHPad(),
        block.isEHFuncletEntry(), block.isInlineAsmBrIndirectTarget()})
    print.add(flag ? 1 : 2);
}

} // namespace

std::optional<BlockId> BlockTracker::find(const MachineBasicBlock &block) const {
  const auto found = ids_.find(&block);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

BlockId BlockTracker::idOf(const MachineBasicBlock &block) {
  const auto [known, added] = ids_.try_emplace(&block, idAt<BlockId>(headers_.size()));
  if (added)
    headers_.emplace_back();
  return known->second;
}

BlockId BlockTracker::place(const MachineBasicBlock &block) {
  const BlockId id = idOf(block);
  if (layout_.listOf(id))
    return id;
  // A block that is filled before it joins the function stands at the end for now.
  std::vector<const MachineBasicBlock *> missing{&block};
  const MachineBasicBlock *last = function_.empty() ? nullptr : &function_.back();
  const MachineBasicBlock *before = isInFunction(block) ? block.getPrevNode() : last;
  for (; before != nullptr && !layout_.listOf(idOf(*before)); before = before->getPrevNode())
    missing.push_back(before);
  std::optional<BlockId> after = before != nullptr ? find(*before) : std::nullopt;
  for (const MachineBasicBlock *next : llvm::reverse(missing)) {
    const BlockId nextId = idOf(*next);
    refreshHeader(*next, nextId);
    layout_.place(nextId, Layout::Function, after);
    edits_.push_back({PlaceBlock{header(nextId), after}});
    after = nextId;
  }
  return id;
}

void BlockTracker::tellHeader(const MachineBasicBlock &block) {
  if (const BlockId id = place(block); refreshHeader(block, id))
    edits_.push_back({PlaceBlock{header(id), layout_.previous(id)}});
}

void BlockTracker::erase(BlockId id, const CallStackRef &stack) {
  if (layout_.listOf(id))
    edits_.push_back({EraseBlock{id}, stack});
  layout_.remove(id);
}

/// The longest run of `order` that the layout has in the same order, so that moving one block
/// is one edit and not one for each block that it passed.
std::vector<bool> BlockTracker::inPlace(const std::vector<BlockId> &order) const {
  std::vector<std::optional<std::size_t>> rank(headers_.size());
  std::size_t placed = 0;
  for (auto id = layout_.following(Layout::Function, {}); id;
       id = layout_.following(Layout::Function, id))
    rank[indexOf(*id)] = placed++;
  std::vector<bool> kept(order.size());
  for (const std::uint32_t at : longestAscending(
           order.size(), placed, [&](std::size_t i) { return rank[indexOf(order[i])]; }))
    kept[at] = true;
  return kept;
}

std::vector<BlockId> BlockTracker::sync(bool tellHeaders) {
  order_.clear();
  bool moved = false;
  for (const MachineBasicBlock &block : function_) {
    const auto last = order_.empty() ? std::nullopt : std::optional(order_.back());
    order_.push_back(idOf(block));
    moved = moved || layout_.following(Layout::Function, last) != order_.back();
  }
  const std::vector<bool> kept = moved ? inPlace(order_) : std::vector<bool>();
  std::optional<BlockId> after;
  for (const auto &[at, block] : llvm::enumerate(function_)) {
    const bool changed = refreshHeader(block, order_[at]);
    if ((moved && !kept[at]) || (changed && tellHeaders)) {
      layout_.place(order_[at], Layout::Function, after);
      edits_.push_back({PlaceBlock{header(order_[at]), after}});
    }
    after = order_[at];
  }
  std::vector<BlockId> gone;
  auto expected = order_.begin();
  for (auto id = layout_.following(Layout::Function, {}); id;
       id = layout_.following(Layout::Function, id)) {
    if (expected != order_.end() && *expected == *id)
      ++expected;
    else
      gone.push_back(*id);
  }
  return gone;
}

bool BlockTracker::refreshHeader(const MachineBasicBlock &block, BlockId id) {
  Fingerprint print;
  addLabel(block, print);
  for (auto next = block.succ_begin(); next != block.succ_end(); ++next) {
    print.add(indexOf(idOf(**next)));
    print.add(block.getSuccProbability(next).getNumerator());
  }
  for (const auto &liveIn : block.liveins_dbg()) {
    print.add(liveIn.PhysReg.id());
    print.add(liveIn.LaneMask.getAsInteger());
  }
  if (header(id) && headers_[indexOf(id)].fingerprint == print)
    return false;

  BlockHeader now{
      .id = id, .label = printer_.label(block), .liveIns = Shared(printer_.liveIns(block))};
  now.number =
      idAt<BlockNumber>(isInFunction(block) ? block.getNumber() : function_.getNumBlockIDs());
  if (!isInFunction(block))
    now.label = "bb." + std::to_string(indexOf(now.number));
  for (auto next = block.succ_begin(); next != block.succ_end(); ++next) {
    now.successors.push_back(idOf(**next));
    now.probabilities.push_back(block.getSuccProbability(next).getNumerator());
  }
  PrintedHeader &known = headers_[indexOf(id)];
  known.fingerprint = print;
  if (known.header && *known.header == now)
    return false;
  known.header = std::make_shared<const BlockHeader>(std::move(now));
  return true;
}

} // namespace mirscope::capture
