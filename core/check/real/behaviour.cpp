#include "check/real/behaviour.h"

#include <algorithm>
#include <map>

namespace mirscope::check {
namespace {

using Stores = std::vector<const Stored *>;

bool goesByRegister(Effect effect) { return effect == Effect::Call || effect == Effect::Return; }

/// Of one lane's stores to a dword, those to one byte that another thread can count on seeing.
Stores versionsOf(const Stores &stores, unsigned lane, std::uint32_t byte) {
  Stores versions;
  for (const Stored *stored : stores) {
    if (!hasLane(stored->lanes, lane) || (stored->written & byte) == 0)
      continue;
    if (!versions.empty() && !versions.back()->isOrdered)
      versions.pop_back();
    versions.push_back(stored);
  }
  return versions;
}

bool isContested(const Stores &stores) {
  return std::ranges::any_of(
      stores, [&](const Stored *it) { return it->origin != stores.front()->origin; });
}

Word narrowed(Word word, std::uint32_t bits) {
  const unsigned shift = std::countr_zero(bits);
  return {(word.bits & bits) >> shift, (word.undefined & bits) >> shift, word.marks};
}

class Comparer {
public:
  Comparer(const Behaviour &before, const Behaviour &after, const ValueStore &store,
           const Inputs &inputs, Marks placed)
      : before_(before), after_(after), store_(store), inputs_(inputs), placed_(placed),
        doubts_(doubtsOf(before.steering, after.steering, placed)) {}

  Comparison run() {
    compareEffects();
    std::map<Location, std::array<Stores, 2>> dwords;
    for (const Behaviour *side : {&before_, &after_})
      for (const Stored &stored : side->stored)
        dwords[stored.location].at(side == &before_ ? 0 : 1).push_back(&stored);
    for (const auto &[location, stores] : dwords)
      compareDword(stores[0], stores[1]);
    return result_;
  }

private:
  /// A wrong value says more than a store that is in the wrong place.
  void note(Mismatch mismatch) {
    mismatch.doubts |= doubts_;
    const auto rank = [](const Mismatch &it) {
      return std::tuple(it.doubts != 0, (it.doubts & ~mark::standIn) != 0,
                        it.kind == Mismatch::Kind::MissingStore, it.after);
    };
    std::optional<Mismatch> &best = result_.mismatch;
    if (best && rank(mismatch) == rank(*best) && mismatch.kind == best->kind &&
        mismatch.readAfter == best->readAfter && mismatch.before == best->before &&
        mismatch.readBefore == best->readBefore)
      mismatch.lanes |= best->lanes;
    if (!best || rank(mismatch) < rank(*best) ||
        (rank(mismatch) == rank(*best) && firstLane(mismatch.lanes) < firstLane(best->lanes)))
      best = mismatch;
    else if ((mismatch.lanes & best->lanes) == best->lanes && rank(mismatch) == rank(*best))
      best->lanes = mismatch.lanes;
  }

  /// `mismatch` says where the words are from.
  void compareWords(Word was, Word is, Mismatch mismatch) {
    if (was.has(mark::poison))
      return;
    result_.observed |= was.undefined == 0 || was.bits != 0;
    if (refines(was, is))
      return;
    // A call or a return does not say that it takes only 16 bits of a register.
    if (!mismatch.location && before_.recording != nullptr && was.has(mark::padded) &&
        refines(extract(was, Part::Low), extract(is, Part::Low)))
      mismatch.doubts |= mark::padded;
    mismatch.was = was;
    mismatch.is = {is.bits & ~was.undefined, is.undefined & ~was.undefined, is.marks};
    mismatch.doubts |= doubtsOf(was.marks, is.marks, placed_);
    note(mismatch);
  }

