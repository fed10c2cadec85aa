#include "analysis/steps/half_done.h"

#include "isa/opcode.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

bool readsUnwritten(const Listing &listing, const Interval &interval, Row row) {
  const Instr &instr = *listing.instr(row);
  if (isa::isPhi(instr.opcode()) || instr.insideBundle())
    return false;
  const HalfMask live = interval.liveHalves(pointAt(row, Slot::Start));
  return std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
    const Reg reg = operand.isReg() ? operand.reg() : Reg{};
    if (operand.isDef || operand.isUndef || !reg.overlaps(interval.reg))
      return false;
    const HalfMask read = reg.isVirtual() && !reg.isWhole() ? halfMask(reg.firstHalf, reg.halves)
                                                            : interval.allHalves();
    return reg.isVirtual() ? (read & ~live) != 0 : live == 0;
  });
}

/// For each instruction that reads what is unwritten on some path, one such register.
std::map<InstrId, Reg> findUnwrittenReads(AnalysedState state) {
  std::map<InstrId, Reg> reads;
  for (const Interval &interval : state.liveness.intervals) {
    const bool fromEntry = interval.reg.isVirtual() && covers(interval.segments, Point{});
    for (const Row row : interval.uses)
      if (!interval.reg.isStack() && state.listing.instr(row) != nullptr &&
          (fromEntry || readsUnwritten(state.listing, interval, row)))
        reads.try_emplace(state.listing.instr(row)->id(), interval.reg);
  }
  return reads;
}

} // namespace

void trimToSubRanges(Liveness &liveness) {
  for (Interval &interval : liveness.intervals) {
    if (interval.subRanges.empty() || !interval.reg.isVirtual() ||
        !covers(interval.segments, Point{}))
      continue;
    interval.segments.clear();
    for (const SubRange &range : interval.subRanges)
      interval.segments.insert(interval.segments.end(), range.segments.begin(),
                               range.segments.end());
    normalize(interval.segments);
  }
}

std::string findHalfDone(AnalysedState now, AnalysedState before, AnalysedState after) {
  std::map<InstrId, Reg> reads = findUnwrittenReads(now);
  for (const AnalysedState &whole : {before, after})
    if (!reads.empty())
      for (const auto &[id, reg] : findUnwrittenReads(whole))
        reads.erase(id);
  if (reads.empty())
    return {};
  return fmt::format("The edit is half done here: {} is read and not yet written, so there are no "
                     "intervals, pressure or copy chains.",
                     compactName(reads.begin()->second));
}

} // namespace mirscope
