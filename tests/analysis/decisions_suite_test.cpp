// The recorded decisions on real code, held against what LLVM was left with and what it remarks.
#include "analysis/decisions/allocation.h"
#include "analysis/decisions/regions.h"
#include "analysis/figures/loops.h"
#include "analysis/recordings.h"
#include "driver/run_lines.h"
#include "harness/programs.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <regex>

namespace mirscope::test {
namespace {

using SpillsAndReloads = std::pair<int, int>;

std::vector<SpillsAndReloads> remarkedSpills(const mirscope::Run &run, std::string_view scope) {
  std::vector<std::string> flags = run.header.flags;
  flags.insert(flags.end(), {"-pass-remarks-missed=regalloc", "-o", "/dev/null", "-x",
                             run.header.input.kind == InputKind::Mir ? "mir" : "ir"});
  const std::string remarks = runLlc(flags, run.header.input.content).err;
  std::vector<SpillsAndReloads> counts;
  for (const std::string_view piece : split(remarks, '\n')) {
    const std::string line(piece);
    const auto numberOf = [&](const std::string &noun) {
      std::smatch match;
      return std::regex_search(line, match, std::regex(" ([0-9]+) " + noun)) ? std::stoi(match[1])
                                                                             : 0;
    };
    if (line.ends_with(scope) && numberOf("spills") + numberOf("reloads") > 0)
      counts.emplace_back(numberOf("spills"), numberOf("reloads"));
  }
  return counts;
}

/// Those that the pass was given, and those that its decisions add and erase.
SpillsAndReloads countSpills(const PassView &view) {
  const SnapshotRef &before = view.before().snapshotRef();
  const PassRun &pass = view.pass();
  SpillsAndReloads counts;
  const auto add = [&](const Instr &instr, int sign) {
    const auto slot = std::ranges::find(instr.operands(), OperandKind::StackSlot, &Operand::kind);
    if (instr.opcode().starts_with("SI_SPILL_") && slot != instr.operands().end() &&
        view.after().stackObject(slot->reg())->isSpillSlot)
      (instr.opcode().ends_with("_SAVE") ? counts.first : counts.second) += sign;
  };
  for (const BlockRef &block : before->blocks)
    for (const Instr *instr : block->instrs)
      add(*instr, 1);
  const std::vector<EditSubject> subjects = findSubjects(before, pass.details->edits);
  for (std::size_t i = 0;
       !pass.details->allocation->empty() && i < pass.details->allocation->back().editsDone; ++i)
    if (std::holds_alternative<InsertInstr>(pass.details->edits[i].action))
      add(*subjects[i].instr, 1);
    else if (std::holds_alternative<EraseInstr>(pass.details->edits[i].action))
      add(*subjects[i].instr, -1);
    else if (subjects[i].earlier != nullptr && subjects[i].instr->opcode() == "KILL")
      add(*subjects[i].earlier, -1);
  return counts;
}

struct DecisionCampaign {
  std::size_t allocators = 0;
  std::size_t remarked = 0;
  std::size_t steps = 0;
  std::size_t regions = 0;
  std::size_t picks = 0;
  std::size_t withoutReason = 0;

  void expectFinalAssignments(const PassView &view, const PassRun &previous) {
    const PassRun &pass = view.pass();
    const auto present = [&](std::vector<Assignment> assignments) {
      std::erase_if(assignments, [&](const Assignment &it) {
        return it.place.isPhysical() && view.liveness().overlapping(it.virt).empty();
      });
      std::ranges::sort(assignments, {}, &Assignment::virt);
      std::string text;
      for (const Assignment &it : assignments)
        text += fmt::format("{}={}\n", compactName(it.virt), compactName(it.place));
      return text;
    };
    const std::vector<Assignment> none;
    ++allocators;
    EXPECT_EQ(present(replayAssignments(previous.liveness ? previous.liveness->assignments : none,
                                        *pass.details->allocation)),
              present(pass.liveness ? pass.liveness->assignments : none));
  }

  /// LLVM never lets two live values share a register, so neither may a replayed step.
  void expectSoundSteps(const mirscope::Run &run, FunctionIndex function, PassIndex pass,
                        const PassView &whole) {
    constexpr std::size_t mostSteps = 20;
    const Allocation &decisions = *whole.pass().details->allocation;
    const std::size_t first = steps;
    for (std::size_t i = 1; i < decisions.size() && steps < first + mostSteps; ++i) {
      if (decisions[i - 1].products.empty() || decisions[i].kind != AllocatorDecision::Kind::Assign)
        continue;
      ++steps;
      const PassView view(run, function, pass, idAt<StepCount>(i + 1), &whole);
      const auto placed = view.liveness().overlapping(decisions[i].reg);
      for (const Interval &other : view.liveness().intervals)
        if (!placed.empty() && &other != placed.data() &&
            other.assigned == placed.front().assigned && other.subRanges.empty() &&
            placed.front().subRanges.empty())
          EXPECT_FALSE(interferes(other, placed.front())) << "step " << i + 1;
    }
  }

