#include "analysis/figures/move_counts.h"

#include "analysis/copies/moves.h"

#include <algorithm>

namespace mirscope {

void MoveCounts::add(const Listing &listing, const AssignedBanks &banks, Row row) {
  const std::optional<Moves> moves = findMoves(listing, row);
  if (!moves || moves->dwords.empty())
    return;
  const std::size_t dwords = moves->dwords.size();
  const DwordMove &first = moves->dwords.front();
  const bool isLane = moves->kind == MoveKind::Lane;
  copies += moves->kind == MoveKind::Copy || moves->kind == MoveKind::Move ? dwords : 0;
  reloads += moves->kind == MoveKind::Reload || (isLane && first.from.lane) ? dwords : 0;
  if (moves->kind == MoveKind::Spill || (isLane && first.to.lane)) {
    const Bank bank = banks.of(first.from.reg);
    (bank == Bank::Sgpr || bank == Bank::Special ? spills.scalar : spills.vector) += dwords;
    spills.inMemory += isLane ? 0 : dwords;
  }
  if (listing.loopDepth(row) > 0 && !isLane)
    loopCrossings += std::ranges::count_if(moves->dwords, [&](const DwordMove &move) {
      return crossesBanks(banks.of(move.from.reg), banks.of(move.to.reg));
    });
}

} // namespace mirscope
