#include "check/wave/memory.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

Location alignedDown(Location location) { return {location.space, location.address & ~3ULL}; }

/// The bits of the dword number `index` that an access of so many bytes covers.
std::uint32_t coveredBits(unsigned bytes, std::size_t index) {
  return isa::lowBits(8 * (bytes - (4 * index)));
}

} // namespace

/// Until the frame is laid out, an address that does not come from an object must not reach one.
bool Memory::isStray(const Target &target, unsigned bytes) const {
  const isa::Frame &frame = program_.frame;
  const std::uint64_t address = target.location->address;
  const Marks object = target.marks & mark::object;
  if (target.location->space != Space::Scratch)
    return (target.marks & mark::frame) != 0 && object != 0;
  if (object == 0)
    return frame.owns(address) && (target.marks & mark::frame) == 0 &&
           (!frame.isEntry || program_.namesFrame);
  const auto reached = frame.objectAt(address, bytes);
  return !reached || mark::objectNumbered(*reached) != object;
}

void Memory::findTargets(const Instance &instance, StepIndex step) {
  const Op &op = instance.op;
  targets_.clear();
  store_.eachPair(
      instance.in[0], instance.in[1], op.isVector ? instance.exec : allLanes,
      [&](LaneMask lanes, Word low, Word high) {
        Target &target =
            targets_.emplace_back(Target{lanes, {}, mark::join(low.marks, high.marks)});
        const Space space = op.as<Space>();
        const std::uint32_t highUndefined =
            space == Space::Lds || space == Space::Scratch ? 0 : high.undefined;
        log_.addressing |= target.marks & mark::provenance & ~mark::frame;
        if ((low.undefined | highUndefined) != 0)
          return;
        target.location = Location::of(space, (std::uint64_t{high.bits} << 32U) | low.bits);
        log_.addressing |=
            isReference_ && !inputs_.areValid() && isStray(target, op.detail) ? mark::poison : 0;
        log_.touches.push_back({*target.location, lanes, instance.index, step, log_.fences});
      });
}

Marks Memory::originOf(const Target &target) const {
  const bool isOwn =
      target.location->space == Space::Scratch && program_.frame.owns(target.location->address);
  return isOwn || inputs_.areValid() ? 0 : target.marks & mark::origin;
}

Word Memory::initial(Location location) const {
  const isa::Frame &frame = program_.frame;
  const bool isFresh =
      location.space == Space::Scratch && (frame.isEntry || location.address >= frame.argumentsEnd);
  return isFresh && !inputs_.hasChosen(location) ? Word::unknown() : inputs_.at(location);
}

Value Memory::view(const Instance &instance, const Target &target, Location aligned) {
  if (isForgotten_ && instance.op.readsMemory)
    return {Word{.marks = mark::standIn}};
  const auto found = dwords_.find(aligned.key());
  if (found == dwords_.end())
    return {initial(aligned)};
  const Dword &dword = found->second;
  bool isLoose = dword.isContested || dword.origin != originOf(target) || !instance.op.readsMemory;
  if (aligned.space != Space::Scratch) {
    const Piece first = store_.pieceAt(dword.value, firstLane(dword.writers));
    const LaneMask readers = instance.op.isVector ? target.lanes : instance.exec;
    isLoose |= ((readers & ~dword.writers) | (dword.writers & ~first.lanes)) != 0;
  }
  const Value value =
      instance.op.isVector ? dword.value : Value{store_.at(dword.value, firstLane(instance.exec))};
  return isLoose ? store_.remark(value, mark::loose) : value;
}

