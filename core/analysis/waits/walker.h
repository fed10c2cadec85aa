/// Follows every path from one instruction, for as long as something that it began goes on.
#pragma once

#include "mir/listing.h"

#include <algorithm>
#include <ranges>

namespace mirscope::waits {

/// How far that has come along one path.
struct Progress {
  unsigned distance = 0;
  /// The same without the instructions that only fill time.
  unsigned bareDistance = 0;
  /// The third instruction of a hazard that has one, once it is passed.
  std::optional<Row> middle;
  bool isCured = false;

  /// Whether all that a path finds with `other`, it finds with this too.
  bool covers(const Progress &other) const {
    return distance <= other.distance && middle.has_value() == other.middle.has_value() &&
           isCured == other.isCured;
  }
};

enum class Onward : std::uint8_t { Go, LeavePath, Stop };

class Walker {
public:
  explicit Walker(const Listing &listing) : listing_(listing), lastSeen_(listing.blocks().size()) {}

  /// Calls `visit(row, progress)` for the instructions after `start`, which may be a label. False
  /// where it gave up after `mostRows`.
  template <class Visit> bool walk(Row start, Progress progress, unsigned mostRows, Visit visit) {
    trail_.clear();
    for (const Arrival &arrival : seen_)
      lastSeen_[indexOf(arrival.block)] = 0;
    seen_.clear();
    forks_.assign(1, {start, progress, 0});
    while (!forks_.empty()) {
      Fork fork = forks_.back();
      forks_.pop_back();
      trail_.resize(fork.trailLength);
      const ListedBlock &block = listing_.block(listing_.blockOf(fork.after));
      Onward onward = Onward::Go;
      for (Row row = rowAfter(fork.after); row < block.end && onward == Onward::Go; ++row) {
        if (mostRows-- == 0)
          return false;
        onward = visit(row, fork.progress);
        trail_.push_back(row);
      }
      if (onward == Onward::Stop)
        return true;
      if (onward == Onward::Go)
        branch(block, fork.progress);
    }
    return true;
  }

  /// During a visit: the instructions between the start and it.
  std::span<const Row> trail() const { return trail_; }

  /// During a visit: the blocks from that of `start` on.
  std::vector<BlockIndex> path(Row start, Row visited) const {
    std::vector<BlockIndex> blocks{listing_.blockOf(start)};
    const auto reach = [&](Row row) {
      if (row == listing_.block(listing_.blockOf(row)).firstInstr() &&
          (row != rowAfter(start) || blocks.size() > 1))
        blocks.push_back(listing_.blockOf(row));
    };
    std::ranges::for_each(trail_, reach);
    reach(visited);
    return blocks;
  }

private:
  struct Fork {
    Row after;
    Progress progress;
    std::size_t trailLength;
  };

  struct Arrival {
    BlockIndex block;
    Progress progress;
    /// The one before it at this block, as in `lastSeen_`.
    std::uint32_t earlier;
  };

  bool isCovered(BlockIndex block, const Progress &progress) const {
    for (std::uint32_t at = lastSeen_[indexOf(block)]; at > 0; at = seen_[at - 1].earlier)
      if (seen_[at - 1].progress.covers(progress))
        return true;
    return false;
  }

  void branch(const ListedBlock &block, const Progress &progress) {
    for (const BlockIndex next : std::views::reverse(block.successors))
      if (!isCovered(next, progress)) {
        seen_.push_back({next, progress, lastSeen_[indexOf(next)]});
        lastSeen_[indexOf(next)] = seen_.size();
        forks_.push_back({listing_.block(next).label, progress, trail_.size()});
      }
  }

  const Listing &listing_;
  std::vector<Row> trail_;
  std::vector<Arrival> seen_;
  /// By block: a position in `seen_` from 1, or 0.
  std::vector<std::uint32_t> lastSeen_;
  std::vector<Fork> forks_;
};

} // namespace mirscope::waits
