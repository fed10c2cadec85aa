#include "check/witness.h"

#include <fmt/format.h>

namespace mirscope::check {
namespace {

using Kind = Cause::Kind;

std::string lanesPhrase(LaneMask lanes) {
  return fmt::format("lane{} {}", std::popcount(lanes) == 1 ? "" : "s", laneRanges(lanes));
}

class Explanation {
public:
  Explanation(const Trial &trial, const Difference &difference, const Cause &cause)
      : trial_(trial), difference_(difference), launch_(trial.launch()),
        before_(trial.before(), trial.store(), launch_),
        after_(trial.after(), trial.store(), launch_), cause_(cause),
        lanes_(launch_.real(wrongLanes())) {
    lanes_ = lanes_ != 0 ? lanes_ : launch_.real(difference.lanes);
    if (cause_.read)
      nameValues();
  }

  Finding finding() const {
    return {.instr = site(cause_.isRemoved ? before_ : after_, cause_.culprit),
            .message = sentence(message()),
            .witness = witness()};
  }

private:
  LaneMask exec(StepIndex after) const { return trial_.after().step(after).exec; }

  std::string valueAt(const History &side, const Spot &spot, History::Detail detail) const {
    if (spot.read)
      return side.describe(spot, detail);
    return "EXEC with " + lanesPhrase(launch_.real(side.recording().step(spot.step).exec));
  }

  /// In the fewest words that tell the two apart.
  void nameValues() {
    const Hop was = before_.trace(*cause_.readBefore).back();
    const Hop is = after_.trace(*cause_.read).back();
    haveOneSource_ = was.writer && is.writer &&
                     before_.instr(was.writer->step).id() == after_.instr(is.writer->step).id();
    for (const auto detail : {History::Detail::Brief, History::Detail::Full}) {
      valueBefore_ = valueAt(before_, *cause_.readBefore, detail);
      valueAfter_ = valueAt(after_, *cause_.read, detail);
      if (valueBefore_ != valueAfter_) {
        haveOneSource_ = false;
        return;
      }
      if (haveOneSource_)
        break;
    }
    if (was.spot.lane % launch_.waveSize != is.spot.lane % launch_.waveSize) {
      haveOneSource_ = false;
      valueBefore_ = fmt::format("lane {} of {}", was.spot.lane % launch_.waveSize, valueBefore_);
      valueAfter_ = fmt::format("lane {} of {}", is.spot.lane % launch_.waveSize, valueAfter_);
    } else {
      valueAfter_ = "another value for " + valueAfter_;
    }
  }

  /// Where a scalar instruction reads a lane mask, the bits of it that differ.
  LaneMask wrongBits() const {
    const Op &op = trial_.after().op(cause_.read->step);
    const std::size_t size = launch_.waveSize / 32;
    const auto accesses =
        std::span(after_.program().accesses).subspan(op.firstAccess, op.reads + op.writes);
    if (op.action != Action::Logic || op.firstSource != size ||
        trial_.before().op(cause_.readBefore->step).firstSource != size ||
        std::ranges::none_of(accesses, isExec, &Access::cell))
      return 0;
    std::array<std::uint32_t, 2> bits{};
    for (std::size_t i = 0; i < size; ++i) {
      const auto wordOf = [&](const Recording &side, const Spot &spot) {
        return side.in(spot.step)[(*spot.read / size * size) + i].word;
      };
      const Word was = wordOf(trial_.before(), *cause_.readBefore);
      const Word is = wordOf(trial_.after(), *cause_.read);
      bits.at(i) = ((was.bits ^ is.bits) | is.undefined) & ~was.undefined;
    }
    return launch_.mask(bits[0], bits[1]);
  }

  Site site(const History &side, StepIndex step) const {
    const Instr &instr = side.instr(step);
    const Listing &later = *trial_.pairing().after().listing;
    const auto row = later.rowOf(instr.id());
    return {instr.id(), std::string((row ? *later.instr(*row) : instr).text()), !row};
  }

  LaneMask wrongLanes() const {
    if (!cause_.read) {
      if (difference_.lanes != 0)
        return difference_.lanes;
      if (difference_.after)
        return exec(*difference_.after);
      return difference_.before ? trial_.before().step(*difference_.before).exec : launch_.exec;
    }
    const LaneMask earlier = trial_.before().step(cause_.readBefore->step).exec;
    const LaneMask later = exec(cause_.read->step);
    if (!cause_.read->read)
      return earlier ^ later;
    if (const LaneMask bits = wrongBits(); bits != 0)
      return bits;
    const LaneMask both = earlier & later;
    return trial_.wrongLanes(trial_.before().in(cause_.readBefore->step)[*cause_.readBefore->read],
                             cause_.read->step, *cause_.read->read, both != 0 ? both : allLanes);
  }