void Memory::load(const Instance &instance) {
  const unsigned bytes = instance.op.detail;
  for (std::size_t i = 0; i < instance.out.size(); ++i) {
    pieces_.clear();
    LaneMask lanes = 0;
    for (const Target &target : targets_) {
      lanes |= target.lanes;
      if (!target.location || 4 * i >= bytes) {
        pieces_.push_back({target.lanes, Word::unknown()});
        continue;
      }
      const Location at = *target.location + static_cast<std::int64_t>(4 * i);
      const unsigned shift = 8 * (at.address % 4);
      const std::uint32_t covered = coveredBits(bytes, i);
      const bool straddles = (std::uint64_t{covered} << shift) > allBits;
      const Value first = view(instance, target, alignedDown(at));
      const Value second = straddles ? view(instance, target, alignedDown(at + 4)) : Value{};
      store_.eachPair(first, second, target.lanes, [&](LaneMask some, Word low, Word high) {
        const auto joined = [&](std::uint64_t upper, std::uint32_t lower) {
          return static_cast<std::uint32_t>(((upper << 32U) | lower) >> shift) & covered;
        };
        pieces_.push_back({some,
                           {joined(high.bits, low.bits), joined(high.undefined, low.undefined),
                            (straddles ? mark::join(low.marks, high.marks) : low.marks) |
                                (target.marks & mark::provenance & ~mark::frame)}});
      });
    }
    instance.out[i] = store_.within(lanes, [&] {
      for (const Piece &piece : pieces_)
        store_.add(piece.lanes, piece.word);
    });
  }
}

void Memory::write(Stored stored) {
  if (stored.written == 0)
    return;
  const auto [entry, isNew] = dwords_.try_emplace(stored.location.key());
  Dword &dword = entry->second;
  if (isNew)
    dword = {{initial(stored.location)}, 0, stored.origin};
  dword.isContested |= dword.origin != stored.origin;
  dword.writers |= stored.lanes;
  const Word word = stored.word;
  const Value merged =
      stored.written == allBits ? Value{word} : store_.map(dword.value, [&](Word old) {
        return Word{(old.bits & ~stored.written) | word.bits,
                    (old.undefined & ~stored.written) | word.undefined,
                    mark::join(old.marks, word.marks)};
      });
  dword.value = store_.blend(dword.value, merged, stored.lanes);
  log_.stored.push_back(stored);
}

void Memory::store(const Instance &instance, StepIndex step) {
  const Op &op = instance.op;
  const auto slot = program_.instr(op).syntax().access.slot();
  const StackObject *object = slot ? program_.listing->stackObject(*slot) : nullptr;
  const bool isSpill =
      slot && (object == nullptr || object->isSpillSlot ||
               program_.listing->snapshot().state.registerOf("scavengeFI") == slot);
  for (const Target &target : targets_) {
    log_.hasWildStore |= !target.location;
    for (std::uint16_t read = 2; target.location && read < op.reads && 4U * (read - 2) < op.detail;
         ++read) {
      const Location at = *target.location + (4 * (read - 2));
      const std::uint32_t covered = coveredBits(op.detail, read - 2);
      store_.each(instance.in[read], target.lanes, [&](LaneMask lanes, Word word) {
        for (const unsigned part : {0U, 1U}) {
          const auto placed = [&](std::uint32_t bits) {
            return static_cast<std::uint32_t>(
                (std::uint64_t{bits & covered} << (8 * (at.address % 4))) >> (32 * part));
          };
          write({alignedDown(at + (4 * part)),
                 lanes,
                 placed(covered),
                 {placed(word.bits), placed(word.undefined), word.marks},
                 originOf(target),
                 op.isVolatile,
                 isSpill,
                 step,
                 read});
        }
      });
    }
  }
}

void Memory::run(const Instance &instance, StepIndex step) {
  const Op &op = instance.op;
  if (op.action == Action::Wait) {
    log_.fences.barriers += (op.variant & isa::fence::barrier) != 0 ? 1 : 0;
    log_.fences.acquires += (op.variant & isa::fence::acquires) != 0 ? 1 : 0;
    log_.fences.releases += (op.variant & isa::fence::releases) != 0 ? 1 : 0;
    return;
  }
  findTargets(instance, step);
  if (op.action == Action::Load)
    load(instance);
  else
    store(instance, step);
}

} // namespace mirscope::wave
