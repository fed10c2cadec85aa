#include "analysis/waits/waits.h"

#include "analysis/waits/breaches.h"
#include "analysis/waits/encounters.h"
#include "analysis/waits/in_flight.h"
#include "isa/opcode.h"
#include "isa/timing/kinds.h"

#include <fmt/format.h>

namespace mirscope {
namespace waits {
namespace {

constexpr std::string_view noWait = "no wait";

/// What would go wrong first, were one operation not retired.
struct FirstNeed {
  Row consumer{};
  isa::Need need;
};

/// Until the other waits are inserted, each that is there was asked for.
Demands demandsOn(const isa::Timeline &timeline, const Insertion &insertion) {
  if (insertion.isPending)
    return findDemands(timeline);
  return insertion.demanding ? findDemands(timeline.listing().withSnapshot(insertion.demanding))
                             : Demands();
}

class Explainer {
public:
  Explainer(const Listing &listing, const Insertion &insertion, Waits &result)
      : listing_(listing), timeline_(listing, *result.chip),
        demands_(demandsOn(timeline_, insertion)),
        knowsDemands_(insertion.isPending || insertion.demanding != nullptr),
        inFlight_(timeline_, demands_,
                  insertion.isPending ? InFlight::Missed::Ends : InFlight::Missed::GoesOn),
        walker_(listing), result_(result) {}

  void run() {
    result_.inFlight.resize(listing_.size());
    inFlight_.replay(
        {.retired = [&](Row row, const Flight &flight) { retired_[row].push_back(flight); },
         .after = std::bind_front(&Explainer::count, this)});
    for (const isa::Counter counter : isa::allCounters)
      if (used_.has(counter))
        result_.counters.push_back(counter);
    for (Row row{}; row < listing_.end(); ++row)
      if (timeline_[row].is(isa::Kind::Filler) || timeline_[row].limits != isa::Limits())
        result_.list.push_back(explainWait(row));
    findEncounters(timeline_, isa::everyDuty, Encounters::Guarded,
                   std::bind_front(&Explainer::creditFillers, this));
    for (Wait &wait : result_.list)
      wait.label = labelOf(wait);
    // Such a move is a wait only where a rule says so.
    std::erase_if(result_.list, [&](const Wait &wait) {
      const isa::Issued &issued = timeline_[wait.row];
      return !wait.neededBy && issued.limits == isa::Limits() &&
             isa::describe(issued.syntax->opcode).isMove();
    });
  }

private:
  void count(Row row, std::span<const Flight> flights) {
    for (std::size_t i = 0; i < flights.size(); ++i) {
      const Flight &flight = flights[i];
      const bool isRepeat =
          i > 0 && flights[i - 1].row == flight.row && flights[i - 1].counter == flight.counter;
      std::uint8_t &count = result_.inFlight[indexOf(row)][indexOf(flight.counter)];
      if (isRepeat || flight.row == Row{} || timeline_[flight.row].is(isa::Kind::Call))
        continue;
      count = std::min(count + 1U, isa::capacityOf(flight.counter, timeline_.chip()));
      used_.add(flight.counter);
    }
  }

  /// Whether a later wait, which has work of its own, would retire it.
  bool isCovered(Row row, const Flight &flight) const {
    const auto retired = retired_.find(row);
    return timeline_[row].limits.retires(flight) && retired != retired_.end() &&
           std::ranges::count(retired->second, flight.counter, &Flight::counter) > 0;
  }

  std::optional<FirstNeed> findFirstNeed(Row wait, const Flight &flight, bool trustsLaterWaits) {
    std::optional<FirstNeed> found;
    const auto visit = [&](Row row, const Flight &arriving) {
      if (trustsLaterWaits && row != wait && isCovered(row, arriving))
        return Onward::LeavePath;
      const auto need =
          timeline_[row].is(isa::Kind::Any) ? inFlight_.needAt(row, arriving) : std::nullopt;
      if (!need)
        return Onward::Go;
      if (!found || need->grade < found->need.grade)
        found = {row, *need};
      return need->grade == isa::Grade::Cautious ? Onward::LeavePath : Onward::Stop;
    };
    gaveUp_ |= !inFlight_.follow(walker_, rowBefore(wait), flight, visit) && trustsLaterWaits;
    return found;
  }

