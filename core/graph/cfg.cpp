#include "graph/cfg.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::graph {
namespace {

RegionIndex mainRegion(const ExecRegions &exec, const ListedBlock &block) {
  std::map<RegionIndex, std::size_t> rows{{exec.rows[indexOf(block.label)], 0}};
  for (Row row = block.firstInstr(); row != block.end; ++row)
    ++rows[exec.rows[indexOf(row)]];
  return std::ranges::max_element(rows, {}, [](const auto &entry) { return entry.second; })->first;
}

struct Edits {
  DiffCounts changes;
  bool added = false;
};

void countLine(const DiffLine &line, bool isLabel, Edits &block) {
  if (isLabel) {
    block.added = line.change == Change::Inserted;
    block.changes.blocks += block.added ? 0 : 1;
  } else if (line.change == Change::Inserted) {
    ++block.changes.inserted;
  } else if (line.change == Change::Removed) {
    ++block.changes.removed;
  } else if (line.change == Change::Changed) {
    ++block.changes.changed;
  } else {
    ++block.changes.moved;
  }
}

std::vector<Edits> editsByBlock(const PassView &view) {
  const Listing &before = view.before();
  const Listing &after = view.after();
  std::vector<Edits> blocks(after.blocks().size());
  for (const DiffLine &line : view.diff().lines) {
    if (line.change == Change::Same)
      continue;
    if (line.after) {
      countLine(line, after.instr(*line.after) == nullptr,
                blocks[indexOf(after.blockOf(*line.after))]);
      continue;
    }
    const Instr *instr = before.instr(*line.before);
    const auto home = after.findBlock(before.block(before.blockOf(*line.before)).block->header.id);
    if (instr == nullptr || !home)
      continue;
    // A move inside a block is counted once, where it arrives.
    if (const auto now = after.rowOf(instr->id()); !now || after.blockOf(*now) != *home)
      countLine(line, false, blocks[indexOf(*home)]);
  }
  return blocks;
}

CfgBlock markBlock(const PassView &view, BlockIndex index, const Edits &edits) {
  const ListedBlock &block = view.after().block(index);
  const std::size_t size = block.block->instrs.size();
  CfgBlock marks{.region = mainRegion(view.exec(), block),
                 .size = fmt::format("{} instruction{}{}", size, size == 1 ? "" : "s",
                                     block.reachable ? "" : ", unreachable")};
  if (block.loopHeader == index)
    marks.loop = fmt::format("loop header, depth {}", block.loopDepth);
  else if (block.loopHeader)
    marks.loop = fmt::format("in loop {}, depth {}", view.after().block(*block.loopHeader).name(),
                             block.loopDepth);
  if (const ExecRegion &region = view.exec().region(marks.region); region.kind != RegionKind::Entry)
    marks.exec = fmt::format("{}: {}", regionKindName(region.kind), region.mask);
  if (edits.added)
    marks.change = "new";
  else if (const std::string summary = edits.changes.summary(); !summary.empty())
    marks.change = "changed: " + summary;
  return marks;
}

} // namespace

Cfg findCfg(const PassView &view) {
  const Listing &listing = view.after();
  const std::size_t count = listing.blocks().size();
  // Blocks that cannot be reached come last, in their layout order.
  std::vector<std::size_t> order(count);
  for (std::size_t i = 0; i < count; ++i)
    order[i] = count + i;
  for (std::size_t i = 0; i < listing.reversePostOrder().size(); ++i)
    order[indexOf(listing.reversePostOrder()[i])] = i;
  const std::vector<Edits> edits = editsByBlock(view);
  Cfg cfg;
  for (const ListedBlock &block : listing.blocks()) {
    const std::size_t from = cfg.blocks.size();
    cfg.blocks.push_back(markBlock(view, idAt<BlockIndex>(from), edits[from]));
    for (const BlockIndex to : block.successors)
      cfg.edges.push_back(
          {from, indexOf(to),
           order[indexOf(to)] <= order[from] && listing.block(to).reachable == block.reachable});
  }
  return cfg;
}

} // namespace mirscope::graph
