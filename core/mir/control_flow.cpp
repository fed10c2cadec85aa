#include "mir/control_flow.h"

#include <algorithm>

namespace mirscope {
namespace {

class ControlFlow {
public:
  explicit ControlFlow(std::vector<ListedBlock> &blocks) : blocks_(blocks), rank_(blocks.size()) {}

  std::vector<BlockIndex> run() {
    findOrder();
    findDominators();
    // Inner headers come later in the order, so this meets each loop before those around it.
    std::for_each(order_.rbegin(), order_.rend(), [&](BlockIndex header) { findLoop(header); });
    for (const BlockIndex index : order_)
      at(index).loopDepth = depthOf(index);
    return order_;
  }

private:
  ListedBlock &at(BlockIndex index) { return blocks_[indexOf(index)]; }
  std::size_t rank(BlockIndex index) const { return rank_[indexOf(index)]; }

  void findOrder() {
    std::vector<std::pair<BlockIndex, std::size_t>> path{{BlockIndex{}, 0}};
    blocks_.front().reachable = true;
    while (!path.empty()) {
      auto &[block, visited] = path.back();
      const std::vector<BlockIndex> &successors = at(block).successors;
      if (visited == successors.size()) {
        order_.push_back(block);
        path.pop_back();
      } else if (const BlockIndex next = successors[visited++]; !at(next).reachable) {
        at(next).reachable = true;
        path.emplace_back(next, 0);
      }
    }
    std::ranges::reverse(order_);
    for (std::size_t i = 0; i < order_.size(); ++i)
      rank_[indexOf(order_[i])] = i;
  }

  BlockIndex commonDominator(BlockIndex a, BlockIndex b) {
    while (a != b) {
      BlockIndex &later = rank(a) > rank(b) ? a : b;
      later = *at(later).dominator;
    }
    return a;
  }

  void findDominators() {
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t i = 1; i < order_.size(); ++i) {
        ListedBlock &block = at(order_[i]);
        std::optional<BlockIndex> dominator;
        for (const BlockIndex from : block.predecessors)
          if (from == BlockIndex{} || at(from).dominator)
            dominator = dominator ? commonDominator(*dominator, from) : from;
        changed |= dominator != block.dominator;
        block.dominator = dominator;
      }
    }
  }

  void findLoop(BlockIndex header) {
    std::vector<BlockIndex> work;
    for (const BlockIndex from : at(header).predecessors)
      if (at(from).reachable && rank(from) >= rank(header) &&
          commonDominator(from, header) == header)
        work.push_back(from);
    if (!work.empty())
      at(header).loopHeader = header;
    while (!work.empty()) {
      BlockIndex block = work.back();
      work.pop_back();
      if (!at(block).reachable)
        continue;
      if (!at(block).loopHeader) {
        at(block).loopHeader = header;
      } else {
        block = *at(block).loopHeader;
        while (at(block).outerLoopHeader)
          block = *at(block).outerLoopHeader;
        if (block == header)
          continue;
        at(block).outerLoopHeader = header;
      }
      work.insert(work.end(), at(block).predecessors.begin(), at(block).predecessors.end());
    }
  }

  unsigned depthOf(BlockIndex index) {
    const ListedBlock &block = at(index);
    if (block.loopHeader != index)
      return block.loopHeader ? at(*block.loopHeader).loopDepth : 0;
    return 1 + (block.outerLoopHeader ? at(*block.outerLoopHeader).loopDepth : 0);
  }

  std::vector<ListedBlock> &blocks_;
  std::vector<BlockIndex> order_;
  std::vector<std::size_t> rank_;
};

} // namespace

std::vector<BlockIndex> analyseControlFlow(std::vector<ListedBlock> &blocks) {
  return blocks.empty() ? std::vector<BlockIndex>() : ControlFlow(blocks).run();
}

} // namespace mirscope
