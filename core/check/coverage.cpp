#include "check/coverage.h"

#include <algorithm>

namespace mirscope::check {

Coverage::Coverage(const Pairing &pairing) : isWanted_(pairing.after().blocks.size()) {
  const Listing &before = *pairing.before().listing;
  const Listing &after = *pairing.after().listing;
  for (std::size_t i = 0; i < isWanted_.size(); ++i) {
    const ListedBlock &block = after.blocks()[i];
    const auto old = before.findBlock(block.block->header.id);
    isWanted_[i] =
        block.reachable && (!old || before.block(*old).block->instrs != block.block->instrs);
  }
  const auto kept = [&](BlockIndex block) {
    return after.findBlock(before.block(block).block->header.id);
  };
  for (std::size_t i = 0; i < before.blocks().size(); ++i) {
    const auto from = idAt<BlockIndex>(i);
    for (const BlockIndex to : before.block(from).successors)
      if (const auto source = kept(from), target = kept(to);
          source && target && std::ranges::count(after.block(*source).successors, *target) == 0)
        untaken_.emplace(from, to);
  }
}

void Coverage::add(const Trial &trial) {
  for (const Recording::Visit &visit : trial.after().path)
    if (visit.hasLanes)
      isWanted_[indexOf(visit.block)] = false;
  const std::vector<Recording::Visit> &path = trial.before().path;
  for (std::size_t i = 1; i < path.size() && !untaken_.empty(); ++i)
    untaken_.erase({path[i - 1].block, path[i].block});
}

bool Coverage::isComplete() const {
  return untaken_.empty() && std::ranges::find(isWanted_, true) == isWanted_.end();
}

} // namespace mirscope::check