  std::string culprit() const { return (cause_.isRemoved ? before_ : after_).name(cause_.culprit); }
  std::string reader() const { return after_.name(cause_.victim->step); }
  std::string victimReg() const {
    const Reg reg = after_.reg(*cause_.victim);
    if (reg.file == RegFile::None)
      return "its input";
    return compactName(reg.isStack() ? reg.whole() : reg);
  }
  /// Empty where every lane that is on is wrong.
  std::string inLanes() const {
    return lanes_ == launch_.real(exec(cause_.read->step)) ? "" : ", in " + lanesPhrase(lanes_);
  }
  std::string outcome() const {
    return fmt::format("{} reads {} instead of {}{}", after_.name(cause_.read->step), valueAfter_,
                       valueBefore_, inLanes());
  }

  /// When a write runs, as seen from the lanes that it misses.
  std::string timing() const {
    const Recording &recording = trial_.after();
    const Listing &listing = *recording.program->listing;
    const BlockIndex block = listing.blockOf(recording.op(cause_.culprit).row);
    for (std::size_t i = indexOf(cause_.culprit); i < recording.steps.size(); ++i) {
      if (listing.blockOf(recording.op(idAt<StepIndex>(i)).row) != block)
        break;
      if (hasLane(recording.steps[i].exec, cause_.victim->lane))
        return block == BlockIndex{} ? "before EXEC is set up" : "before EXEC is restored";
    }
    return "with too few lanes on";
  }

  std::string otherLanes() const {
    const LaneMask on = lanes_ & exec(*cause_.other);
    const std::string how = fmt::format("runs with {} {}", lanesPhrase(on != 0 ? on : lanes_),
                                        on != 0 ? "on as well" : "off");
    const std::string affected = after_.name(*cause_.other);
    if (cause_.isRemoved)
      return fmt::format("{} was removed, so {} {}", culprit(), affected, how);
    if (cause_.culprit == *cause_.other)
      return fmt::format("{} is under another EXEC than before, and {}", culprit(), how);
    return fmt::format("{} sets EXEC {} {}, which therefore {}", culprit(),
                       cause_.culprit < *cause_.other ? "ahead of" : "only after", affected, how);
  }

  std::string overwritten() const {
    const StepIndex writer = after_.writer(*cause_.victim)->step;
    return fmt::format(
        "{} {} {}{} before {} reads it", after_.name(writer),
        trial_.after().op(writer).action == Action::Undefine ? "discards" : "overwrites",
        victimReg(),
        cause_.other ? fmt::format(", which {} wrote,", after_.name(*cause_.other)) : "", reader());
  }

  std::string otherSource() const {
    if (!cause_.read)
      return fmt::format("{} has the same inputs as before, but does something else with them",
                         culprit());
    if (cause_.culprit == cause_.read->step)
      return outcome();
    if (trial_.after().op(cause_.culprit).action == Action::Undefine)
      return fmt::format("{} leaves {} undefined, so {} no longer reads {}{}", culprit(),
                         victimReg(), after_.name(cause_.read->step), valueBefore_, inLanes());
    if (haveOneSource_)
      return fmt::format("{} gives another value than before, which {} reads{}", culprit(),
                         after_.name(cause_.read->step), inLanes());
    return fmt::format("{} supplies the wrong value, so {}", culprit(), outcome());
  }