  void compareByte(const Stores &was, const Stores &is, std::uint32_t byte, Mismatch mismatch) {
    // A store of what was there already is as good as none.
    if (was.empty() || is.empty()) {
      const Stored &only = was.empty() ? *is.back() : *was.back();
      const Word initial = narrowed(inputs_.at(only.location), byte);
      const Word stored = narrowed(only.word, byte);
      const bool isNone = was.empty() ? refines(initial, stored)
                                      : refines(stored, initial) || stored.has(mark::poison);
      // A call that cannot be evaluated may give `undef`, which need not be stored.
      const bool mayBeUndefined =
          is.empty() && stored.has(mark::standIn) &&
          (before_.recording == nullptr || before_.recording->program->isGeneric);
      mismatch.kind = was.empty() ? Mismatch::Kind::ExtraStore : Mismatch::Kind::MissingStore;
      mismatch.doubts |=
          (was.empty() ? before_ : after_).isOpen || mayBeUndefined ? mark::standIn : 0;
      (was.empty() ? mismatch.after : mismatch.before) = only.step;
      (was.empty() ? mismatch.readAfter : mismatch.readBefore) = only.read;
      (was.empty() ? mismatch.is : mismatch.was) = narrowed(only.word, only.written);
      mismatch.location = only.location + (std::countr_zero(only.written) / 8);
      if (!isNone)
        note(mismatch);
      return;
    }
    for (std::size_t back = 1; back <= (was.size() == is.size() ? is.size() : 1); ++back) {
      const Stored &old = *was[was.size() - back];
      const Stored &now = *is[is.size() - back];
      mismatch.before = old.step;
      mismatch.after = now.step;
      mismatch.readBefore = old.read;
      mismatch.readAfter = now.read;
      const bool agrees = refines(narrowed(old.word, byte), narrowed(now.word, byte));
      const std::uint32_t shown = agrees ? byte : old.written & now.written;
      mismatch.location = now.location + (std::countr_zero(shown) / 8);
      compareWords(narrowed(old.word, shown), narrowed(now.word, shown), mismatch);
    }
  }

  void compareDword(const Stores &was, const Stores &is) {
    LaneMask rest = 0;
    for (const Stores *side : {&was, &is})
      for (const Stored *stored : *side)
        rest |= stored->lanes;
    // What the IR does out of sight, the code may do by a plain store.
    const bool mayHaveMore = before_.isOpen && is.size() > was.size();
    const Marks doubts =
        (isContested(was) || isContested(is) ? mark::loose : 0) | (mayHaveMore ? mark::standIn : 0);
    while (rest != 0) {
      const unsigned lane = firstLane(rest);
      LaneMask alike = rest;
      for (const Stores *side : {&was, &is})
        for (const Stored *stored : *side)
          alike &= hasLane(stored->lanes, lane) ? stored->lanes : ~stored->lanes;
      for (std::uint32_t byte = 0xFF; byte != 0; byte <<= 8U)
        if (const Stores old = versionsOf(was, lane, byte), now = versionsOf(is, lane, byte);
            !old.empty() || !now.empty())
          compareByte(old, now, byte, {.doubts = doubts, .lanes = alike});
      rest &= ~alike;
    }
  }

  /// The read after the pass that stands for one before it.
  std::optional<std::size_t> counterpart(const Handed &was, const Handed &is,
                                         std::size_t read) const {
    if (!was.step || !goesByRegister(was.effect) ||
        (was.effect == Effect::Return && was.signature == is.signature))
      return read;
    const Program &earlier = *before_.recording->program;
    const Program &later = *after_.recording->program;
    const Reg reg = earlier.cell(earlier.reads(before_.recording->op(*was.step))[read].cell).reg;
    const auto reads = later.reads(after_.recording->op(*is.step));
    for (std::size_t i = reads.size(); reg.isPhysical() && i-- > 0;)
      if (later.cell(reads[i].cell).reg == reg)
        return i;
    return std::nullopt;
  }

  static bool mayBeReadInPart(const Recording &side, const Handed &handed, std::size_t read) {
    const Access &access = side.program->reads(side.op(*handed.step))[read];
    return access.mayBeReadInPart || access.part != Part::Whole;
  }

  void compareHanded(const Handed &was, const Handed &is) {
    Mismatch mismatch{.before = was.step, .after = is.step};
    if (was.step && was.exec != 0 && is.exec != 0 && was.exec != is.exec)
      return note({.kind = Mismatch::Kind::Lanes,
                   .lanes = was.exec ^ is.exec,
                   .before = was.step,
                   .after = is.step});
    result_.observed |= was.values.empty();
    const Program &later = *after_.recording->program;
    const Op &op = after_.recording->op(*is.step);
    for (std::size_t read = 0; read < was.values.size(); ++read) {
      const auto other = counterpart(was, is, read);
      if (!other)
        continue;
      const Access &access = later.reads(op)[*other];
      mismatch.readBefore = read;
      mismatch.readAfter = *other;
      // Of an instruction that is not known, neither is which bits it reads.
      const bool isPlain =
          was.effect >= Effect::Export && (was.effect != Effect::Call || access.isVector);
      mismatch.doubts = isPlain || (was.effect != Effect::Call &&
                                    !mayBeReadInPart(*before_.recording, was, read) &&
                                    !mayBeReadInPart(*after_.recording, is, *other))
                            ? 0
                            : mark::standIn;
      const LaneMask lanes = was.exec != 0 ? was.exec : allLanes;
      // A generic value of 1 or 16 bits is selected into a register of 32. Of one bit, a scalar
      // and a lane mask agree only in lane 0.
      const Access &generic =
          was.step ? before_.recording->program->reads(before_.recording->op(*was.step))[read]
                   : access;
      if (generic.isBoolean && !access.isBoolean && !hasLane(lanes, 0))
        continue;
      const Part part =
          access.part == Part::Whole && generic.part != Part::Whole ? Part::Low : Part::Whole;
      store_.eachPair(was.values[read], is.values[*other],
                      access.isVector ? lanes : LaneMask{1} << firstLane(lanes),
                      [&](LaneMask some, Word a, Word b) {
                        mismatch.lanes = some;
                        compareWords(a, extract(b, part), mismatch);
                      });
    }
  }

