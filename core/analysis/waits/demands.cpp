#include "analysis/waits/demands.h"

#include "passes/passes.h"

namespace mirscope::waits {

Insertion findInsertion(const FunctionTrace &function, PassIndex pass) {
  const auto inserts = [](const std::string &name) {
    return hasRole(name, PassRole::InsertsWaits);
  };
  const auto insertsWaits = [&](const PassRef &it) {
    return it->mir && std::ranges::any_of(it->names(), inserts);
  };
  for (std::size_t i = indexOf(pass) + 1; i-- > 0;)
    if (insertsWaits(function.passes[i]))
      return {function.mirBefore(idAt<PassIndex>(i))};
  return {.isPending =
              std::ranges::any_of(std::span(function.passes).subspan(indexOf(pass)), insertsWaits)};
}

Demands findDemands(const Listing &listing) {
  const std::optional<isa::Chip> chip = isa::findChip(listing.subtarget());
  return chip ? findDemands(isa::Timeline(listing, *chip)) : Demands();
}

Demands findDemands(const isa::Timeline &timeline) {
  const Listing &listing = timeline.listing();
  Demands demands;
  for (const ListedBlock &block : listing.blocks()) {
    std::optional<InstrId> follower;
    for (Row row = rowBefore(block.end); row > block.label; --row) {
      const isa::Issued &issued = timeline[row];
      const InstrId id = listing.instr(row)->id();
      if (issued.is(isa::Kind::Any) && !issued.is(isa::Kind::Filler))
        follower = id;
      if (issued.limits == isa::Limits() && !issued.asksForDma())
        continue;
      isa::Demand &demand = demands[follower.value_or(id)];
      demand.includesDma |= issued.asksForDma();
      for (const isa::Counter counter : isa::allCounters)
        demand.limits.lower(counter, issued.limits.of(counter));
    }
  }
  return demands;
}

} // namespace mirscope::waits