  std::string message() const {
    switch (cause_.kind) {
    case Kind::LanesOff:
      return fmt::format("{} runs {}, so {} finds {} in {} for {}", culprit(), timing(), reader(),
                         after_.word(*cause_.victim).undefined != 0 ? "nothing" : "an older value",
                         victimReg(), lanesPhrase(lanes_));
    case Kind::OtherLanes:
      return otherLanes();
    case Kind::Removed:
      return fmt::format("{} was removed, so {} reads {} instead{}", culprit(), reader(),
                         after_.describe(*cause_.victim), inLanes());
    case Kind::TooLate:
      return fmt::format("{} now reads {} before {} writes it", reader(), victimReg(),
                         after_.name(*cause_.other));
    case Kind::Overwritten:
      return overwritten();
    case Kind::OtherSource:
      return otherSource();
    case Kind::Unwritten:
      return fmt::format("nothing writes {} before {} reads it{}", victimReg(), reader(),
                         inLanes());
    case Kind::OtherAddress:
      return fmt::format("{} goes to another address than before{}", culprit(),
                         cause_.read ? ", so " + outcome() : "");
    case Kind::StoredOver:
      return fmt::format("{} overwrites what {} stored, before {} reads it", culprit(),
                         after_.name(*cause_.other), reader());
    case Kind::OtherWay:
      return fmt::format("{} sends the wave another way than before", culprit());
    case Kind::EffectMissing:
      return fmt::format("{} no longer runs, and nothing takes its place", culprit());
    case Kind::EffectAdded:
      return fmt::format("{} runs where it did not before", culprit());
    case Kind::Hang:
      break;
    }
    return fmt::format("the wave no longer ends, but keeps running {}", culprit());
  }

  std::string role(StepIndex step) const {
    const Op &op = trial_.after().op(step);
    if (op.isSpill())
      return after_.instr(step).operands().front().isDef ? "the reload" : "the spill";
    if (op.action == Action::Move)
      return after_.name(step);
    switch (op.effect) {
    case Effect::Store:
      return "the store";
    case Effect::Export:
      return "the export";
    case Effect::Call:
      return "the call";
    case Effect::Return:
      return "the return";
    case Effect::Result:
      return "the end";
    default:
      return std::string(after_.instr(step).opcode());
    }
  }

  std::vector<WitnessMask> masks() const {
    std::vector<WitnessMask> result;
    const auto addExec = [&](StepIndex step) {
      if (trial_.after().op(step).isVector &&
          (result.empty() || result.back().label != "EXEC at " + role(step)))
        result.push_back({"EXEC at " + role(step), launch_.real(exec(step))});
    };
    if (cause_.kind == Kind::OtherLanes) {
      result.push_back({"EXEC before the pass",
                        launch_.real(trial_.before().step(cause_.readBefore->step).exec)});
      result.push_back({"EXEC after the pass", launch_.real(exec(*cause_.other))});
    } else if (!cause_.isRemoved) {
      addExec(cause_.culprit);
    }
    if (cause_.victim)
      addExec(cause_.victim->step);
    const auto where = cause_.read ? std::optional(cause_.read->step) : difference_.after;
    result.push_back({where ? "wrong at " + role(*where) : "lanes affected", lanes_, true});
    return result;
  }

  Witness witness() const {
    Witness result{.seed = launch_.seed,
                   .isReal = launch_.isReal,
                   .waveSize = launch_.waveSize,
                   .lanes = lanes_,
                   .masks = masks()};
    result.path = pathTo(trial_.after(), difference_.after.value_or(trial_.after().end()));
    if (cause_.read) {
      result.valueBefore = valueBefore_;
      result.valueAfter = valueAfter_;
      result.read = site(after_, cause_.read->step);
      if (after_.reg(*cause_.read).file != RegFile::None)
        result.reg = after_.reg(*cause_.read);
    }
    if (cause_.read && (cause_.isRemoved || cause_.culprit != cause_.read->step))
      result.write = site(cause_.isRemoved ? before_ : after_, cause_.culprit);
    if (difference_.after || difference_.before)
      result.effect =
          difference_.after ? site(after_, *difference_.after) : site(before_, *difference_.before);
    return result;
  }

  const Trial &trial_;
  const Difference &difference_;
  const Launch &launch_;
  History before_;
  History after_;
  Cause cause_;
  LaneMask lanes_;
  std::string valueBefore_;
  std::string valueAfter_;
  /// Both values come from the same run of one instruction.
  bool haveOneSource_ = false;
};

} // namespace

std::string sentence(std::string text) {
  if (text.starts_with("the ") || text.starts_with("nothing "))
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return text + ".";
}

std::vector<std::string> pathTo(const Recording &recording, StepIndex step) {
  constexpr std::size_t longestPath = 200;
  std::vector<std::string> path;
  for (const Recording::Visit &visit : recording.path)
    if (visit.firstStep <= step)
      path.push_back(recording.program->listing->block(visit.block).name());
  if (path.size() > longestPath) {
    path.erase(path.begin(), path.end() - longestPath);
    path.front() = "...";
  }
  return path;
}

Finding explainDifference(const Trial &trial, const Difference &difference, const Cause &cause) {
  return Explanation(trial, difference, cause).finding();
}

} // namespace mirscope::check
