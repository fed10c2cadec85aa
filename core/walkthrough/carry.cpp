#include "walkthrough/carry.h"

#include "walkthrough/anchor.h"

#include <algorithm>

namespace mirscope {
namespace {

bool hasStop(const std::vector<Stop> &stops, const Stop &stop) {
  return std::ranges::find(stops, stop) != stops.end();
}

} // namespace

std::size_t carryStops(const Trace &from, Trace &to) {
  const std::vector<Stop> own = to.walkthrough;
  std::size_t displaced = 0;
  for (const Stop &stop : from.walkthrough) {
    const AnchoredStop before = anchorStop(from, stop);
    const Stop carried = locateStop(to, before);
    const AnchoredStop after = anchorStop(to, carried);
    displaced += before.function != after.function || before.pass != after.pass ? 1 : 0;
    if (!hasStop(own, carried))
      to.walkthrough.push_back(carried);
  }
  return displaced;
}

Trace mergeTraces(Trace ours, const std::vector<Stop> &base, const Trace &theirs) {
  std::vector<RunIndex> runs;
  for (const Run &run : theirs.runs) {
    const auto same = std::ranges::find(ours.runs, run.header, &Run::header);
    runs.push_back(idAt<RunIndex>(same - ours.runs.begin()));
    if (same == ours.runs.end())
      ours.runs.push_back(run);
  }
  std::vector<Stop> saved;
  for (const Stop &stop : theirs.walkthrough) {
    AnchoredStop anchored = anchorStop(theirs, stop);
    if (theirs.contains(stop.position))
      anchored.stop.position.run = runs[indexOf(stop.position.run)];
    saved.push_back(locateStop(ours, anchored));
  }
  std::vector<Stop> &stops = ours.walkthrough;
  std::erase_if(stops, [&](const Stop &it) { return hasStop(base, it) && !hasStop(saved, it); });
  // A stop of theirs goes after the one that it follows in their list.
  std::ptrdiff_t next = 0;
  for (const Stop &stop : saved)
    if (const auto found = std::ranges::find(stops, stop); found != stops.end())
      next = found - stops.begin() + 1;
    else if (!hasStop(base, stop))
      stops.insert(stops.begin() + next++, stop);
  return ours;
}

} // namespace mirscope
