/// What each loop spends in one iteration of its own blocks, those of inner loops left out.
///
///   loop   depth   instructions   MFMAs   spilled   reloaded   cross-bank   waits   nops
///   bb.2       1            363      20         0          0           32       3      5
///
/// These are static counts: a block counts once, whether or not an iteration runs it.
#pragma once

#include "analysis/figures/move_counts.h"

namespace mirscope {

struct LoopFigures {
  BlockIndex header{};
  unsigned depth = 0;
  unsigned blocks = 0;
  unsigned instrs = 0;
  /// WMMAs too.
  unsigned mfmas = 0;
  /// These three are dwords.
  unsigned spilled = 0;
  unsigned reloaded = 0;
  unsigned crossBank = 0;
  unsigned waits = 0;
  unsigned nops = 0;
};

struct LoopColumn {
  std::string_view title;
  /// In JSON.
  std::string_view key;
  unsigned LoopFigures::*figure;
};

inline constexpr auto loopColumns =
    std::to_array<LoopColumn>({{"depth", "depth", &LoopFigures::depth},
                               {"blocks", "blocks", &LoopFigures::blocks},
                               {"instructions", "instructions", &LoopFigures::instrs},
                               {"MFMAs", "mfmas", &LoopFigures::mfmas},
                               {"spilled", "spilled", &LoopFigures::spilled},
                               {"reloaded", "reloaded", &LoopFigures::reloaded},
                               {"cross-bank", "cross_bank", &LoopFigures::crossBank},
                               {"waits", "waits", &LoopFigures::waits},
                               {"nops", "nops", &LoopFigures::nops}});

inline constexpr std::string_view loopsLegend =
    "Of each loop's own blocks, without its inner loops. Spills and moves are in dwords.";

/// In the order of their headers.
std::vector<LoopFigures> findLoops(const Listing &listing, const AssignedBanks &banks);

} // namespace mirscope
