#include "analysis/figures/loops.h"

#include "isa/opcode.h"
#include "isa/timing/kinds.h"

namespace mirscope {

std::vector<LoopFigures> findLoops(const Listing &listing, const AssignedBanks &banks) {
  std::map<BlockIndex, std::pair<LoopFigures, MoveCounts>> byHeader;
  for (const ListedBlock &block : listing.blocks()) {
    if (!block.loopHeader)
      continue;
    auto &[loop, moves] = byHeader[*block.loopHeader];
    loop.header = *block.loopHeader;
    loop.depth = block.loopDepth;
    ++loop.blocks;
    for (Row row = block.firstInstr(); row < block.end; ++row) {
      const std::string_view opcode = listing.instr(row)->opcode();
      if (isa::isDebug(opcode) || isa::isBundleHeader(opcode))
        continue;
      const isa::Kinds kinds = isa::timingOf(opcode).kinds;
      ++loop.instrs;
      loop.mfmas += kinds.meets({isa::Kind::Mfma, isa::Kind::Wmma}) ? 1 : 0;
      (isa::isNop(opcode) ? loop.nops : loop.waits) += kinds.has(isa::Kind::Filler) ? 1 : 0;
      moves.add(listing, banks, row);
    }
  }
  std::vector<LoopFigures> loops;
  loops.reserve(byHeader.size());
  for (auto &[header, counts] : byHeader) {
    auto &[loop, moves] = counts;
    loop.spilled = moves.spills.scalar + moves.spills.vector;
    loop.reloaded = moves.reloads;
    loop.crossBank = moves.loopCrossings;
    loops.push_back(loop);
  }
  return loops;
}

} // namespace mirscope
