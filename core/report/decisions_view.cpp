#include "analysis/decisions/allocation.h"
#include "analysis/decisions/story.h"
#include "passes/passes.h"
#include "report/rows.h"
#include "report/table.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>

namespace mirscope::report {
namespace {

using Kind = AllocatorDecision::Kind;

/// All, or with `--register` those of its story.
std::vector<std::size_t> chosenDecisions(const Subject &subject) {
  const std::optional<Allocation> &allocation = subject.view.pass().details->allocation;
  std::vector<std::size_t> chosen(allocation && !subject.reg ? allocation->size() : 0);
  std::iota(chosen.begin(), chosen.end(), 0);
  if (subject.reg)
    if (const auto story = findStory(subject.function(), subject.passIndex, {subject.reg->whole()}))
      for (const StoryLine &line : story->lines)
        chosen.push_back(indexOf(line.step) - 1);
  return chosen;
}

Json nameOrNull(Reg reg) { return reg == Reg{} ? Json() : Json(mirName(reg)); }

Json namesOf(const std::vector<Reg> &registers) {
  Json names = Json::array();
  for (const Reg reg : registers)
    names.push_back(mirName(reg));
  return names;
}

Json decisionJson(const Allocation &allocation, std::size_t index) {
  const AllocatorDecision &it = allocation[index];
  const auto wordOrNull = [](std::string_view word) { return word.empty() ? Json() : Json(word); };
  const bool hasHint = it.kind == Kind::Assign && it.other.isPhysical();
  Json holders = Json::array();
  for (const Holder &holder : it.holders)
    holders.push_back(
        {{"register", mirName(holder.candidate)}, {"held_by", namesOf(holder.heldBy)}});
  return {{"step", index + 1},
          {"kind", allocatorKindNames.at(indexOf(it.kind))},
          {"register", nameOrNull(it.reg)},
          {"text", describeDecision(allocation, index)},
          {"place", nameOrNull(it.place)},
          {"cause", wordOrNull(allocatorCauseNames.at(indexOf(it.cause)))},
          {"for", it.kind != Kind::Spill && it.other.isVirtual() ? nameOrNull(it.other) : Json()},
          {"hint", hasHint ? Json(it.other == it.place ? "taken" : "missed") : Json()},
          {"split", wordOrNull(splitKindNames.at(indexOf(it.split)))},
          {"products", namesOf(it.products)},
          {"candidates", std::move(holders)},
          {"edits", it.editsDone - (index == 0 ? 0 : allocation[index - 1].editsDone)}};
}

} // namespace

/// The last that decided anything, which is that of the vector registers.
std::optional<PassIndex> lastAllocator(const FunctionTrace &function) {
  std::optional<PassIndex> last;
  for (std::size_t i = 0; i < function.passes.size(); ++i)
    if (const PassRun &pass = *function.passes[i];
        hasRole(pass.name.argument, PassRole::Assigns) &&
        (!last || pass.decisionCount() > 0 || function.pass(*last).decisionCount() == 0))
      last = idAt<PassIndex>(i);
  return last;
}

std::string decisionsLack(const Subject &subject) {
  const PassRun &pass = subject.view.pass();
  if (!hasRole(pass.name.argument, PassRole::Assigns))
    return fmt::format("{} is no register allocator, and has no decisions of that kind; try "
                       "--view steps.",
                       subject.function().label(subject.passIndex));
  if (pass.details->allocation && subject.reg && chosenDecisions(subject).empty())
    return fmt::format("It decided nothing about {}; try another --pass.",
                       compactName(*subject.reg));
  return whyNoDecisions(subject.run, pass);
}

std::string decisionsText(const Subject &subject) {
  if (const std::string lack = decisionsLack(subject); !lack.empty())
    return fmt::format("{}\n{}\n", subject.heading(), lack);
  const Allocation &allocation = *subject.view.pass().details->allocation;
  const std::vector<std::size_t> chosen = chosenDecisions(subject);
  Table table({">step", "kind", "decision"});
  for (const std::size_t i : chosen) {
    table.add({std::to_string(i + 1),
               std::string(allocatorKindNames.at(indexOf(allocation[i].kind))),
               describeDecision(allocation, i)});
    for (const Holder &holder : allocation[i].holders)
      table.add({"", "", "  " + describeHolder(holder)});
  }
  return fmt::format("{}: {}\n{}", subject.heading(), counted(chosen.size(), "decision"),
                     chosen.empty() ? "" : table.text());
}

Json decisionsJson(const Subject &subject) {
  Json out = Json::array();
  for (const std::size_t i : chosenDecisions(subject))
    out.push_back(decisionJson(*subject.view.pass().details->allocation, i));
  return out;
}

} // namespace mirscope::report
