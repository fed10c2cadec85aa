#include "analysis/copies/value_trail.h"

#include "isa/decoder.h"

#include <algorithm>
#include <set>

namespace mirscope {
namespace {

Place firstDwordOf(Place place) { return {place.reg.part(0), place.lane}; }

} // namespace

ValueTrails::ValueTrails(const Listing &listing) : listing_(listing) {
  for (Row row{}; row != listing.end(); ++row)
    if (const Instr *instr = listing.instr(row);
        instr != nullptr && !isa::isBundleHeader(instr->opcode()))
      noteWrites(row);
}

void ValueTrails::noteWrites(Row row) {
  const auto note = [&](Place place) {
    std::vector<Row> &rows = writes_[place];
    if (rows.empty() || rows.back() != row)
      rows.push_back(row);
  };
  const Instr &instr = *listing_.instr(row);
  for (const Operand &operand : instr.operands())
    if (operand.isDef && !isa::onlyMarksLiveness(instr, operand))
      for (unsigned i = 0; i < std::max(listing_.regInfo(operand.reg()).dwords(), 1U); ++i)
        note({operand.reg().part(i)});
  if (const std::optional<Moves> moves = findMoves(listing_, row))
    for (const DwordMove &move : moves->dwords)
      note(firstDwordOf(move.to));
}

std::vector<Row> ValueTrails::reaching(BlockIndex block, Row end, Place place) const {
  const auto writes = writes_.find(place);
  if (writes == writes_.end())
    return {};
  if (place.reg.isVirtual() && writes->second.size() == 1)
    return writes->second;
  std::vector<Row> found;
  std::vector<bool> seen(listing_.blocks().size());
  std::vector<std::pair<BlockIndex, Row>> work{{block, end}};
  while (!work.empty()) {
    const auto [index, limit] = work.back();
    work.pop_back();
    const auto next = std::ranges::lower_bound(writes->second, limit);
    if (next != writes->second.begin() && *std::prev(next) > listing_.block(index).label) {
      found.push_back(*std::prev(next));
      continue;
    }
    for (const BlockIndex predecessor : listing_.block(index).predecessors)
      if (!seen[indexOf(predecessor)]) {
        seen[indexOf(predecessor)] = true;
        work.emplace_back(predecessor, listing_.block(predecessor).end);
      }
  }
  std::ranges::sort(found, {}, [&](Row row) { return std::pair(listing_.loopDepth(row), row); });
  return found;
}

ValueTrail ValueTrails::follow(BlockIndex block, Row end, Place place) const {
  struct Visit {
    Row row;
    Place place;
    std::size_t depth;
  };
  std::vector<Visit> work;
  std::set<std::pair<Row, Place>> seen;
  ValueTrail trail;
  const auto visitWrites = [&](BlockIndex from, Row limit, Place wanted) {
    for (const Row row : reaching(from, limit, firstDwordOf(wanted)))
      if (seen.emplace(row, firstDwordOf(wanted)).second)
        work.push_back({row, firstDwordOf(wanted), trail.moves.size()});
  };
  visitWrites(block, end, place);
  while (!work.empty()) {
    trail.oneOfSeveral = trail.oneOfSeveral || work.size() > 1;
    const Visit visit = work.back();
    work.pop_back();
    trail.moves.resize(visit.depth);
    std::vector<DwordMove> inputs = findMoves(listing_, visit.row).value_or(Moves{}).dwords;
    std::erase_if(inputs,
                  [&](const DwordMove &move) { return firstDwordOf(move.to) != visit.place; });
    if (inputs.empty()) {
      trail.computed = visit.row;
      trail.place = visit.place;
      break;
    }
    trail.moves.push_back(visit.row);
    std::ranges::stable_sort(inputs, {}, [&](const DwordMove &move) {
      return move.edge ? listing_.block(*move.edge).loopDepth : 0;
    });
    for (const DwordMove &move : inputs)
      visitWrites(move.edge.value_or(listing_.blockOf(visit.row)),
                  move.edge ? listing_.block(*move.edge).end : visit.row, move.from);
  }
  return trail;
}

ValueTrail ValueTrails::into(Row row, Place place) const {
  return follow(listing_.blockOf(row), row, place);
}

ValueTrail ValueTrails::outOf(Row row, Place place) const {
  return follow(listing_.blockOf(row), rowAfter(row), place);
}

} // namespace mirscope