  Wait explainWait(Row row) {
    Wait wait{row};
    const auto retired = retired_.find(row);
    std::optional<FirstNeed> best;
    std::tuple<isa::Grade, Row, std::uint8_t> bestRank{};
    isa::Limits enough;
    gaveUp_ = false;
    for (const Flight &flight : retired != retired_.end() ? retired->second : none_) {
      std::optional<FirstNeed> first = findFirstNeed(row, flight, true);
      if (first) {
        enough.lower(flight.counter, leastFor(flight, first->need, row));
        // Of several reasons, give a firm one, then the nearest, then the one that sets the count.
        const auto rank =
            std::tuple(first->need.grade, first->consumer < row ? listing_.end() : first->consumer,
                       flight.younger);
        if (!best || rank < bestRank) {
          bestRank = rank;
          best = first;
          wait.producer = flight.row;
        }
      } else if (flight.holds != Flight::Holds::Nothing) {
        first = findFirstNeed(row, flight, false);
      }
      wait.awaited.push_back(
          {flight.row, first ? std::optional(first->consumer) : std::nullopt, flight.counter});
    }
    std::ranges::stable_sort(wait.awaited, {},
                             [](const Awaited &it) { return std::pair(it.row, !it.use); });
    wait.awaited.erase(std::ranges::unique(wait.awaited, {}, &Awaited::row).begin(),
                       wait.awaited.end());
    if (best) {
      wait.neededBy = best->consumer;
      wait.reg = best->need.reg;
      wait.rule = best->need.rule->name;
      wait.source = best->need.rule->source.text;
      wait.reason = describeNeed(listing_, *wait.producer, best->consumer, best->need) + '.';
    } else {
      wait.reason = lackOfReason(wait);
    }
    if (!gaveUp_ && hasAllRules())
      wait.enough = surplusOf(wait, enough);
    return wait;
  }

  /// The highest count that still serves `need`. Only the need of a register is one of a count.
  unsigned leastFor(const Flight &flight, const isa::Need &need, Row wait) const {
    const bool goesByCount = need.reg && need.grade == isa::Grade::Required;
    return goesByCount ? flight.younger : timeline_[wait].limits.of(flight.counter);
  }

  std::string labelOf(const Wait &wait) const {
    if (!wait.enough.empty())
      return wait.enough == noWait ? "no use needs it" : wait.enough + " would do";
    if (!wait.neededBy)
      return wait.awaited.empty() && timeline_[wait.row].limits != isa::Limits()
                 ? "nothing in flight"
                 : "no known reason";
    if (wait.isForHazard || !wait.reg)
      return std::string(wait.rule);
    return fmt::format("{} for {}", compactName(*wait.reg), nameAt(listing_, *wait.neededBy));
  }

  bool hasAllRules() const {
    return timeline_.blindSpot().empty() && timeline_.chip() != isa::Chip::Gfx125;
  }

  std::string lackOfReason(const Wait &wait) const {
    if (timeline_[wait.row].limits == isa::Limits())
      return "No rule that mirscope knows needs it.";
    if (wait.awaited.empty())
      return "Nothing that it waits for can be in flight.";
    if (gaveUp_ || !hasAllRules())
      return "No use was found that needs it.";
    return knowsDemands_ ? "No use needs it here."
                         : "No use needs it here. It may be for a fence, which leaves no trace.";
  }

  /// A counter with nothing in flight costs no time, and is no surplus.
  std::string surplusOf(const Wait &wait, const isa::Limits &enough) const {
    const isa::Limits &limits = timeline_[wait.row].limits;
    std::string text;
    bool isSurplus = false;
    for (const isa::Counter counter : isa::allCounters) {
      const auto retired = retired_.find(wait.row);
      if (limits.of(counter) == isa::Limits::none || retired == retired_.end())
        continue;
      isSurplus |= std::ranges::any_of(retired->second, [&](const Flight &flight) {
        // Without the demands, any wait for zero may be that of a fence.
        return flight.counter == counter && !enough.retires(flight) &&
               (knowsDemands_ || limits.of(counter) != 0 ||
                enough.of(counter) != isa::Limits::none);
      });
      if (enough.of(counter) != isa::Limits::none)
        text.append(text.empty() ? "" : " ")
            .append(isa::CounterWait{counter, isa::counterName(counter, timeline_.chip()),
                                     enough.of(counter)}
                        .text());
    }
    return !isSurplus ? "" : (text.empty() ? std::string(noWait) : text);
  }

