#include "analysis/decisions/story.h"

#include "analysis/decisions/allocation.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace mirscope {
namespace {

std::optional<std::size_t> findMaker(const PassRun &pass, InstrId id) {
  const auto edit = std::ranges::find_if(pass.details->edits, [&](const Edit &it) {
    const auto *insertion = std::get_if<InsertInstr>(&it.action);
    return insertion != nullptr && insertion->instr->id() == id;
  });
  const auto decision = std::ranges::upper_bound(
      *pass.details->allocation, static_cast<std::size_t>(edit - pass.details->edits.begin()), {},
      &AllocatorDecision::editsDone);
  if (edit == pass.details->edits.end() || decision == pass.details->allocation->end())
    return std::nullopt;
  return decision - pass.details->allocation->begin();
}

} // namespace

std::string AllocationStory::title(const FunctionTrace &function) const {
  std::string text = "What " + function.label(pass) + " decided";
  for (const Reg &reg : originals)
    text += (&reg == originals.data() ? " about " : " and ") + compactName(reg);
  return text;
}

std::optional<AllocationStory> findStory(const FunctionTrace &function, PassIndex pass,
                                         const std::vector<Reg> &registers,
                                         std::optional<InstrId> made) {
  const PassRun &run = function.pass(pass);
  if (!run.details->allocation)
    return std::nullopt;
  const Allocation &decisions = *run.details->allocation;
  const std::optional<std::size_t> maker = made ? findMaker(run, *made) : std::nullopt;
  std::set<Reg> family(registers.begin(), registers.end());
  const auto isKin = [&](Reg reg) { return family.contains(reg); };
  for (const AllocatorDecision &it : decisions)
    if (isKin(it.reg))
      family.insert(it.products.begin(), it.products.end());
  if (maker && decisions[*maker].reg.isVirtual())
    family.insert(decisions[*maker].reg);
  for (const AllocatorDecision &it : std::views::reverse(decisions))
    if (std::ranges::any_of(it.products, isKin))
      family.insert(it.reg);

  AllocationStory story{.pass = pass, .made = made};
  std::set<Reg> known;
  for (std::size_t i = 0; i < decisions.size(); ++i) {
    const AllocatorDecision &it = decisions[i];
    if (i == maker)
      story.cause = story.lines.size();
    if (i == maker || isKin(it.reg) ||
        (it.kind == AllocatorDecision::Kind::Evict && isKin(it.other)))
      story.lines.push_back({idAt<StepCount>(i + 1), it.kind, describeDecision(decisions, i)});
    if (isKin(it.reg) && known.insert(it.reg).second)
      story.originals.push_back(it.reg);
    known.insert(it.products.begin(), it.products.end());
  }
  return story.lines.empty() ? std::nullopt : std::optional(std::move(story));
}

std::vector<AllocationStory> findStories(const FunctionTrace &function, Reg reg) {
  std::vector<AllocationStory> stories;
  for (std::size_t i = 0; i < function.passes.size(); ++i)
    if (auto story = findStory(function, idAt<PassIndex>(i), {reg.whole()}))
      stories.push_back(std::move(*story));
  return stories;
}

} // namespace mirscope