  /// The last order that was kept is the pass's result, and has its pressure.
  void expectFinalRegions(const mirscope::Run &run, FunctionIndex function, PassIndex pass,
                          const PassView &view) {
    const Schedule &schedule = *view.pass().details->schedule;
    const bool movesBetweenRegions = std::ranges::count(schedule, SchedulerDecision::Kind::Prepare,
                                                        &SchedulerDecision::kind) > 0;
    for (const Region &region : findRegions(run, function, pass)) {
      ++regions;
      PerBank<unsigned> peak;
      bool isLast = region.isKept && !movesBetweenRegions;
      std::array<std::optional<Row>, 2> ends;
      for (const Pick &pick : parsePicks(schedule[indexOf(region.step) - 1].picks)) {
        ++picks;
        withoutReason += pick.reason == Pick::Reason::Unknown ? 1 : 0;
        const std::optional<Row> row = view.after().rowOf(pick.instr);
        isLast = isLast && row && view.picks().at(*row)->step == region.step;
        if (!isLast)
          continue;
        const Instr &instr = *view.after().instr(*row);
        // LLVM moves these up to the instruction that needs their physical register.
        if (const auto &last = ends.at(pick.isFromTop); last && !isa::describe(instr).isMove())
          EXPECT_EQ(*last < *row, pick.isFromTop) << instr.text();
        if (!isa::describe(instr).isMove())
          ends.at(pick.isFromTop) = row;
        for (const Bank bank : pressureBanks)
          peak[bank] = std::max(peak[bank], view.pressure().rows[indexOf(*row)][bank]);
      }
      if (isLast && region.stage != SchedulerStage::PostRa)
        EXPECT_TRUE(region.after == peak) << region.block << ' ' << region.describePressure();
    }
  }

  void tryOn(const mirscope::Run &run) {
    std::vector<SpillsAndReloads> spills;
    for (std::size_t f = 0; f < run.functions.size(); ++f)
      for (std::size_t p = 1; p < run.functions[f].passes.size(); ++p) {
        const auto index = idAt<FunctionIndex>(f);
        const auto at = idAt<PassIndex>(p);
        const PassRun &pass = run.functions[f].pass(at);
        SCOPED_TRACE(run.header.input.name + ' ' + run.functions[f].info.name + ' ' +
                     run.functions[f].label(at));
        if (pass.name.argument == "greedy" && isa::findProcessor(run.functions[f].info.subtarget))
          EXPECT_EQ(whyNoDecisions(run, pass), "");
        if (pass.details->schedule)
          expectFinalRegions(run, index, at, PassView(run, index, at));
        if (!pass.details->allocation)
          continue;
        const PassView view(run, index, at);
        expectFinalAssignments(view, *run.functions[f].passes[p - 1]);
        expectSoundSteps(run, index, at, view);
        if (const auto counts = countSpills(view);
            counts != SpillsAndReloads() && !pass.details->allocation->empty())
          spills.push_back(counts);
      }
    if (spills.empty() || run.outcome.status != Outcome::Status::Done)
      return;
    remarked += spills.size();
    EXPECT_EQ(spills, remarkedSpills(run, "in function")) << run.header.input.name;
  }
};

TEST(DecisionsOnRealCode, ReplayToWhatLlvmWasLeftWith) {
  DecisionCampaign campaign;
  for (const std::filesystem::path &file : suiteFiles())
    for (unsigned line = 1; line <= readRunLines(readFile(file)).size(); ++line)
      try {
        campaign.tryOn(load({.input = file, .runLine = line, .verify = false}).run());
      } catch (const UserError &) {
        continue;
      }
  const Scratch scratch;
  for (const char *cpu : {"-mcpu=gfx908", "-mcpu=gfx942"})
    campaign.tryOn(load({.input = generateKernel(scratch, 2000, 1), .flags = {{cpu}}}).run());
  fmt::print("{} allocator runs, {} with spills; {} steps replayed; {} regions; "
             "{} of {} picks have no reason\n",
             campaign.allocators, campaign.remarked, campaign.steps, campaign.regions,
             campaign.withoutReason, campaign.picks);
  EXPECT_GT(campaign.remarked, 0U);
  EXPECT_LT(100 * campaign.withoutReason, campaign.picks);
}

TEST(LoopsOnRealCode, HoldTheSpillsAndReloadsThatLlvmRemarks) {
  // Each spill is of one dword, as LLVM counts instructions.
  std::string body;
  std::string stores;
  for (int i = 0; i < 40; ++i) {
    body += fmt::format("  %v{} = load volatile i32, ptr addrspace(3) null\n", i);
    stores += fmt::format("  store volatile i32 %v{}, ptr addrspace(3) null\n", i);
  }
  const mirscope::Run run =
      recordText("k.ll",
                 "define amdgpu_kernel void @k(i32 %n) \"amdgpu-num-vgpr\"=\"24\" {\nentry:\n  br "
                 "label %loop\n"
                 "loop:\n  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n" +
                     body + stores +
                     "  %next = add i32 %i, 1\n  %more = icmp ult i32 %next, %n\n"
                     "  br i1 %more, label %loop, label %exit\nexit:\n  ret void\n}\n",
                 {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"});
  const std::vector<SpillsAndReloads> remarked = remarkedSpills(run, "in loop");
  ASSERT_EQ(remarked.size(), 1U);
  for (const PassIndex pass : {passNamed(run, "greedy,2"), lastPass(run)}) {
    const PassView view(run, {}, pass);
    const std::vector<LoopFigures> loops = findLoops(view.after(), view.banks());
    ASSERT_EQ(loops.size(), 1U);
    EXPECT_EQ(SpillsAndReloads(loops[0].spilled, loops[0].reloaded), remarked[0]);
  }
}

} // namespace
} // namespace mirscope::test
