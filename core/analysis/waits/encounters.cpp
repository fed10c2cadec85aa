#include "analysis/waits/encounters.h"

#include "isa/opcode.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::waits {
namespace {

using isa::Gap;
using isa::Issued;
using isa::Kind;
using isa::Port;
using isa::Touch;

class HazardSearch {
public:
  HazardSearch(const isa::Timeline &timeline, Encounters wanted,
               const std::function<void(const Encounter &)> &found)
      : timeline_(timeline), explains_(wanted == Encounters::Guarded), found_(found),
        walker_(timeline.listing()) {}

  void run(const isa::Hazard &hazard) {
    hazard_ = &hazard;
    for (producer_ = Row{}; producer_ < timeline_.listing().end(); ++producer_) {
      const Issued &issued = timeline_[producer_];
      if (!hazard.producer.fits(issued))
        continue;
      if (hazard.producer.touch == Touch::None)
        walkFrom(nullptr);
      for (const Port &port : issued.ports)
        if (hazard.files.has(port.reg.file) && hazard.producer.takes(issued, port) &&
            (explains_ || isFirm(port)))
          walkFrom(&port);
    }
  }

private:
  bool isFirm(const Port &port) const {
    return !port.isFaint && (hazard_->producer.touch != Touch::WatchedWrites || port.isWatched);
  }

  /// Its port that meets the producer's, and a firm one if there is one.
  const Port *sharedPort(const isa::Party &party, const Issued &issued) const {
    const Port *shared = nullptr;
    for (const Port &port : issued.ports)
      if (isa::meet(port.reg, from_->reg) && party.takes(issued, port) &&
          (shared == nullptr || shared->isFaint))
        shared = &port;
    return shared;
  }

  bool plays(const isa::Party &party, const Issued &issued) const {
    return party.fits(issued) &&
           (party.touch == Touch::None || sharedPort(party, issued) != nullptr);
  }

  /// Whether `issued` is a producer that takes the place of this one, or does the middle's work
  /// first.
  bool supersedes(const Issued &issued, const Progress &progress) const {
    if (hazard_->middle.touch != Touch::None)
      return sharedPort({{}, Touch::Writes}, issued) != nullptr ||
             (!progress.middle && plays(hazard_->producer, issued));
    if (from_ == nullptr || !hazard_->producer.fits(issued))
      return false;
    const Port *port = sharedPort(hazard_->producer, issued);
    return port != nullptr && !port->isFaint && port->reg.firstHalf <= from_->reg.firstHalf &&
           port->reg.firstHalf + port->reg.halves >= from_->reg.firstHalf + from_->reg.halves;
  }

  void meet(Row row, const Progress &progress, const Port *to) {
    const isa::Meeting meeting{timeline_, timeline_[producer_], timeline_[row], from_,
                               to,        progress.distance,    walker_.trail()};
    const Gap &gap = hazard_->gap;
    const unsigned needed = gap.needed != nullptr ? gap.needed(meeting) : gap.most;
    const bool isFaint = (from_ != nullptr && !isFirm(*from_)) || (to != nullptr && to->isFaint);
    const Encounter encounter{*hazard_,
                              meeting,
                              producer_,
                              row,
                              isFaint ? isa::Grade::Cautious : hazard_->source.grade,
                              needed,
                              progress.isCured,
                              progress.middle,
                              walker_};
    if (progress.bareDistance < needed && (explains_ || (!isFaint && encounter.isBroken())))
      found_(encounter);
  }

  void tryAsConsumer(Row row, const Progress &progress) {
    const Issued &issued = timeline_[row];
    const isa::Party &consumer = hazard_->consumer;
    if (!consumer.fits(issued) || (hasMiddle() && !progress.middle))
      return;
    if (consumer.touch == Touch::None)
      meet(row, progress, nullptr);
    for (const Port &port : issued.ports)
      if (from_ != nullptr && isa::meet(port.reg, from_->reg) && consumer.takes(issued, port))
        meet(row, progress, &port);
  }

  bool hasMiddle() const { return hazard_->middle.kinds != isa::Kinds(); }

