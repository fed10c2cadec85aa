#include "analysis/waits/in_flight.h"

namespace mirscope::waits {

InFlight::InFlight(const isa::Timeline &timeline, const Demands &demands, Missed missed)
    : timeline_(timeline), demands_(demands), missed_(missed),
      atStart_(timeline.listing().blocks().size()) {
  const Listing &listing = timeline.listing();
  if (atStart_.empty())
    return;
  std::ranges::copy(timeline[Row{}].starts, std::back_inserter(atStart_.front()));
  std::vector<bool> isStale(atStart_.size(), true);
  const Listener nobody;
  State state;
  for (bool goesOn = true; std::exchange(goesOn, false);)
    for (const BlockIndex index : listing.reversePostOrder()) {
      const ListedBlock &block = listing.block(index);
      if (!isStale[indexOf(index)] || block.successors.empty())
        continue;
      isStale[indexOf(index)] = false;
      state = atStart_[indexOf(index)];
      for (Row row = block.firstInstr(); row < block.end; ++row)
        step(row, state, nobody);
      for (const BlockIndex next : block.successors)
        if (merge(state, atStart_[indexOf(next)]))
          goesOn = isStale[indexOf(next)] = true;
    }
}

void InFlight::replay(const Listener &listener) const {
  State state;
  for (std::size_t i = 0; i < atStart_.size(); ++i) {
    const ListedBlock &block = timeline_.listing().blocks()[i];
    state = atStart_[i];
    for (Row row = block.label; block.reachable && row < block.end; ++row) {
      if (row != block.label)
        step(row, state, listener);
      if (listener.after)
        listener.after(row, state);
    }
  }
}

std::optional<isa::Need> InFlight::needAt(Row row, const Flight &flight) const {
  const auto demand =
      demands_.empty() ? demands_.end() : demands_.find(timeline_.listing().instr(row)->id());
  return isa::findNeed(timeline_, flight, timeline_[row],
                       demand != demands_.end() ? &demand->second : nullptr);
}

bool InFlight::isQueuedBehind(const isa::Issued &issued, const Flight &flight) {
  return flight.queue != isa::Queue::Unordered &&
         std::ranges::any_of(issued.starts, [&](const Flight &started) {
           return started.counter == flight.counter && started.queue == flight.queue;
         });
}

bool InFlight::outlasts(const isa::Issued &issued, Flight &flight) const {
  if (!isQueuedBehind(issued, flight))
    return !isa::endsFlight(issued, flight);
  constexpr unsigned oldest = 0xFF;
  flight.younger = std::min(flight.younger + 1U, oldest);
  const bool holdsRegister = flight.holds != Flight::Holds::Nothing;
  return flight.younger <
         (holdsRegister ? oldest : isa::capacityOf(flight.counter, timeline_.chip()));
}

bool InFlight::merge(const State &from, State &into) {
  bool changed = false;
  for (const Flight &flight : from) {
    const auto known =
        std::ranges::find_if(into, [&](const Flight &it) { return it.isSameAs(flight); });
    if (known != into.end() && known->younger <= flight.younger)
      continue;
    (known != into.end() ? *known : into.emplace_back()) = flight;
    changed = true;
  }
  return changed;
}

void InFlight::step(Row row, State &state, const Listener &listener) const {
  const isa::Issued &issued = timeline_[row];
  if (!issued.is(isa::Kind::Any))
    return;
  // Code with hardly any waits would keep everything in flight.
  constexpr std::size_t mostFlights = 1024;
  const bool endsIfMissed = missed_ == Missed::Ends || state.size() > mostFlights;
  const auto isOver = [&](Flight &flight) {
    if (issued.limits.retires(flight)) {
      if (listener.retired)
        listener.retired(row, flight);
      return true;
    }
    if (const auto need = endsIfMissed ? needAt(row, flight) : std::nullopt;
        need && need->grade != isa::Grade::Cautious) {
      if (listener.missed)
        listener.missed(row, flight, *need);
      return true;
    }
    return !outlasts(issued, flight);
  };
  auto kept = state.begin();
  for (Flight &flight : state)
    if (!isOver(flight))
      *kept++ = flight;
  state.erase(kept, state.end());
  for (const Flight &started : issued.starts) {
    std::erase_if(state, [&](const Flight &it) { return it.isSameAs(started); });
    state.push_back(started);
  }
}

} // namespace mirscope::waits
