#include "analysis/steps/replay.h"

#include "analysis/steps/edited_ids.h"

#include <algorithm>
#include <limits>
#include <list>
#include <memory_resource>
#include <unordered_map>

namespace mirscope {
namespace {

class Replay {
public:
  Replay(const Snapshot &before, std::span<const Edit> edits, const Snapshot &result)
      : state_(before.state), result_(result) {
    const EditedIds edited(edits);
    places_.reserve(edits.size());
    for (const BlockRef &block : before.blocks) {
      WorkingBlock &working = add(blocks_.end(), block->header);
      for (const Instr *instr : block->instrs)
        if (edited.mayContain(instr->id()))
          insert(working, working.instrs.end(), instr);
        else
          working.instrs.push_back(instr);
    }
  }

  void operator()(const InsertInstr &edit) { insert(edit.place, edit.instr); }

  void operator()(const EraseInstr &edit) { take(edit.id); }

  void operator()(const MoveInstr &edit) {
    if (const Instr *instr = take(edit.id))
      insert(edit.place, instr);
  }

  void operator()(const ChangeInstr &edit) {
    if (const auto place = places_.find(edit.instr->id()); place != places_.end())
      *place->second.at = edit.instr;
  }

  void operator()(const PlaceBlock &edit) {
    const auto target = edit.after ? std::next(find(*edit.after)) : blocks_.begin();
    const auto known = blocksById_.find(edit.header->id);
    if (known == blocksById_.end()) {
      add(target, *edit.header);
      return;
    }
    known->second->header = *edit.header;
    blocks_.splice(target, blocks_, known->second);
  }

  void operator()(const EraseBlock &edit) {
    if (const auto known = blocksById_.extract(edit.id)) {
      for (const Instr *instr : known.mapped()->instrs)
        places_.erase(instr->id());
      blocks_.erase(known.mapped());
    }
  }

  SnapshotRef finish() {
    auto snapshot = std::make_shared<Snapshot>(Snapshot{{}, std::move(state_), result_.pool});
    for (WorkingBlock &block : blocks_)
      snapshot->blocks.push_back(std::make_shared<const Block>(
          Block{std::move(block.header), {block.instrs.begin(), block.instrs.end()}}));
    return snapshot;
  }

private:
  using Instrs = std::pmr::list<const Instr *>;
  struct WorkingBlock {
    BlockHeader header;
    Instrs instrs;
  };
  using Blocks = std::list<WorkingBlock>;
  struct Place {
    WorkingBlock *block;
    Instrs::iterator at;
  };

  WorkingBlock &add(Blocks::iterator before, BlockHeader header) {
    const auto block = blocks_.insert(before, {std::move(header), Instrs(&memory_)});
    blocksById_[block->header.id] = block;
    return *block;
  }

  Blocks::iterator find(BlockId id) {
    if (const auto known = blocksById_.find(id); known != blocksById_.end())
      return known->second;
    const auto &recorded = result_.blocks;
    const auto block = std::ranges::find(recorded, id, [](auto &it) { return it->header.id; });
    if (block == recorded.end()) {
      // It is gone by the end of the pass, so its number was never recorded.
      add(blocks_.end(), {id, BlockNumber{std::numeric_limits<std::uint32_t>::max()}, "bb.?"});
    } else {
      const auto earlier =
          std::find_if(std::reverse_iterator(block), recorded.rend(),
                       [&](auto &it) { return blocksById_.contains(it->header.id); });
      add(earlier == recorded.rend() ? blocks_.begin()
                                     : std::next(blocksById_[(*earlier)->header.id]),
          (*block)->header);
    }
    return blocksById_[id];
  }

  void insert(WorkingBlock &block, Instrs::iterator before, const Instr *instr) {
    if (!places_.contains(instr->id()))
      places_.emplace(instr->id(), Place{&block, block.instrs.insert(before, instr)});
  }

  void insert(const InstrPlace &place, const Instr *instr) {
    WorkingBlock &block = *find(place.block);
    const auto anchor = place.after ? places_.find(*place.after) : places_.end();
    if (!place.after)
      insert(block, block.instrs.begin(), instr);
    else if (anchor != places_.end() && anchor->second.block == &block)
      insert(block, std::next(anchor->second.at), instr);
  }

  const Instr *take(InstrId id) {
    const auto place = places_.extract(id);
    if (!place)
      return nullptr;
    const Instr *instr = *place.mapped().at;
    place.mapped().block->instrs.erase(place.mapped().at);
    return instr;
  }

  std::pmr::monotonic_buffer_resource memory_;
  FunctionState state_;
  const Snapshot &result_;
  Blocks blocks_;
  std::unordered_map<BlockId, Blocks::iterator> blocksById_;
  /// Of the instructions that edits name.
  std::pmr::unordered_map<InstrId, Place> places_{&memory_};
};

} // namespace

SnapshotRef replayEdits(const SnapshotRef &before, std::span<const Edit> edits,
                        const Snapshot &result) {
  if (edits.empty())
    return before;
  Replay replay(before ? *before : Snapshot{}, edits, result);
  for (const Edit &edit : edits)
    std::visit(replay, edit.action);
  return replay.finish();
}

} // namespace mirscope
