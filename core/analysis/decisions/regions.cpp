#include "analysis/decisions/regions.h"

#include "analysis/steps/replay.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace regions {
namespace {

using Kind = SchedulerDecision::Kind;

bool isReverted(const Schedule &schedule, std::size_t index) {
  return index + 1 < schedule.size() && schedule[index + 1].kind == Kind::Revert;
}

class Measure {
public:
  Measure(const Listing &like, SnapshotRef snapshot)
      : listing_(like.withSnapshot(std::move(snapshot))),
        pressure_(findPressure(
            listing_, recomputeLiveness(listing_), AssignedBanks(listing_, nullptr),
            listing_.hasVirtualRegisters() ? PressureScope::VirtualOnly : PressureScope::All)) {}

  PerBank<unsigned> peakOf(const std::vector<Pick> &picks) const {
    PerBank<unsigned> peak;
    for (const Pick &pick : picks)
      for (auto row = listing_.rowOf(pick.instr); row; row = nextInBundle(*row))
        for (const Bank bank : pressureBanks)
          peak[bank] = std::max(peak[bank], pressure_.rows[indexOf(*row)][bank]);
    return peak;
  }

private:
  std::optional<Row> nextInBundle(Row row) const {
    const Instr *next = ++row < listing_.end() ? listing_.instr(row) : nullptr;
    return next != nullptr && next->insideBundle() ? std::optional(row) : std::nullopt;
  }

  Listing listing_;
  Pressure pressure_;
};

} // namespace
} // namespace regions

std::string Region::describePressure(bool brief) const {
  const auto change = [&](Bank bank) {
    return std::pair(std::max(before[bank], after[bank]) - std::min(before[bank], after[bank]),
                     before[bank]);
  };
  const Bank most = std::ranges::max(pressureBanks, {}, change);
  std::string text;
  for (const Bank bank : {Bank::Vgpr, Bank::Av, Bank::Agpr, Bank::Sgpr})
    if (brief ? bank == most : before[bank] + after[bank] > 0)
      text += fmt::format("{}{} {}{}", text.empty() ? "" : ", ", bankName(bank), before[bank],
                          before[bank] == after[bank] ? "" : fmt::format(" → {}", after[bank]));
  return text;
}

std::vector<Region> findRegions(const Run &run, FunctionIndex function, PassIndex pass,
                                const std::stop_token &stop) {
  using namespace regions;
  const PassRun &ran = run.function(function).pass(pass);
  std::vector<Region> found;
  if (!ran.details->schedule || !ran.mir)
    return found;
  const Schedule &schedule = *ran.details->schedule;
  const Listing given(run.function(function).mirBefore(pass), run.target,
                      run.function(function).info.subtarget);
  const auto doneBefore = [&](std::size_t index) {
    return std::min(index == 0 ? 0 : schedule[index - 1].editsDone, ran.details->edits.size());
  };
  const auto editsOf = [&](std::size_t first, std::size_t end) {
    return std::span(ran.details->edits).first(doneBefore(end)).subspan(doneBefore(first));
  };
  // The regions of a stage do not overlap, so one replay gives the new order of them all.
  for (std::size_t first = 0, end = 0; first < schedule.size() && !stop.stop_requested();
       first = std::max(end, first + 1)) {
    std::vector<Edit> attempts;
    for (end = first; end < schedule.size() && schedule[end].kind != Kind::Prepare &&
                      schedule[end].stage == schedule[first].stage;
         ++end)
      if (schedule[end].kind == Kind::Schedule)
        std::ranges::copy(editsOf(end, end + 1), std::back_inserter(attempts));
    if (end == first)
      continue;
    const SnapshotRef start = replayEdits(given.snapshotRef(), editsOf(0, first), *ran.mir);
    const Measure before(given, start);
    const Measure after(given, replayEdits(start, attempts, *ran.mir));
    for (std::size_t i = first; i < end; ++i) {
      const SchedulerDecision &it = schedule[i];
      if (it.kind != Kind::Schedule)
        continue;
      const std::vector<Pick> picks = parsePicks(it.picks);
      const std::optional<BlockIndex> block = given.findBlock(it.block);
      found.push_back({idAt<StepCount>(i + 1), it.stage, block ? given.block(*block).name() : "",
                       picks.size(), it.aim, it.waves, !isReverted(schedule, i),
                       before.peakOf(picks), after.peakOf(picks)});
    }
  }
  return found;
}

std::string describeDecision(const Schedule &schedule, std::size_t index, std::string_view block) {
  using namespace regions;
  const SchedulerDecision &it = schedule[index];
  const std::string_view stage = schedulerStageNames.at(indexOf(it.stage));
  if (it.kind == Kind::Prepare)
    return fmt::format("The {} stage moves instructions between regions", stage);
  if (it.kind == Kind::Revert)
    return fmt::format("{} gets its old order back", block);
  std::string text = fmt::format("{}, {} stage: {} ordered", block, stage,
                                 counted(std::ranges::count(it.picks, ' '), "instruction"));
  if (it.aim)
    text += ", aiming at " + counted(*it.aim, "wave");
  if (it.waves)
    text += fmt::format("; the new order allows {}", *it.waves);
  return text + (isReverted(schedule, index) ? ". Reverted" : ". Kept");
}

std::string summarizeDecision(const Schedule &schedule, std::size_t index, std::string_view block) {
  if (schedule[index].kind != regions::Kind::Schedule)
    return "";
  return fmt::format("{}, {}: {}", block, schedulerStageNames.at(indexOf(schedule[index].stage)),
                     regions::isReverted(schedule, index) ? "reverted" : "kept");
}

} // namespace mirscope
