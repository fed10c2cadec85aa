#include "align/align.h"

#include "align/match.h"

#include <algorithm>
#include <unordered_map>

namespace mirscope {
namespace {

std::vector<DraftBlock> draftsOf(const Snapshot &snapshot) {
  std::vector<DraftBlock> drafts;
  for (const BlockRef &block : snapshot.blocks) {
    drafts.push_back({block->header, {}});
    drafts.back().instrs.reserve(block->instrs.size());
    for (const Instr *instr : block->instrs)
      drafts.back().instrs.push_back(instr->content());
  }
  return drafts;
}

bool hasContent(const Instr &instr, const InstrContent &content) {
  return instr.text() == content.text && instr.source() == content.source &&
         instr.insideBundle() == content.insideBundle;
}

/// Later snapshots share instructions with the first, so their pool keeps its pool alive.
std::shared_ptr<InstrPool> poolAfter(const SnapshotRef &first) {
  struct Pools {
    InstrPool own;
    std::shared_ptr<const InstrPool> earlier;
  };
  const auto pools = std::make_shared<Pools>();
  pools->earlier = first ? first->pool : nullptr;
  return {pools, &pools->own};
}

BlockHeader withIds(BlockHeader header, BlockId id,
                    const std::unordered_map<BlockId, BlockId> &idOfDraft) {
  header.id = id;
  for (BlockId &successor : header.successors)
    if (const auto found = idOfDraft.find(successor); found != idOfDraft.end())
      successor = found->second;
  return header;
}

} // namespace

SnapshotRef alignTo(const SnapshotRef &first, const Snapshot &second) {
  return Aligner(Numbering::Unknown, first).follow(draftsOf(second), second.state);
}

Aligner::Aligner(Numbering numbering, SnapshotRef first)
    : numbering_(numbering), last_(std::move(first)), pool_(poolAfter(last_)) {
  if (!last_)
    return;
  for (const BlockRef &block : last_->blocks) {
    nextBlock_ = std::max(nextBlock_, indexOf(block->header.id) + 1);
    for (const Instr *instr : block->instrs)
      nextInstr_ = std::max(nextInstr_, indexOf(instr->id()) + 1);
  }
}

SnapshotRef Aligner::follow(const std::vector<DraftBlock> &blocks, FunctionState state) {
  const Snapshot nothing;
  const Snapshot &last = last_ ? *last_ : nothing;
  const Matching matching = matchFunctions(draftsOf(last), blocks, numbering_);
  std::vector<const Instr *> earlier;
  for (const BlockRef &block : last.blocks)
    earlier.insert(earlier.end(), block->instrs.begin(), block->instrs.end());

  std::vector<BlockId> ids;
  std::unordered_map<BlockId, BlockId> idOfDraft;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Partner partner = matching.blocks[i];
    ids.push_back(partner ? last.blocks[*partner]->header.id : idAt<BlockId>(nextBlock_++));
    idOfDraft.emplace(blocks[i].header.id, ids.back());
  }

  Snapshot next{.state = std::move(state), .pool = pool_};
  auto partnerOfInstr = matching.instrs.begin();
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    Block block{withIds(blocks[i].header, ids[i], idOfDraft), {}};
    block.instrs.reserve(blocks[i].instrs.size());
    for (InstrContent content : blocks[i].instrs) {
      const Partner partner = *partnerOfInstr++;
      const Instr *old = partner ? earlier[*partner] : nullptr;
      content.id = old != nullptr ? old->id() : idAt<InstrId>(nextInstr_++);
      block.instrs.push_back(old != nullptr && hasContent(*old, content) ? old
                                                                         : pool_->add(content));
    }
    const Partner partner = matching.blocks[i];
    if (partner && *last.blocks[*partner] == block)
      next.blocks.push_back(last.blocks[*partner]);
    else
      next.blocks.push_back(std::make_shared<const Block>(std::move(block)));
  }
  if (!last_ || next.blocks != last.blocks || next.state != last.state)
    last_ = std::make_shared<const Snapshot>(std::move(next));
  return last_;
}

} // namespace mirscope