  void creditFillers(const Encounter &it) {
    const isa::Gap &gap = it.hazard.gap;
    for (const Row row : it.meeting.between) {
      const isa::Issued &issued = timeline_[row];
      const bool isCure = it.isCured && gap.cures != nullptr && gap.cures(issued);
      const bool isNeededTime = !it.isCured && gap.unit == isa::Gap::Unit::WaitStates &&
                                issued.is(isa::Kind::Filler) && issued.limits == isa::Limits();
      const auto wait = std::ranges::lower_bound(result_.list, row, {}, &Wait::row);
      if ((isCure || isNeededTime) && wait != result_.list.end() && wait->row == row)
        credit(*wait, it,
               isCure ? 0 : it.meeting.distance - std::min(it.needed, it.meeting.distance));
    }
  }

  /// `spare` is how many wait states this encounter could do without.
  void credit(Wait &wait, const Encounter &it, unsigned spare) {
    const isa::Issued &issued = timeline_[wait.row];
    if (issued.limits != isa::Limits())
      wait.enough.clear();
    const auto rank = std::pair(spare, it.grade);
    const auto [known, isFirst] = ranks_.try_emplace(wait.row, rank);
    if ((wait.neededBy && !wait.isForHazard) || (!isFirst && known->second <= rank))
      return;
    known->second = rank;
    const std::string gap = it.gapText(it.needed);
    wait = {.row = wait.row,
            .awaited = {{it.producer, it.consumer}},
            .producer = it.producer,
            .neededBy = it.consumer,
            .reg = it.reg(),
            .reason = fmt::format("{}, {}.", it.describe(),
                                  gap.empty() ? "and this ends the hazard"
                                              : (it.grade == isa::Grade::Cautious
                                                     ? "for which LLVM allows " + gap
                                                     : "which needs " + gap + " between them")),
            .rule = it.hazard.name,
            .source = it.hazard.source.text,
            .isForHazard = true};
    if (spare > 0 && hasAllRules())
      wait.enough = spare >= issued.waitStates
                        ? std::string(noWait)
                        : fmt::format("s_nop {}", issued.waitStates - spare - 1);
  }

  const Listing &listing_;
  isa::Timeline timeline_;
  Demands demands_;
  bool knowsDemands_;
  InFlight inFlight_;
  Walker walker_;
  Waits &result_;
  std::map<Row, std::vector<Flight>> retired_;
  const std::vector<Flight> none_;
  std::map<Row, std::pair<unsigned, isa::Grade>> ranks_;
  EnumSet<isa::Counter> used_;
  bool gaveUp_ = false;
};

} // namespace
} // namespace waits

std::string Wait::story() const {
  std::string text = reason;
  if (!enough.empty() && enough != waits::noWait)
    text += fmt::format(" It is stronger than any use needs: {} would do.", enough);
  else if (!enough.empty() && neededBy)
    text += " The other instructions between them would do.";
  if (isForHazard)
    text += fmt::format(" The hazard: {} ({}).", rule, source);
  return text;
}

const Wait *Waits::at(Row row) const {
  const auto found = std::ranges::lower_bound(list, row, {}, &Wait::row);
  return found != list.end() && found->row == row ? &*found : nullptr;
}

Waits explainWaits(const Listing &listing, const waits::Insertion &insertion) {
  Waits result{.chip = isa::findChip(listing.subtarget())};
  if (listing.hasVirtualRegisters())
    return result;
  listing.forEachInstr([&](Row row, const Instr &instr) {
    if (isa::timingOf(instr.opcode()).kinds.has(isa::Kind::Filler))
      result.list.push_back({.row = row, .reason = "The CPU is not known; give its -mcpu."});
  });
  if (result.chip && !result.list.empty()) {
    result.list.clear();
    waits::Explainer(listing, insertion, result).run();
  }
  return result;
}

} // namespace mirscope
