#include "analysis/waits/demands.h"

#include "passes/passes.h"

namespace mirscope::waits {

SnapshotRef findDemandingCode(const FunctionTrace &function, PassIndex pass) {
  for (std::size_t i = indexOf(pass) + 1; i-- > 0;)
    if (std::ranges::any_of(function.passes[i]->names(), [](const std::string &name) {
          return hasRole(name, PassRole::InsertsWaits);
        }))
      return function.mirBefore(idAt<PassIndex>(i));
  return nullptr;
}

Demands findDemands(const Listing &listing) {
  const std::optional<isa::Chip> chip = isa::findChip(listing.subtarget());
  Demands demands;
  if (!chip)
    return demands;
  const isa::Timeline timeline(listing, *chip);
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
