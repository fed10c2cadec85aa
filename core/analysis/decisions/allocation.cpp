#include "analysis/decisions/allocation.h"

#include "passes/passes.h"
#include "support/flat_map.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope {
namespace allocation {
namespace {

using Kind = AllocatorDecision::Kind;
using Cause = AllocatorDecision::Cause;

/// `%1`, `%1 and %2`, `%1, %2, %3 and 5 more`
std::string listOf(const std::vector<Reg> &registers) {
  constexpr std::size_t mostNamed = 4;
  const std::size_t named = registers.size() > mostNamed ? mostNamed - 1 : registers.size();
  std::string text;
  for (std::size_t i = 0; i < named; ++i)
    text +=
        (i == 0 ? "" : (i + 1 == registers.size() ? " and " : ", ")) + compactName(registers[i]);
  return named < registers.size() ? fmt::format("{} and {} more", text, registers.size() - named)
                                  : text;
}

std::string weightOf(const AllocatorDecision &it) {
  return std::isinf(it.weight) ? "unspillable" : fmt::format("weight {:.3g}", it.weight);
}

std::string subjectOf(const AllocatorDecision &it) {
  return fmt::format("{} ({} bits, {})", compactName(it.reg), it.bits, weightOf(it));
}

std::string troubleOf(Cause cause) {
  switch (cause) {
  case Cause::Hint:
    return "finds its hint taken";
  case Cause::CalleeSaved:
    return "finds free only a register that would have to be saved";
  case Cause::PassesOver:
    return "passes over a free register";
  case Cause::LastChance:
    return "is in the way of a register that has no other choice";
  default:
    return "finds no free register";
  }
}

std::string describeAssignment(const AllocatorDecision &it) {
  const std::string place = compactName(it.place);
  if (it.cause == Cause::Edit || it.other.isVirtual())
    return fmt::format("{} is made by an edit, and gets {}", subjectOf(it), place);
  const std::string_view how = it.cause == Cause::LastChance
                                   ? " by last-chance recolouring"
                                   : (it.cause == Cause::None ? "" : ", now cleared");
  if (it.other == it.place)
    return fmt::format("{} takes its hint {}{}", subjectOf(it), place, how);
  return fmt::format("{} takes {}{}{}", subjectOf(it), place, how,
                     it.other == Reg{} ? ""
                                       : "; its hint " + compactName(it.other) + " was not free");
}

/// The evictor's own decision ends its turn.
std::string describeEviction(std::span<const AllocatorDecision> rest) {
  const AllocatorDecision &victim = rest.front();
  const auto evictor = std::ranges::find(rest, victim.other, &AllocatorDecision::reg);
  return fmt::format("{} {}, and evicts {} ({}) from {}",
                     evictor != rest.end() ? subjectOf(*evictor) : compactName(victim.other),
                     troubleOf(victim.cause), compactName(victim.reg), weightOf(victim),
                     compactName(victim.place));
}

std::string describeSplit(const AllocatorDecision &it) {
  constexpr auto ways = std::to_array<std::string_view>({"", " by regions of blocks",
                                                         " around each block that uses it",
                                                         " inside its block", " around each use"});
  return fmt::format("{} {}, and is split{} into {}", subjectOf(it), troubleOf(it.cause),
                     ways.at(indexOf(it.split)),
                     it.products.empty() ? "nothing" : listOf(it.products));
}

std::string describeSpill(std::span<const AllocatorDecision> rest) {
  const AllocatorDecision &it = rest.front();
  const bool isRecomputed = rest.size() > 1 && rest[1].kind == Kind::Remat;
  const std::string fate =
      it.place.isStack() ? "is spilled to " + compactName(it.place)
                         : (isRecomputed ? "is recomputed where it is used" : "needs no slot");
  return fmt::format("{} {}, and {}{}", subjectOf(it), troubleOf(it.cause), fate,
                     it.products.empty() ? "" : ", leaving " + listOf(it.products));
}

std::string describeFailure(const AllocatorDecision &it) {
  const std::string text = subjectOf(it) + " runs out of registers: ";
  if (it.holders.empty())
    return text + "its class has none that may be used";
  return fmt::format(
      "{}{}{}", text, describeHolder(it.holders.front()),
      it.holders.size() == 1
          ? ""
          : fmt::format(", and {} taken too", counted(it.holders.size() - 1, "more candidate") +
                                                  (it.holders.size() == 2 ? " is" : " are")));
}

} // namespace
} // namespace allocation

std::string describeHolder(const Holder &holder) {
  return fmt::format("{} is held by {}", compactName(holder.candidate),
                     holder.heldBy.empty() ? "an instruction that names or clobbers it"
                                           : allocation::listOf(holder.heldBy));
}

