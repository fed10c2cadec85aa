#include "check/history.h"

#include "analysis/tokens.h"

#include <fmt/format.h>
#include <ranges>

namespace mirscope::check {

Spot History::readSpot(StepIndex step, std::size_t read, unsigned lane) const {
  const Access &access = program().reads(recording_.op(step))[read];
  const bool isUpper = access.isLaneBit && lane % launch_.waveSize >= 32;
  return {step,        isUpper ? access.upper : access.cell,
          lane,        read,
          access.part, access.part != Part::Whole};
}

Spot History::execSpot(StepIndex step, unsigned lane) const {
  return {step, lane % launch_.waveSize >= 32 ? execHigh : execLow, lane};
}

std::optional<Write> History::previousWrite(const Spot &spot, StepIndex since) const {
  for (std::size_t step = indexOf(spot.step); step-- > indexOf(since);) {
    const auto writes = program().writes(recording_.op(idAt<StepIndex>(step)));
    for (std::size_t i = writes.size(); i-- > 0;)
      if (writes[i].cell == spot.cell && (writes[i].part == Part::Whole ||
                                          spot.half == Part::Whole || writes[i].part == spot.half))
        return Write{idAt<StepIndex>(step), i};
  }
  return std::nullopt;
}

LaneMask History::reachedLanes(const Write &write) const {
  const Op &op = recording_.op(write.step);
  return program().writes(op)[write.index].isVector
             ? writtenLanes(op, recording_.step(write.step).exec)
             : allLanes;
}

std::optional<Write> History::writer(Spot spot) const {
  while (const auto write = previousWrite(spot)) {
    const Op &op = recording_.op(write->step);
    const bool passesThrough =
        op.action == Action::WriteLane && program().reads(op)[2].cell == spot.cell &&
        (recording_.in(write->step)[1].word.bits ^ spot.lane) % launch_.waveSize != 0;
    if (reaches(*write, spot.lane) && !passesThrough)
      return write;
    spot.step = write->step;
  }
  return std::nullopt;
}

Word History::written(const Write &write, unsigned lane) const {
  return store_.at(recording_.out(write.step)[write.index], lane);
}

Word History::word(const Spot &spot) const {
  if (spot.read)
    return store_.at(recording_.in(spot.step)[*spot.read], spot.lane);
  const auto write = writer(spot);
  return write ? written(*write, spot.lane)
               : store_.at(recording_.initial[indexOf(spot.cell)], spot.lane);
}

std::optional<Location> History::locationOf(StepIndex step, unsigned lane) const {
  for (const Touch &touch :
       std::ranges::equal_range(recording_.memory.touches, step, {}, &Touch::step))
    if (hasLane(touch.lanes, lane))
      return touch.location;
  return std::nullopt;
}

std::vector<const Stored *> History::storesRead(const Write &write, unsigned lane) const {
  std::vector<const Stored *> stores;
  const auto start = locationOf(write.step, lane);
  if (!start)
    return stores;
  const Location first = *start + static_cast<std::int64_t>(4 * write.index);
  const std::uint64_t wanted =
      isa::lowBits(8 * (recording_.op(write.step).detail - (4 * write.index)))
      << (8 * (first.address % 4));
  for (const Stored &stored : std::views::reverse(recording_.memory.stored))
    if (stored.step < write.step && stored.location.key() / 4 == first.key() / 4 &&
        (stored.written & wanted) != 0 && hasLane(stored.lanes, lane))
      stores.push_back(&stored);
  return stores;
}

std::optional<Spot> History::source(const Write &write, const Spot &spot) const {
  const unsigned lane = spot.lane;
  const auto indexedLane = [&] {
    return recording_.in(write.step)[1].word.bits % launch_.waveSize;
  };
  switch (recording_.op(write.step).action) {
  case Action::Move: {
    Spot from = readSpot(write.step, write.index, lane);
    const bool movesHalf =
        program().writes(recording_.op(write.step))[write.index].part != Part::Whole;
    if (!from.isHalf) {
      from.half = movesHalf ? Part::Low : spot.half;
      from.isHalf = movesHalf || spot.isHalf;
    }
    return from;
  }
  case Action::Calculate: {
    const isa::Calculation &calculation = program().calculation(recording_.op(write.step));
    for (const isa::Element &element : calculation.elements)
      if (const isa::Field &from = element.sources[0];
          calculation.onlyCopies && element.result.offset == 32 * write.index &&
          from.bits == element.result.bits && from.offset % 32 == 0 &&
          (from.bits == 32 || calculation.elements.size() == 1)) {
        Spot whole = readSpot(write.step, from.offset / 32, lane);
        whole.half = whole.isHalf ? whole.half : spot.half;
        return whole;
      }
    return std::nullopt;
  }
  case Action::Load: {
    const std::vector<const Stored *> stores = storesRead(write, lane);
    if (stores.empty())
      return std::nullopt;
    Spot from = readSpot(stores.front()->step, stores.front()->read, lane);
    from.half = from.isHalf ? from.half : spot.half;
    return from;
  }
  case Action::ReadLane:
    return readSpot(write.step, 0, indexedLane());
  case Action::ReadFirstLane:
    return readSpot(write.step, 0, firstLane(recording_.step(write.step).exec));
  case Action::WriteLane:
    return readSpot(write.step, indexedLane() == lane % launch_.waveSize ? 0 : 2, lane);
  default:
    return std::nullopt;
  }
}

std::vector<Hop> History::trace(Spot spot) const {
  std::vector<Hop> hops;
  while (true) {
    const bool isUndef = spot.read && program().reads(recording_.op(spot.step))[*spot.read].isUndef;
    const bool isFixed = isUndef || program().cell(spot.cell).isConstant;
    hops.push_back({spot, isFixed ? std::nullopt : writer(spot)});
    const auto next = hops.back().writer ? source(*hops.back().writer, spot) : std::nullopt;
    if (!next)
      return hops;
    spot = *next;
  }
}

std::string History::name(StepIndex step) const {
  if (recording_.op(step).effect == Effect::Result)
    return "the end of the function";
  const auto main = program().mainOps[indexOf(recording_.op(step).row)];
  const Op &op = main && !recording_.op(step).isMain ? program().op(*main) : recording_.op(step);
  const Instr &own = instr(step);
  if (own.operands().empty() || !own.operands().front().isReg())
    return std::string(own.opcode());
  const auto results = program().writes(op);
  const bool hasOwnResult = !results.empty() && results.front().operand < own.operands().size();
  const Operand &first = own.operands()[hasOwnResult ? results.front().operand : 0];
  if (op.isSpill())
    return fmt::format("the {} of {}", first.isDef ? "reload" : "spill", compactName(first.reg()));
  if (op.action != Action::Move || op.moveKind == isa::MoveKind::None || !first.isDef ||
      first.reg().file == RegFile::Exec)
    return std::string(own.opcode());
  return fmt::format("the {} {}", op.moveKind == isa::MoveKind::Phi ? "PHI of" : "copy to",
                     compactName(first.reg()));
}

std::string History::place(StepIndex step) const {
  const Listing &listing = *program().listing;
  const BlockIndex block = listing.blockOf(recording_.op(step).row);
  std::size_t visits = 0;
  std::size_t iteration = 0;
  for (const Recording::Visit &visit : recording_.path)
    if (visit.block == block && visit.hasLanes) {
      ++visits;
      iteration += visit.firstStep <= step ? 1 : 0;
    }
  const std::string label = listing.block(block).name();
  return visits > 1 && iteration > 0 ? fmt::format("iteration {} of {}", iteration, label) : label;
}

std::string History::describe(const Hop &origin, Detail detail) const {
  const Cell &cell = program().cell(origin.spot.cell);
  if (origin.writer) {
    const Op &op = recording_.op(origin.writer->step);
    const std::string where = fmt::format(
        "{} in {}",
        detail == Detail::Brief ? name(origin.writer->step)
                                : rowText(*program().listing, op.row, TextStyle::Compact),
        place(origin.writer->step));
    if (written(*origin.writer, origin.spot.lane).undefined == allBits)
      return fmt::format("an undefined value from {}", where);
    const Access &access = program().writes(op)[origin.writer->index];
    const bool onlySetsSccToo =
        op.writes == 2 && origin.writer->index == 0 &&
        program().cell(program().writes(op)[1].cell).reg.file == RegFile::Scc;
    const bool isPart =
        op.writes > 1 && !onlySetsSccToo && cell.reg.file != RegFile::None && !access.isMask;
    return fmt::format("the {} of {}", isPart ? compactName(cell.reg) : "result", where);
  }
  if (word(origin.spot).undefined == allBits)
    return "an undefined value";
  if (!cell.isConstant)
    return fmt::format("{} as it was on entry",
                       cell.reg.file == RegFile::None ? "$exec" : compactName(cell.reg));
  if (!cell.initial.has(mark::exact))
    return "an address";
  return fmt::format("the constant {}", static_cast<std::int32_t>(cell.initial.bits));
}

std::string History::describe(const Spot &spot, Detail detail) const {
  const Hop origin = trace(spot).back();
  std::string value = describe(origin, detail);
  const Word made = origin.writer ? written(*origin.writer, origin.spot.lane) : word(origin.spot);
  const bool isMadeAsHalf =
      origin.writer &&
      program().writes(recording_.op(origin.writer->step))[origin.writer->index].part !=
          Part::Whole;
  if (!origin.spot.isHalf || isMadeAsHalf || made.undefined == allBits ||
      (program().cell(origin.spot.cell).isConstant && origin.spot.half == Part::Low))
    return value;
  return fmt::format("the {} half of {}", origin.spot.half == Part::High ? "high" : "low", value);
}

} // namespace mirscope::check
