#include "analysis/waits/breaches.h"

#include "analysis/waits/encounters.h"
#include "analysis/waits/in_flight.h"

#include <fmt/format.h>

namespace mirscope::waits {
namespace {

/// Code that has no waits yet breaks a rule at every load, and nobody reads so many.
constexpr std::size_t mostBreaches = 200;

std::vector<BlockIndex> pathOf(const isa::Timeline &timeline, const InFlight &inFlight,
                               Walker &walker, Flight flight, Row consumer) {
  std::vector<BlockIndex> path;
  const unsigned younger = std::exchange(flight.younger, 0);
  inFlight.follow(walker, flight.row, flight, [&](Row row, const Flight &arriving) {
    if (timeline[row].limits.retires(arriving) || arriving.younger > younger)
      return Onward::LeavePath;
    if (row != consumer)
      return Onward::Go;
    path = walker.path(flight.row, row);
    return Onward::Stop;
  });
  return path;
}

void addMissedWaits(const isa::Timeline &timeline, const Demands &demands,
                    EnumSet<isa::Duty> duties, std::vector<Breach> &breaches) {
  const InFlight inFlight(timeline, demands, InFlight::Missed::Ends);
  Walker walker(timeline.listing());
  std::map<Row, isa::Limits> cures;
  const auto missed = [&](Row row, const Flight &flight, const isa::Need &need) {
    if (!duties.has(need.rule->source.duty) || breaches.size() >= mostBreaches)
      return;
    const bool isOrdering = need.rule->source.duty == isa::Duty::Ordering;
    cures[row].lower(flight.counter, isOrdering ? 0 : flight.younger);
    breaches.push_back({need.rule->name, need.rule->source, flight.row, row, need.reg,
                        pathOf(timeline, inFlight, walker, flight, row),
                        describeNeed(timeline.listing(), flight.row, row, need) +
                            ", but no wait between them sees to that."});
  };
  inFlight.replay({.missed = missed});
  for (Breach &breach : breaches)
    for (const isa::Counter counter : isa::allCounters)
      if (const unsigned count = cures[breach.consumer].of(counter); count != isa::Limits::none)
        breach.cure.append(breach.cure.empty() ? "" : "; ")
            .append(isa::waitAssembly(counter, count, timeline.chip()));
}

Breach breachOf(const Encounter &it) {
  const isa::Hazard &hazard = it.hazard;
  const unsigned distance = it.meeting.distance;
  const bool needsNops = hazard.gap.cure.empty();
  std::string cure(hazard.gap.cure);
  // Before gfx9, three bits of the count are all that the hardware reads.
  constexpr unsigned longestNop = 8;
  for (unsigned rest = needsNops ? it.needed - distance : 0; rest > 0;) {
    const unsigned states = std::min(rest, longestNop);
    cure += fmt::format("{}s_nop {}", cure.empty() ? "" : "; ", states - 1);
    rest -= states;
  }
  return {hazard.name,
          hazard.source,
          it.producer,
          it.consumer,
          it.reg(),
          it.walker.path(it.producer, it.consumer),
          needsNops ? fmt::format("{}, with {} between them where it needs {}.", it.describe(),
                                  it.gapText(distance), it.needed)
                    : fmt::format("{}, and nothing between them ends the hazard.", it.describe()),
          std::move(cure)};
}

} // namespace

std::vector<Breach> findBreaches(const isa::Timeline &timeline, const Demands &demands,
                                 EnumSet<isa::Duty> duties) {
  using isa::Duty;
  std::vector<Breach> breaches;
  if (duties.meets({Duty::Counters, Duty::Ordering}))
    addMissedWaits(timeline, demands, duties, breaches);
  const std::size_t limit = breaches.size() + mostBreaches;
  findEncounters(timeline, duties, Encounters::Broken, [&](const Encounter &encounter) {
    if (breaches.size() < limit)
      breaches.push_back(breachOf(encounter));
  });
  const auto key = [](const Breach &it) { return std::tie(it.consumer, it.rule, it.producer); };
  std::ranges::stable_sort(breaches, {}, key);
  breaches.erase(std::ranges::unique(breaches, {}, key).begin(), breaches.end());
  return breaches;
}

std::string describeNeed(const Listing &listing, Row producer, Row consumer,
                         const isa::Need &need) {
  return fmt::format(fmt::runtime(need.rule->sentence), nameAt(listing, consumer),
                     need.reg ? compactName(*need.reg) : "", nameAt(listing, producer));
}

} // namespace mirscope::waits