  void compareEffects() {
    const auto keyOf = [](const Handed &it) {
      return std::pair(it.effect, goesByRegister(it.effect) ? 0 : it.signature);
    };
    std::map<std::pair<Effect, std::uint32_t>, std::array<std::vector<const Handed *>, 2>> kinds;
    for (const Behaviour *side : {&before_, &after_})
      for (const Handed &handed : side->handed)
        kinds[keyOf(handed)].at(side == &before_ ? 0 : 1).push_back(&handed);
    const auto isAlike = [&](const auto &sides) {
      return sides[0].size() == sides[1].size() &&
             (before_.recording != nullptr ||
              sides[0][0]->values.size() == sides[1][0]->values.size());
    };
    // One that is not known may do the work of a store, or of another effect.
    for (const auto &[key, sides] : kinds)
      if (!isAlike(sides)) {
        doubts_ |= before_.recording != nullptr && key.first != Effect::Return ? mark::standIn : 0;
        // Of the IR only the return is known, and only where it gives something.
        if (before_.recording != nullptr || !sides[0].empty())
          note({.kind = Mismatch::Kind::Effects, .doubts = mark::standIn});
      }
    for (const auto &[key, sides] : kinds)
      for (std::size_t i = 0; isAlike(sides) && i < sides[0].size(); ++i)
        compareHanded(*sides[0][i], *sides[1][i]);
  }

  const Behaviour &before_;
  const Behaviour &after_;
  const ValueStore &store_;
  const Inputs &inputs_;
  Marks placed_;
  /// Those that every mismatch has.
  Marks doubts_;
  Comparison result_;
};

} // namespace

Behaviour behaviourOf(const Recording &recording, bool sharesFrame) {
  const MemoryLog &log = recording.memory;
  Behaviour behaviour{.recording = &recording,
                      .steering = recording.steering | log.addressing,
                      .isOpen = log.hasWildStore};
  for (std::size_t i = 0; i < recording.steps.size(); ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = recording.op(step);
    const LaneMask exec = recording.step(step).exec;
    if (op.effect == Effect::None || op.action == Action::Store || !isLive(op, exec))
      continue;
    behaviour.handed.push_back({op.effect,
                                op.signature,
                                op.isVector ? exec : 0,
                                {recording.in(step).begin(), recording.in(step).end()},
                                step});
  }
  const bool calls = std::ranges::count(behaviour.handed, Effect::Call, &Handed::effect) > 0;
  std::ranges::copy_if(log.stored, std::back_inserter(behaviour.stored), [&](const Stored &it) {
    return it.location.space != Space::Scratch ||
           !recording.program->frame.owns(it.location.address) ||
           (sharesFrame && !it.isSpill && (calls || it.isOrdered));
  });
  return behaviour;
}

std::string_view doubtOf(Marks doubts) {
  if ((doubts & mark::standIn) != 0)
    return "a result rests on a stand-in for an instruction whose meaning is not known";
  if (doubts == mark::padded)
    return "a result differs only above the 16 bits that were computed";
  if ((doubts & mark::frame) != 0)
    return "a result depends on where the frame lies";
  if ((doubts & mark::ambient) != 0)
    return "a result comes from a register that is not live-in";
  return "a result rests on the freedom of floats, or on a race or undefined behaviour";
}

Comparison compare(const Behaviour &before, const Behaviour &after, const ValueStore &store,
                   const Inputs &inputs, Marks placed) {
  return Comparer(before, after, store, inputs, placed).run();
}

} // namespace mirscope::check
