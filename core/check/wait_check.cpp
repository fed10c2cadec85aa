#include "check/wait_check.h"

#include "passes/passes.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::check {
namespace {

using isa::Duty;
using Duties = EnumSet<Duty>;
using waits::Breach;

/// By `Duty`.
constexpr auto dutyPasses =
    std::to_array<std::string_view>({"gcn-create-vopd", "si-memory-legalizer", "si-insert-waitcnts",
                                     "post-RA-hazard-rec", "amdgpu-wait-sgpr-hazards"});

template <class Holds> Duties dutiesWhere(const PassRun &pass, Holds holds) {
  Duties duties;
  for (const std::string &name : pass.names())
    for (const Duty duty : isa::allDuties)
      duties.add(duty, holds(name, dutyPasses.at(indexOf(duty))));
  return duties;
}

Duties dutiesOf(const PassRun &pass) { return dutiesWhere(pass, std::equal_to()); }

/// The duties of the passes that come before it in the pipeline, whether or not they ran.
Duties dutiesBefore(const PassRun &pass) {
  return dutiesWhere(pass, [](std::string_view name, std::string_view owner) {
    return pipelinePosition(name) > pipelinePosition(owner);
  });
}

/// Whoever turns those waits off answers for it.
bool waivesSgprHazards(const Run &run, const FunctionInfo &info) {
  const auto attribute = info.attributes.find("amdgpu-sgpr-hazard-wait");
  return (attribute != info.attributes.end() && attribute->second == "0") ||
         std::ranges::any_of(run.header.flags, [](const std::string &flag) {
           return containsAny(flag, {"sgpr-hazard-wait=0", "sgpr-hazard-wait=false"});
         });
}

std::optional<InstrId> idOf(const Listing &listing, Row row) {
  return listing.instr(row) != nullptr ? std::optional(listing.instr(row)->id()) : std::nullopt;
}

/// A pass may replace one of the two instructions, and is not to blame for that.
bool isKnown(const Breach &breach, const Listing &after, const std::vector<Breach> &earlier,
             const Listing &before) {
  return std::ranges::any_of(earlier, [&](const Breach &old) {
    return old.rule == breach.rule && (idOf(before, old.consumer) == idOf(after, breach.consumer) ||
                                       idOf(before, old.producer) == idOf(after, breach.producer));
  });
}

Finding findingOf(const Breach &breach, const Listing &listing) {
  const auto siteOf = [&](Row row) {
    const Instr *instr = listing.instr(row);
    return instr != nullptr ? std::optional(Site{instr->id(), std::string(instr->text())})
                            : std::nullopt;
  };
  BrokenRule broken{.rule = std::string(breach.rule),
                    .source = std::string(breach.source.text),
                    .producer = siteOf(breach.producer),
                    .reg = breach.reg,
                    .cure = breach.cure};
  for (const BlockIndex block : breach.path)
    broken.path.push_back(listing.block(block).name());
  return {.severity =
              breach.source.grade == isa::Grade::Required ? Severity::Wrong : Severity::Suspicious,
          .instr = siteOf(breach.consumer),
          .message = breach.message,
          .broken = std::move(broken)};
}

/// One for each rule.
std::vector<Finding> findingsOf(const std::vector<Breach> &breaches, const Listing &listing) {
  std::vector<Finding> findings;
  for (const Breach &breach : breaches) {
    if (std::ranges::any_of(findings,
                            [&](const Finding &it) { return it.broken->rule == breach.rule; }))
      continue;
    std::set<Row> consumers;
    for (const Breach &other : breaches)
      if (other.rule == breach.rule)
        consumers.insert(other.consumer);
    findings.push_back(findingOf(breach, listing));
    if (consumers.size() > 1)
      findings.back().note =
          fmt::format("The rule is broken at {}.", counted(consumers.size() - 1, "more place"));
  }
  return findings;
}

} // namespace

bool hasWaitDuty(const PassRun &pass) { return dutiesOf(pass) != Duties(); }

EnumSet<Duty> WaitChecker::establishedBefore(PassIndex pass) const {
  Duties duties;
  for (std::size_t i = 0; i < indexOf(pass); ++i)
    if (function_.passes[i]->kind == PassKind::Machine)
      duties = duties | dutiesOf(*function_.passes[i]);
  return duties;
}

const waits::Demands &WaitChecker::demandsAt(PassIndex pass, const Listing &listing) {
  if (SnapshotRef code = waits::findInsertion(function_, pass).demanding; code != demanding_) {
    demanding_ = std::move(code);
    demands_ = waits::findDemands(listing.withSnapshot(demanding_));
  }
  return demands_;
}

WaitChecker::Result WaitChecker::check(PassIndex pass, const Listing &before,
                                       const Listing &after) {
  const Duties own = dutiesOf(function_.pass(pass));
  const Duties due = own | dutiesBefore(function_.pass(pass));
  const std::optional<isa::Chip> chip = isa::findChip(after.subtarget());
  if (!due.meets({Duty::Counters, Duty::Hazards}) && own == Duties())
    return {{}, "waits and hazards are not checked this early"};
  if (!chip)
    return {{}, "the CPU has no rules for waits and hazards"};
  if (after.hasVirtualRegisters())
    return {{}, "waits and hazards are checked only on physical registers"};
  const isa::Timeline timeline(after, *chip);
  std::vector<Breach> breaches = waits::findBreaches(timeline, demandsAt(pass, after), due);
  if (waivesSgprHazards(run_, function_.info))
    std::erase_if(breaches, [](const Breach &it) { return it.source.duty == Duty::SgprHazards; });
  if (!breaches.empty()) {
    const auto earlier = waits::findBreaches(isa::Timeline(before, *chip), demands_, due);
    // Code that breaks a rule before its pass has run was never meant to keep it.
    const Duties established = establishedBefore(pass);
    std::erase_if(breaches, [&](const Breach &breach) {
      const Duty duty = breach.source.duty;
      if (own.has(duty))
        return false;
      return established.has(duty) ? isKnown(breach, after, earlier, before)
                                   : std::ranges::any_of(earlier, [&](const Breach &old) {
                                       return old.source.duty == duty;
                                     });
    });
  }
  return {findingsOf(breaches, after), *chip == isa::Chip::Gfx125
                                           ? "the CPU has no rules for waits and hazards"
                                           : timeline.blindSpot()};
}

} // namespace mirscope::check
