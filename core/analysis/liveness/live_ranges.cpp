#include "analysis/liveness/live_ranges.h"

#include <algorithm>
#include <utility>

namespace mirscope {

LiveRangeSolver::LiveRangeSolver(const Listing &listing)
    : listing_(listing), facts_(listing.blocks().size()), listedFor_(facts_.size()) {}

Segments LiveRangeSolver::subRange(const RegisterAccesses &entry, HalfMask halves) {
  events_.clear();
  for (const Access &access : entry.accesses)
    if ((access.halves & halves) != 0 && access.kind != Access::Kind::Keep)
      events_.push_back(access);
  return solve(entry, Unwritten::Dead);
}

Segments LiveRangeSolver::mainRange(const RegisterAccesses &entry) {
  events_.clear();
  for (const Access &access : entry.accesses) {
    if (access.kind != Access::Kind::Forget)
      events_.push_back(access);
    if (access.kind == Access::Kind::Keep)
      events_.back().kind = Access::Kind::Read;
  }
  return solve(entry, entry.reg.isVirtual() ? Unwritten::Live : Unwritten::Dead);
}

LiveRangeSolver::BlockFacts &LiveRangeSolver::facts(BlockIndex block) {
  BlockFacts &facts = facts_[indexOf(block)];
  if (facts.stamp != stamp_) {
    facts = {.stamp = stamp_};
    touched_.push_back(block);
  }
  return facts;
}

Segments LiveRangeSolver::solve(const RegisterAccesses &entry, Unwritten unwritten) {
  ++stamp_;
  touched_.clear();
  for (std::uint32_t i = 0; i < events_.size(); ++i) {
    const Access &event = events_[i];
    const BlockIndex index = listing_.blockOf(rowAt(event.point));
    BlockFacts &block = facts(index);
    if (block.first == block.last)
      block.first = i;
    block.last = i + 1;
    if (event.kind != Access::Kind::Read) {
      block.overwrites = true;
      block.definedOut = event.kind == Access::Kind::Write;
    } else if (!block.overwrites && !std::exchange(block.neededIn, true)) {
      work_.push_back(index);
    }
  }
  spreadNeeds(entry);
  if (unwritten == Unwritten::Dead)
    spreadDefinitions();
  else
    for (const BlockIndex block : touched_)
      facts(block).definedIn = facts(block).neededIn;
  sortTouched();
  Segments segments;
  for (const BlockIndex block : touched_)
    addSegments(block, segments);
  return segments;
}

void LiveRangeSolver::sortTouched() {
  constexpr std::size_t fewBlocksForEach = 16;
  if (facts_.size() > fewBlocksForEach * touched_.size()) {
    std::ranges::sort(touched_);
    return;
  }
  touched_.clear();
  for (std::size_t i = 0; i < facts_.size(); ++i)
    if (facts_[i].stamp == stamp_)
      touched_.push_back(idAt<BlockIndex>(i));
}

void LiveRangeSolver::spreadNeeds(const RegisterAccesses &entry) {
  if (entry.liveInto)
    for (const BlockIndex index : *entry.liveInto)
      listedFor_[indexOf(index)] = stamp_;
  while (!work_.empty()) {
    const BlockIndex index = work_.back();
    work_.pop_back();
    // A read of a tuple may take in a dword that holds nothing of interest; LLVM's list knows.
    if (entry.liveInto && listedFor_[indexOf(index)] != stamp_) {
      facts(index).neededIn = false;
      continue;
    }
    for (const BlockIndex from : listing_.block(index).predecessors) {
      BlockFacts &block = facts(from);
      block.neededOut = true;
      if (!block.overwrites && !std::exchange(block.neededIn, true))
        work_.push_back(from);
    }
  }
}

void LiveRangeSolver::spreadDefinitions() {
  for (const BlockIndex index : touched_)
    if (facts_[indexOf(index)].definedOut && facts_[indexOf(index)].neededOut)
      work_.push_back(index);
  while (!work_.empty()) {
    const BlockIndex index = work_.back();
    work_.pop_back();
    for (const BlockIndex to : listing_.block(index).successors) {
      BlockFacts &block = facts_[indexOf(to)];
      if (block.stamp == stamp_ && block.neededIn && !std::exchange(block.definedIn, true) &&
          !block.overwrites)
        work_.push_back(to);
    }
  }
}

void LiveRangeSolver::addSegments(BlockIndex index, Segments &segments) {
  const BlockFacts &block = facts_[indexOf(index)];
  const Point end = pointAt(listing_.block(index).end, Slot::Start);
  const auto cover = [&](Point from, Point to) {
    if (!segments.empty() && segments.back().to >= from)
      segments.back().to = std::max(segments.back().to, to);
    else
      segments.push_back({from, to});
  };
  bool defined = block.definedIn;
  Point since = pointAt(listing_.block(index).label, Slot::Start);
  for (std::uint32_t i = block.first; i < block.last; ++i) {
    const Access &event = events_[i];
    if (event.kind == Access::Kind::Read) {
      if (defined)
        cover(since, event.atBlockEnd ? end : event.point);
      continue;
    }
    defined = event.kind == Access::Kind::Write;
    since = event.point;
    // A live-in that nothing reads holds no register.
    if (defined && slotAt(since) != Slot::Start)
      cover(since, pointAt(rowAt(since), Slot::Dead));
  }
  if (defined && block.neededOut)
    cover(since, end);
}

} // namespace mirscope
