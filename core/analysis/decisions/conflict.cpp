#include "analysis/decisions/conflict.h"

#include "analysis/copies/moves.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

/// The result and the source.
std::optional<std::array<Reg, 2>> virtualCopy(const Instr &instr) {
  const std::vector<Operand> &operands = instr.operands();
  if (isa::describe(instr).form != isa::Form::Copy || operands.size() < 2 || !operands[0].isReg() ||
      !operands[1].isReg() || !operands[0].reg().isVirtual() || !operands[1].reg().isVirtual())
    return std::nullopt;
  return std::array{operands[0].reg(), operands[1].reg()};
}

/// How many halves further on a part of `from` lies in `to`, once the copy has joined them.
int shiftOf(Reg from, Reg to) { return int{to.firstHalf} - int{from.firstHalf}; }

HalfMask shifted(HalfMask halves, int by) {
  constexpr int width = 64;
  if (std::abs(by) >= width)
    return 0;
  return by >= 0 ? halves << static_cast<unsigned>(by) : halves >> static_cast<unsigned>(-by);
}

Point endOfSegment(const Segments &segments, Point point) {
  const auto segment = std::ranges::upper_bound(segments, point, {}, &Segment::to);
  return segment != segments.end() && segment->from <= point ? segment->to : point;
}

/// The halves of `written` that the instruction gives a value that `other` may not have.
HalfMask halvesWritten(const Instr &instr, const Interval &written, Reg other, int shift) {
  const auto copy = virtualCopy(instr);
  if (isa::describe(instr).form == isa::Form::ImplicitDef ||
      (copy && (*copy)[1].whole() == other && shiftOf((*copy)[0], (*copy)[1]) == shift))
    return 0;
  HalfMask halves = 0;
  for (const Operand &operand : instr.operands())
    if (operand.isDef && operand.reg().whole() == written.reg)
      halves |= operand.reg().isWhole() ? written.allHalves()
                                        : halfMask(operand.reg().firstHalf, operand.reg().halves);
  return halves;
}

} // namespace

std::optional<Conflict> findConflict(const Listing &listing, const Liveness &liveness, Row row) {
  const auto copy = listing.instr(row) != nullptr ? virtualCopy(*listing.instr(row)) : std::nullopt;
  if (!copy)
    return std::nullopt;
  const auto [to, from] = *copy;
  Conflict conflict{{to.whole(), from.whole()}};
  if (to.whole() == from.whole()) {
    conflict.sentence = "It moves one part of a register to another.";
    return conflict;
  }
  if (liveness.overlapping(to).empty() || liveness.overlapping(from).empty())
    return std::nullopt;
  const Bank toBank = listing.regInfo(to).bank;
  const Bank fromBank = listing.regInfo(from).bank;
  if (crossesBanks(fromBank, toBank)) {
    conflict.sentence =
        fmt::format("It goes from {}s to {}s.", bankName(fromBank), bankName(toBank));
    return conflict;
  }
  for (const auto &[own, other] : {std::pair(from, to), std::pair(to, from)}) {
    const Interval &written = liveness.overlapping(own).front();
    const Interval &live = liveness.overlapping(other).front();
    for (const Row def : written.defs) {
      const Point after = pointAt(def, Slot::Dead);
      const int shift = shiftOf(own, other);
      if (listing.instr(def) == nullptr ||
          (shifted(halvesWritten(*listing.instr(def), written, live.reg, shift), shift) &
           live.liveHalves(after)) == 0)
        continue;
      if (conflict.ranges.empty())
        conflict.sentence =
            fmt::format("{} writes {} in {} while {} is still needed", listing.instr(def)->opcode(),
                        compactName(written.reg), listing.block(listing.blockOf(def)).name(),
                        compactName(live.reg));
      conflict.ranges.push_back(
          {pointAt(def, Slot::Register),
           std::min(endOfSegment(written.segments, after), endOfSegment(live.segments, after))});
    }
  }
  if (conflict.ranges.size() > 1)
    conflict.sentence +=
        fmt::format(", and they conflict at {}", counted(conflict.ranges.size() - 1, "more write"));
  normalize(conflict.ranges);
  conflict.sentence += conflict.ranges.empty()
                           ? "Their ranges do not conflict, and LLVM does not tell why it left it."
                           : ".";
  return conflict;
}

bool interferes(const Interval &placed, const Interval &subject) {
  const Bank bank = placed.bank();
  const bool isPlaced =
      placed.reg.isPhysical() || (placed.assigned && placed.assigned->isPhysical());
  const bool mayUse = subject.info.bank == Bank::Av ? bank == Bank::Vgpr || bank == Bank::Agpr
                                                    : bank == subject.info.bank;
  return isPlaced && mayUse && std::ranges::any_of(subject.segments, [&](const Segment &segment) {
           const auto other =
               std::ranges::upper_bound(placed.segments, segment.from, {}, &Segment::to);
           return other != placed.segments.end() && other->from < segment.to;
         });
}

} // namespace mirscope
