#include "check/real/real_finding.h"

#include "check/real/example.h"
#include "check/real/suspect.h"
#include "check/witness.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::check {
namespace {

Suspicion suspicionOf(const RealTrial &trial, const Cause &cause) {
  constexpr std::size_t mostKnown = 2000;
  const Recording &before = trial.before();
  Suspicion suspicion{.lanes = {cause.read->lane}};
  const LaneMask on =
      before.step(cause.readBefore->step).exec & trial.after().step(cause.read->step).exec;
  for (const LaneMask group : trial.launch().groups)
    if ((group & on) != 0)
      suspicion.lanes.push_back(firstLane(group & on));
  const auto sample = [&](Value value) {
    Samples samples;
    for (const unsigned lane : suspicion.lanes)
      samples.push_back(trial.store().at(value, lane));
    return samples;
  };
  suspicion.wanted = sample(before.in(cause.readBefore->step)[*cause.readBefore->read]);
  for (Word &word : suspicion.wanted)
    word = trial.isFirm(word, {}) ? word : Word::unknown();
  const std::size_t end = before.step(cause.readBefore->step).firstValue;
  for (std::size_t i = end - std::min(end, mostKnown); i < end; ++i)
    suspicion.known.push_back(sample(before.values[i]));
  return suspicion;
}

/// A pass that lays out the frame may sum an address in another way, but not choose another.
bool readsCondition(const History &after, const Spot &spot) {
  return after.reg(spot).file == RegFile::Scc ||
         after.program().reads(after.recording().op(spot.step))[*spot.read].isLaneBit;
}

/// The first select before `limit` that chooses otherwise, which addresses in the frame do not
/// show.
std::optional<Difference> findOtherChoice(const RealTrial &trial, const History &after,
                                          StepIndex limit) {
  for (std::size_t i = 0; i < indexOf(limit); ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = after.recording().op(step);
    const auto partner = trial.partner(step);
    if (!partner || (op.action != Action::Select && op.action != Action::LaneSelect) ||
        trial.before().op(*partner).signature != op.signature)
      continue;
    const std::size_t read = op.reads - 1;
    if (const LaneMask lanes = trial.wrongLanes(trial.before().in(*partner)[read], step, read,
                                                after.recording().step(step).exec);
        lanes != 0)
      return Difference{Difference::Kind::Changed, partner, step, {{read, read}}, lanes};
  }
  return std::nullopt;
}

/// The first write that the pass added, if the register had none; else the last.
StepIndex findClobber(const RealTrial &trial, const History &after, const Mismatch &mismatch) {
  Spot spot = after.readSpot(*mismatch.after, mismatch.readAfter, firstLane(mismatch.lanes));
  const auto last = after.writer(spot);
  if (!last || after.reg(spot) == after.program().frame.stackPointer)
    return last ? last->step : *mismatch.after;
  // Back through those that only went on from what the register held.
  StepIndex clobber = last->step;
  while (std::ranges::count(after.program().reads(trial.after().op(clobber)), spot.cell,
                            &Access::cell) > 0) {
    spot.step = clobber;
    const auto earlier = after.writer(spot);
    if (!earlier || trial.partner(earlier->step))
      break;
    clobber = earlier->step;
  }
  return clobber;
}

std::string registerMessage(const History &after, const Mismatch &mismatch, StepIndex culprit) {
  const isa::Frame &frame = after.program().frame;
  const Reg reg = after.reg(after.readSpot(*mismatch.after, mismatch.readAfter, 0));
  if (reg == frame.stackPointer || reg == frame.framePointer)
    return fmt::format("{} does not bring the {} pointer {} back to what the caller had",
                       after.name(culprit), reg == frame.stackPointer ? "stack" : "frame",
                       compactName(reg));
  std::string_view role = "which the function must keep for its caller";
  if (isa::isReturnAddress(reg))
    role = "which holds the return address";
  else if (!isa::isCalleeSaved(reg))
    role = "in lanes that were off at the call";
  return fmt::format("{} overwrites {}, {}, and nothing restores it", after.name(culprit),
                     compactName(reg), role);
}

std::string orderMessage(const RealTrial &trial, const History &after, const Mismatch &mismatch) {
  const auto fencesAt = [](const Recording &side, StepIndex step) {
    return std::ranges::lower_bound(side.memory.touches, step, {}, &Touch::step)->fences;
  };
  const Fences was = fencesAt(trial.before(), *mismatch.before);
  const Fences is = fencesAt(trial.after(), *mismatch.after);
  std::string_view place = is.acquires < was.acquires
                               ? "before an acquiring fence that it came after"
                               : "after a releasing fence that it came before";
  if (was.barriers != is.barriers)
    place = is.barriers < was.barriers ? "before a barrier that it came after"
                                       : "after a barrier that it came before";
  return fmt::format("{} now runs {}, so {}", after.name(*mismatch.after), place,
                     trial.after().op(*mismatch.after).action == Action::Load
                         ? "it races with what other waves store there"
                         : "other waves may not find what they expect there");
}

} // namespace