  Onward visit(Row row, Progress &progress) {
    const Issued &issued = timeline_[row];
    const Gap &gap = hazard_->gap;
    if (!issued.is(Kind::Any))
      return Onward::Go;
    tryAsConsumer(row, progress);
    if (gap.cures != nullptr && (progress.middle || !hasMiddle()) && gap.cures(issued)) {
      progress.isCured = true;
      return explains_ ? Onward::Go : Onward::LeavePath;
    }
    const bool isMiddle = hasMiddle() && !progress.middle && plays(hazard_->middle, issued);
    if (issued.is(Kind::Call) ||
        (!isMiddle && gap.ends != nullptr && gap.ends(issued, progress.middle.has_value())) ||
        (!isMiddle && supersedes(issued, progress)))
      return Onward::LeavePath;
    if (isMiddle)
      progress.middle = row;
    if (gap.unit == Gap::Unit::Unbounded)
      return Onward::Go;
    const unsigned length =
        gap.unit == Gap::Unit::WaitStates ? issued.waitStates : unsigned{issued.is(Kind::Valu)};
    progress.distance = std::min(progress.distance + length, 2 * gap.most + 128);
    progress.bareDistance += explains_ && issued.is(Kind::Filler) ? 0 : length;
    return progress.bareDistance < gap.most ? Onward::Go : Onward::LeavePath;
  }

  void walkFrom(const Port *port) {
    constexpr unsigned mostRows = 600;
    from_ = port;
    walker_.walk(producer_, {}, mostRows,
                 [this](Row row, Progress &progress) { return visit(row, progress); });
  }

  const isa::Timeline &timeline_;
  bool explains_;
  const std::function<void(const Encounter &)> &found_;
  Walker walker_;
  const isa::Hazard *hazard_ = nullptr;
  Row producer_{};
  const Port *from_ = nullptr;
};

} // namespace

std::optional<Reg> Encounter::reg() const {
  if (meeting.from == nullptr)
    return std::nullopt;
  const bool isLess = meeting.to != nullptr && meeting.to->reg.halves < meeting.from->reg.halves;
  return (isLess ? meeting.to : meeting.from)->reg;
}

std::string Encounter::describe() const {
  const Listing &listing = meeting.timeline.listing();
  const auto verb = [](const Port *port) { return port->isWrite ? "writes" : "reads"; };
  std::string text = nameAt(listing, consumer);
  text += meeting.to != nullptr ? fmt::format(" {} {}", verb(meeting.to), compactName(*reg()))
                                : " runs";
  text += " after " + nameAt(listing, producer);
  if (meeting.from != nullptr)
    text += fmt::format(" {} {}", verb(meeting.from),
                        meeting.to != nullptr ? "it" : compactName(*reg()));
  if (middle && hazard.middle.touch != Touch::None)
    text += fmt::format(" and {} writes it", nameAt(listing, *middle));
  else if (middle && hazard.gap.unit != Gap::Unit::VectorInstrs)
    text += fmt::format(" and then {}", nameAt(listing, *middle));
  return text;
}

std::string Encounter::gapText(unsigned distance) const {
  if (!hazard.gap.cure.empty())
    return "";
  return counted(distance, "wait state");
}

void findEncounters(const isa::Timeline &timeline, EnumSet<isa::Duty> duties, Encounters wanted,
                    const std::function<void(const Encounter &)> &found) {
  HazardSearch search(timeline, wanted, found);
  for (const isa::Hazard *hazard : isa::hazardsOf(timeline))
    if (duties.has(hazard->source.duty) && timeline.kinds().meets(hazard->consumer.kinds) &&
        timeline.kinds().meets(hazard->producer.kinds) &&
        (wanted == Encounters::Guarded || hazard->source.grade != isa::Grade::Cautious))
      search.run(*hazard);
}

std::string nameAt(const Listing &listing, Row row) {
  const Instr *instr = listing.instr(row);
  return instr != nullptr ? std::string(isa::stemOf(instr->opcode())) : "the caller";
}

} // namespace mirscope::waits
