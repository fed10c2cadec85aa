#include "analysis/copies/reaching_writes.h"

#include "analysis/liveness/accesses.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

template <class Item> Groups<Item> byPlace(const ValueFlow &flow, const std::vector<Item> &items) {
  Groups<Item> groups;
  groups.assign(flow.places.size(), [&](auto add) {
    for (const Item &item : items)
      add(indexOf(item.place), item);
  });
  return groups;
}

/// Takes one place at a time.
class ReachingWrites {
public:
  ReachingWrites(const Listing &listing, ValueFlow &flow)
      : listing_(listing), flow_(flow), blocks_(listing.blocks().size()) {
    if (!blocks_.empty() && listing.snapshot().state.properties.contains("TracksLiveness"))
      liveIns_ = liveInDwords(listing.blocks().front());
  }

  void resolve(std::span<const BlockWrite> writes, std::span<const OpenRead> reads) {
    place_ = reads.front().place;
    if (writes.size() == 1 && writes.front().isOnlyWrite &&
        flow_.places[indexOf(place_)].reg.isVirtual()) {
      for (const OpenRead &open : reads)
        flow_.edges.push_back({writes.front().node, open.reader});
      return;
    }
    answers_.clear();
    liveIn_.reset();
    for (const BlockWrite &write : writes) {
      blocks_[indexOf(write.block)].writes = place_;
      blocks_[indexOf(write.block)].lastWrite = write.node;
    }
    for (const OpenRead &open : reads) {
      if (const BlockState &block = blocks_[indexOf(open.block)];
          open.atBlockEnd && block.writes == place_)
        flow_.edges.push_back({block.lastWrite, open.reader});
      else
        for (const NodeIndex write : reaching(open.block))
          flow_.edges.push_back({write, open.reader});
    }
  }

private:
  /// Each fact names the place that it holds for, so that nothing is cleared between places.
  struct BlockState {
    std::optional<PlaceIndex> writes;
    NodeIndex lastWrite = 0;
    std::optional<PlaceIndex> answered;
    std::uint32_t firstAnswer = 0;
    std::uint32_t answerCount = 0;
    std::uint32_t lastWalk = 0;
  };

  std::span<const NodeIndex> answerOf(const BlockState &block) const {
    return std::span(answers_).subspan(block.firstAnswer, block.answerCount);
  }

  std::span<const NodeIndex> reaching(BlockIndex start) {
    BlockState &block = blocks_[indexOf(start)];
    if (block.answered == place_)
      return answerOf(block);
    walkBack(start);
    std::ranges::sort(found_);
    found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
    // One write on every path back is also the one that reaches each block on the way.
    if (found_.size() != 1 || hasEmptyPath_)
      walked_.resize(1);
    for (const BlockIndex index : walked_)
      if (BlockState &same = blocks_[indexOf(index)];
          index == start || listing_.block(index).reachable) {
        same.answered = place_;
        same.firstAnswer = static_cast<std::uint32_t>(answers_.size());
        same.answerCount = static_cast<std::uint32_t>(found_.size());
      }
    answers_.insert(answers_.end(), found_.begin(), found_.end());
    return answerOf(block);
  }

  /// From the top of `start` to the writes, or to blocks whose answer is known.
  void walkBack(BlockIndex start) {
    found_.clear();
    walked_.assign(1, start);
    hasEmptyPath_ = false;
    ++walk_;
    for (std::size_t next = 0; next < walked_.size(); ++next) {
      const BlockIndex index = walked_[next];
      if (index == BlockIndex{})
        addLiveIn();
      for (const BlockIndex from : listing_.block(index).predecessors) {
        BlockState &block = blocks_[indexOf(from)];
        if (std::exchange(block.lastWalk, walk_) == walk_)
          continue;
        if (block.writes == place_) {
          found_.push_back(block.lastWrite);
        } else if (block.answered == place_) {
          std::ranges::copy(answerOf(block), std::back_inserter(found_));
          hasEmptyPath_ |= block.answerCount == 0;
        } else {
          walked_.push_back(from);
        }
      }
    }
  }

  void addLiveIn() {
    const Reg reg = flow_.places[indexOf(place_)].reg;
    if (!reg.isPhysical() || (liveIns_ && std::ranges::count(*liveIns_, reg) == 0)) {
      hasEmptyPath_ = true;
      return;
    }
    if (!liveIn_) {
      liveIn_ = static_cast<NodeIndex>(flow_.nodes.size());
      flow_.nodes.push_back({Row{}, place_, ChainNode::Role::Def, false});
    }
    found_.push_back(*liveIn_);
  }

  const Listing &listing_;
  ValueFlow &flow_;
  /// Without a list, any physical register may hold an argument.
  std::optional<std::vector<Reg>> liveIns_;
  std::vector<BlockState> blocks_;

  PlaceIndex place_{};
  std::optional<NodeIndex> liveIn_;
  std::vector<NodeIndex> answers_;
  std::vector<NodeIndex> found_;
  std::vector<BlockIndex> walked_;
  /// Some path of the last walk met no write.
  bool hasEmptyPath_ = false;
  std::uint32_t walk_ = 0;
};

} // namespace

void joinAcrossBlocks(const Listing &listing, const std::vector<BlockWrite> &writes,
                      const std::vector<OpenRead> &reads, ValueFlow &flow) {
  const Groups<BlockWrite> writesOf = byPlace(flow, writes);
  const Groups<OpenRead> readsOf = byPlace(flow, reads);
  ReachingWrites reaching(listing, flow);
  for (std::size_t place = 0; place < readsOf.size(); ++place)
    if (!readsOf[place].empty())
      reaching.resolve(writesOf[place], readsOf[place]);
}

} // namespace mirscope