Cause findRealCause(const RealTrial &trial, const Mismatch &mismatch) {
  const History after(trial.after(), trial.store(), trial.launch());
  if (mismatch.kind == Mismatch::Kind::Register)
    return {Cause::Kind::Overwritten, findClobber(trial, after, mismatch)};
  if (mismatch.kind == Mismatch::Kind::Order)
    return {Cause::Kind::TooLate, *mismatch.after};
  Cause cause = findCause(trial, trial.differenceOf(mismatch));
  if (const auto choice = cause.kind == Cause::Kind::OtherAddress && !cause.read
                              ? findOtherChoice(trial, after, cause.culprit)
                              : std::nullopt)
    return findCause(trial, *choice);
  if (cause.kind != Cause::Kind::OtherSource || !cause.read || !cause.read->read ||
      !cause.readBefore->read)
    return cause;
  const auto suspect =
      findSuspect(after, *cause.read, suspicionOf(trial, cause), trial.conventions());
  const Link *link = suspect ? trial.pairing().link(trial.after().step(*suspect).op) : nullptr;
  const bool comesFromCulprit =
      suspect && *suspect < cause.culprit && trial.after().op(cause.culprit).isComputed();
  if (comesFromCulprit && trial.after().op(*suspect).isMain &&
      (link == nullptr || link->kind == Link::Kind::Rewritten))
    cause.culprit = *suspect;
  return cause;
}

std::optional<Finding> explainMismatch(const RealTrial &trial, const Mismatch &mismatch) {
  const History before(trial.before(), trial.store(), trial.launch());
  const History after(trial.after(), trial.store(), trial.launch());
  const Cause cause = findRealCause(trial, mismatch);
  if (mismatch.doubts != 0) {
    const bool beginsFirmly =
        cause.read && cause.read->read && cause.read->step != mismatch.after &&
        trial.isFirm(before.word(*cause.readBefore), after.word(*cause.read)) &&
        ((mismatch.doubts & mark::frame) == 0 || readsCondition(after, *cause.read));
    return beginsFirmly
               ? std::optional(explainDifference(trial, trial.differenceOf(mismatch), cause))
               : std::nullopt;
  }
  Finding finding;
  if (mismatch.kind == Mismatch::Kind::Register || mismatch.kind == Mismatch::Kind::Order)
    finding = findingAt(after, cause.culprit, mismatch,
                        mismatch.kind == Mismatch::Kind::Order
                            ? orderMessage(trial, after, mismatch)
                            : registerMessage(after, mismatch, cause.culprit));
  else
    finding = explainDifference(trial, trial.differenceOf(mismatch), cause);
  finding.witness->example = describeExample(&before, after, mismatch);
  return finding;
}

Finding findingAt(const History &after, StepIndex culprit, const Mismatch &mismatch,
                  std::string message) {
  const auto siteAt = [&](StepIndex step) {
    return Site{after.instr(step).id(), std::string(after.instr(step).text())};
  };
  const Launch &launch = after.launch();
  Witness witness{.seed = launch.seed,
                  .isReal = true,
                  .waveSize = launch.waveSize,
                  .path =
                      pathTo(after.recording(), mismatch.after.value_or(after.recording().end())),
                  .lanes = launch.real(mismatch.lanes),
                  .masks = {{"lanes affected", launch.real(mismatch.lanes), true}}};
  if (mismatch.after)
    witness.effect = siteAt(*mismatch.after);
  if (mismatch.kind == Mismatch::Kind::Value || mismatch.kind == Mismatch::Kind::Register) {
    witness.valueBefore = numberText({mismatch.was.bits});
    witness.valueAfter = numberText(mismatch.is);
    witness.read = witness.effect;
    witness.reg = after.reg(after.readSpot(*mismatch.after, mismatch.readAfter, 0));
    witness.reg = witness.reg->file == RegFile::None ? std::nullopt : witness.reg;
  }
  if (culprit != mismatch.after)
    witness.write = siteAt(culprit);
  return {.instr = siteAt(culprit),
          .message = sentence(std::move(message)),
          .witness = std::move(witness)};
}

} // namespace mirscope::check
