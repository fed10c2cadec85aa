#include "analysis/exec_idioms.h"

#include <algorithm>

namespace mirscope {
namespace {

bool hasOpcode(const Listing &listing, Row from, Row to, std::string_view prefix) {
  for (Row row = from; row < to; ++row)
    if (listing.instr(row)->opcode().starts_with(prefix))
      return true;
  return false;
}

bool hasOpcode(const Listing &listing, BlockIndex index, std::string_view prefix) {
  return hasOpcode(listing, listing.block(index).firstInstr(), listing.block(index).end, prefix);
}

} // namespace

bool isLoweredKill(const Listing &listing, Row row) {
  // The scheduler leaves no more than the widening of the live mask between the two.
  constexpr std::size_t reach = 4;
  const ListedBlock &block = listing.block(listing.blockOf(row));
  const bool nearTop = indexOf(row) - indexOf(block.label) <= reach;
  const Row from = nearTop ? block.firstInstr() : idAt<Row>(indexOf(row) - reach);
  if (hasOpcode(listing, from, row, "SI_EARLY_TERMINATE_SCC0"))
    return true;
  if (!nearTop || block.predecessors.size() != 1 ||
      !hasOpcode(listing, block.predecessors[0], "S_CBRANCH_SCC0"))
    return false;
  return std::ranges::any_of(listing.block(block.predecessors[0]).successors, [&](BlockIndex exit) {
    const ListedBlock &other = listing.block(exit);
    return &other != &block && other.successors.empty() && other.block->instrs.size() <= reach &&
           !other.block->instrs.empty() && other.block->instrs[0]->text().starts_with("$exec");
  });
}

bool branchesOnExec(const Listing &listing, Row row) {
  return hasOpcode(listing, row, listing.block(listing.blockOf(row)).end, "S_CBRANCH_EXEC");
}

bool isWaterfall(const Listing &listing, BlockIndex header) {
  return std::ranges::any_of(listing.block(header).predecessors, [&](BlockIndex latch) {
    return listing.block(latch).loopHeader == header &&
           (hasOpcode(listing, latch, "SI_WATERFALL_LOOP") ||
            (hasOpcode(listing, header, "V_READFIRSTLANE_B32") &&
             hasOpcode(listing, header, "S_AND_SAVEEXEC") && hasOpcode(listing, latch, "S_XOR_B") &&
             hasOpcode(listing, latch, "S_CBRANCH_EXECNZ")));
  });
}

bool endsTrip(const Listing &listing, Row row) {
  const ListedBlock &block = listing.block(listing.blockOf(row));
  const auto staysInLoop = [&](BlockIndex to) {
    return listing.block(to).loopDepth >= block.loopDepth;
  };
  if (block.loopDepth == 0 || std::ranges::all_of(block.successors, staysInLoop))
    return false;
  for (Row later = rowAfter(row); later < block.end; ++later)
    if (listing.instr(later)->text().starts_with("$exec"))
      return false;
  return true;
}

} // namespace mirscope
