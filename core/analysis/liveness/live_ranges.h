/// Finds where some halves of one register are live: between a write that can reach and a read that
/// can be reached. The work grows with the blocks that the value is live in, not with the function.
#pragma once

#include "analysis/liveness/accesses.h"

namespace mirscope {

class LiveRangeSolver {
public:
  explicit LiveRangeSolver(const Listing &listing);

  /// The range of `halves`, which every access must name entirely or not at all.
  Segments subRange(const RegisterAccesses &entry, HalfMask halves);

  /// LLVM's main range, in which a write to a part also reads the register.
  Segments mainRange(const RegisterAccesses &entry);

private:
  /// What a register is where a read lies ahead but no write behind. LLVM's main ranges say live.
  enum class Unwritten : std::uint8_t { Dead, Live };

  struct BlockFacts {
    /// The solve that these belong to, so that nothing is cleared between solves.
    std::uint32_t stamp = 0;
    /// Its accesses, as positions in `events_`.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    bool overwrites = false;
    bool neededIn = false;
    bool neededOut = false;
    bool definedIn = false;
    bool definedOut = false;
  };

  BlockFacts &facts(BlockIndex block);
  Segments solve(const RegisterAccesses &entry, Unwritten unwritten);
  void sortTouched();
  void spreadNeeds(const RegisterAccesses &entry);
  void spreadDefinitions();
  void addSegments(BlockIndex block, Segments &segments);

  const Listing &listing_;
  std::vector<Access> events_;
  std::vector<BlockFacts> facts_;
  /// By block: the last solve whose register it lists as live in.
  std::vector<std::uint32_t> listedFor_;
  std::vector<BlockIndex> touched_;
  std::vector<BlockIndex> work_;
  std::uint32_t stamp_ = 0;
};

} // namespace mirscope