std::string describeDecision(const Allocation &allocation, std::size_t index) {
  using namespace allocation;
  const std::span rest = std::span(allocation).subspan(index);
  const AllocatorDecision &it = rest.front();
  const std::string name = compactName(it.reg);
  const std::string forWhom = it.cause == Cause::LastChance
                                  ? ", to make room for " + compactName(it.other)
                                  : ", as an edit has changed its range";
  switch (it.kind) {
  case Kind::Assign:
    return describeAssignment(it);
  case Kind::Evict:
    return describeEviction(rest);
  case Kind::Defer:
    return fmt::format("{} {}, evicts none, and waits until the others have had their turn",
                       subjectOf(it), troubleOf(it.cause));
  case Kind::Split:
    return describeSplit(it);
  case Kind::Spill:
    return describeSpill(rest);
  case Kind::SpillAlong:
    return fmt::format("{} is a short range of the same value as {}, and goes to {} with it", name,
                       compactName(it.other), compactName(it.place));
  case Kind::Remat:
    return fmt::format("{} gets the value of {} by computing it again", name,
                       compactName(it.other));
  case Kind::Recolour:
    return fmt::format(
        "{} moves to {}{}", name, compactName(it.place),
        it.cause == Cause::Hint ? ", the register of one that it is copied to or from" : forWhom);
  case Kind::Release:
    return fmt::format("{} gives up {}{}", name, compactName(it.place), forWhom);
  case Kind::OutOfRegisters:
    return describeFailure(it);
  default:
    return "With every register placed, spills are merged and hoisted, and what was recomputed "
           "elsewhere is erased";
  }
}

std::string summarizeDecision(const AllocatorDecision &decision) {
  using namespace allocation;
  const std::string head = fmt::format("{} {}", allocatorKindNames.at(indexOf(decision.kind)),
                                       compactName(decision.reg));
  const std::string place = decision.place == Reg{} ? "no slot" : compactName(decision.place);
  switch (decision.kind) {
  case Kind::Assign:
    return fmt::format("{} to {}{}", head, place,
                       decision.other == decision.place ? ", its hint" : "");
  case Kind::Recolour:
  case Kind::Spill:
    return fmt::format("{} to {}", head, place);
  case Kind::SpillAlong:
    return fmt::format("spill {} along with {}", compactName(decision.reg),
                       compactName(decision.other));
  case Kind::Evict:
    return fmt::format("{} from {}, for {}", head, place, compactName(decision.other));
  case Kind::Split:
    return fmt::format("{} into {}", head, listOf(decision.products));
  case Kind::OutOfRegisters:
    return "no register for " + compactName(decision.reg);
  default:
    return decision.kind == Kind::Tidy ? "tidy the spills and remats" : head;
  }
}

std::vector<Reg> registersOf(const AllocatorDecision &decision) {
  using allocation::Kind;
  std::vector<Reg> registers = decision.products;
  if (decision.kind != Kind::Tidy)
    registers.insert(registers.begin(), decision.reg);
  if (decision.kind == Kind::Evict)
    registers.insert(registers.begin(), decision.other);
  return registers;
}

std::vector<Assignment> replayAssignments(std::span<const Assignment> start,
                                          std::span<const AllocatorDecision> decisions) {
  using allocation::Kind;
  FlatMap<Reg, Reg> places;
  for (const Assignment &assignment : start)
    places[assignment.virt] = assignment.place;
  for (const AllocatorDecision &it : decisions)
    if (it.kind == Kind::Assign || it.kind == Kind::Recolour || it.kind == Kind::SpillAlong)
      places[it.reg] = it.place;
    else if (it.kind == Kind::Evict || (it.kind == Kind::Release && !places[it.reg].isStack()))
      places.erase(it.reg);
    else if (it.kind == Kind::Spill && it.place.isStack())
      for (const Reg reg : {it.reg, it.other})
        places[reg] = it.place;
  std::vector<Assignment> assignments;
  assignments.reserve(places.size());
  for (const auto &[virt, place] : places)
    assignments.push_back({virt, place});
  std::ranges::sort(assignments, {}, &Assignment::virt);
  return assignments;
}

std::string whyNoDecisions(const Run &run, const PassRun &pass) {
  const std::string &name = pass.name.argument;
  const bool couldTell =
      hasRole(name, PassRole::TellsAllocation) || hasRole(name, PassRole::TellsSchedule);
  if (pass.details->allocation || pass.details->schedule ||
      (!couldTell && !hasRole(name, PassRole::Assigns)))
    return "";
  if (run.header.compiler.origin != Compiler::Origin::Linked)
    return "A log, and a run with --llc, has no decisions: only the linked LLVM tells them.";
  for (const std::string &note : pass.details->notes)
    if (note.starts_with(noDecisionsNote))
      return note;
  if (!couldTell)
    return "This allocator has no decisions: only those of greedy are recorded.";
  return "The trace has no decisions of this pass. If an older mirscope made it, record it again.";
}

} // namespace mirscope
