// The figures on real code, held against LLVM's limits, its rewriter, and the same code with debug
// information.
#include "analysis/figures/budgets.h"
#include "analysis/figures/metrics.h"
#include "analysis/figures/printed_costs.h"
#include "analysis/recordings.h"
#include "harness/programs.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "passes/passes.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

struct Compiled {
  const mirscope::Run &run;
  FunctionIndex index;
  const FunctionTrace &function;
  /// For messages.
  std::string name;
};

template <class Visit> void forEachCompiledFile(std::size_t stride, Visit visit) {
  std::size_t seen = 0;
  for (const std::filesystem::path &file : suiteFiles()) {
    if (file.extension() != ".ll" || seen++ % stride != 0)
      continue;
    try {
      visit(file, load({.input = file, .verify = false}).run());
    } catch (const UserError &) {
      continue;
    }
  }
}

template <class Visit> void forEachCompiled(std::size_t stride, Visit visit) {
  forEachCompiledFile(stride, [&](const std::filesystem::path &file, const mirscope::Run &run) {
    for (std::size_t i = 0; i < run.functions.size(); ++i)
      visit(Compiled{run, idAt<FunctionIndex>(i), run.functions[i],
                     file.filename().string() + " " + run.functions[i].info.name});
  });
}

void expectWithinLimits(const Compiled &compiled, const Pressure &pressure) {
  const Limits limits = limitsOf(compiled.function.info.subtarget);
  for (const Bank bank : pressureBanks)
    if (!(bank == Bank::Sgpr ? pressure.scalarsOpen : pressure.vectorsOpen)) {
      EXPECT_LE(pressure.load[bank], limits[bank].value_or(~0U))
          << compiled.name << ' ' << bankName(bank);
    }
}

void expectCauses(const Compiled &compiled) {
  const FunctionInfo &info = compiled.function.info;
  for (const Bank bank : pressureBanks)
    if (limitsOf(info.subtarget)[bank] > 0U && isa::findProcessor(info.subtarget)) {
      EXPECT_NE(limitCause(info, bank), "") << compiled.name << ' ' << bankName(bank);
    }
}

TEST(FiguresOnRealCode, AnAllocatorLeavesEachBankWithinItsLimitAndAsItsRewriterDoes) {
  std::size_t allocators = 0;
  std::size_t rewriters = 0;
  std::size_t alike = 0;
  forEachCompiled(1, [&](const Compiled &compiled) {
    expectCauses(compiled);
    std::optional<PerBank<unsigned>> assigned;
    for (std::size_t i = 0; i < compiled.function.passes.size(); ++i) {
      const PassRun &pass = *compiled.function.passes[i];
      if (!allocatesRegisters(pass.name.argument) || !pass.mir)
        continue;
      if (!pass.details->error.empty())
        return;
      const PassView view(compiled.run, compiled.index, idAt<PassIndex>(i));
      if (hasRole(pass.name.argument, PassRole::Assigns)) {
        ++allocators;
        expectWithinLimits(compiled, view.pressure());
      }
      if (pass.name == PassName{"greedy", 2})
        assigned = view.pressure().peak;
      if (pass.name == PassName{"virtregrewriter", 2} && assigned) {
        ++rewriters;
        alike += *assigned == view.pressure().peak ? 1 : 0;
      }
    }
  });
  fmt::print("{} allocators; {} of {} peaks as after the rewriter\n", allocators, alike, rewriters);
  ASSERT_GT(rewriters, 0U);
  // A pass between the two may move MFMAs to AGPRs, and a physical register has no undefined half.
  EXPECT_GE(100 * alike, 99 * rewriters);
}

/// The comments below each function, in order, and empty where one is no number.
std::vector<std::optional<unsigned>> commentsOf(std::string_view assembly,
                                                const std::string &name) {
  std::vector<std::optional<unsigned>> figures;
  for (std::string_view line : split(assembly, '\n'))
    if (isOneOf(line, {"; Kernel info:", "; Function info:"}))
      figures.emplace_back();
    else if (!figures.empty() && consume(line, name))
      figures.back() = parseNumber<unsigned>(line);
  return figures;
}

TEST(FiguresOnRealCode, TheCostsOfEachFunctionAreThoseInTheCommentsOfItsAssembly) {
  std::size_t compared = 0;
  forEachCompiledFile(1, [&](const std::filesystem::path &file, const mirscope::Run &run) {
    const PrintedCosts printed = readPrintedCosts(run);
    for (const auto &[cost, comment] : {std::pair(Cost::Sgprs, "; TotalNumSgprs: "),
                                        {Cost::Vgprs, "; NumVgprs: "},
                                        {Cost::Agprs, "; NumAgprs: "},
                                        {Cost::Scratch, "; ScratchSize: "},
                                        {Cost::Waves, "; Occupancy: "},
                                        {Cost::Bytes, "; codeLenInByte = "}})
      for (const FunctionIndex function : emittedFunctions(run)) {
        std::string own;
        for (const PassRef &pass : run.function(function).passes)
          for (const AssemblyLine &line : pass->details->assembly)
            own += line.text + '\n';
        if (const auto figures = commentsOf(own, comment); figures.size() == 1 && figures[0]) {
          ++compared;
          EXPECT_EQ(findFinalCosts(run, function, printed)[cost], figures[0])
              << file << ' ' << run.function(function).info.name << comment;
        }
      }
  });
  fmt::print("{} figures are as printed\n", compared);
  EXPECT_GT(compared, 0U);
}

TEST(FiguresOnRealCode, FewExecRegionsAreUnknownAndNoPassThatOnlyMovesValuesAddsOne) {
  std::size_t regions = 0;
  std::size_t unknown = 0;
  forEachCompiled(1, [&](const Compiled &compiled) {
    std::optional<std::size_t> earlier;
    for (std::size_t i = 0; i < compiled.function.passes.size(); ++i) {
      const PassRun &pass = *compiled.function.passes[i];
      if (!pass.mir || !pass.changed)
        continue;
      const PassView view(compiled.run, compiled.index, idAt<PassIndex>(i));
      const std::size_t now =
          std::ranges::count(view.exec().regions, RegionKind::Unknown, &ExecRegion::kind) +
          std::ranges::count(view.exec().regions, RegionKind::Widened, &ExecRegion::kind);
      regions += view.exec().regions.size();
      unknown += now;
      if (earlier && hasRole(pass.name.argument, PassRole::OnlyMoves)) {
        EXPECT_LE(now, *earlier) << compiled.name << ' ' << pass.name.argument;
      }
      earlier = now;
    }
  });
  fmt::print("{} of {} regions are unknown\n", unknown, regions);
  EXPECT_LT(100 * unknown, regions);
}

std::vector<std::string_view> opcodesOf(const SnapshotRef &snapshot) {
  std::vector<std::string_view> opcodes;
  for (const BlockRef &block : snapshot->blocks)
    for (const Instr *instr : block->instrs)
      if (!instr->opcode().starts_with("DBG_"))
        opcodes.push_back(instr->opcode());
  return opcodes;
}

/// Returns how many passes had the same code, and debug instructions in `debug`.
std::size_t expectSameFigures(const mirscope::Run &plain, const mirscope::Run &debug,
                              FunctionIndex index) {
  const FunctionTrace &first = plain.function(index);
  const FunctionTrace &second = debug.function(index);
  const Metrics without = findMetrics(plain, index);
  const Metrics with = findMetrics(debug, index);
  std::size_t compared = 0;
  for (std::size_t i = 0; i < first.passes.size(); ++i) {
    const PassRun &pass = *first.passes[i];
    const auto twin = std::ranges::find(second.passes, pass.name, &PassRun::name);
    if (!pass.mir || twin == second.passes.end() || !(*twin)->mir)
      continue;
    if (opcodesOf(pass.mir) != opcodesOf((*twin)->mir))
      break;
    const PassMetrics &other = with.passes[twin - second.passes.begin()];
    EXPECT_EQ(without.passes[i].values, other.values)
        << first.info.name << ' ' << pass.name.argument;
    EXPECT_EQ(without.passes[i].instrs, other.instrs)
        << first.info.name << ' ' << pass.name.argument;
    compared += (*twin)->mir->instrCount() > pass.mir->instrCount() ? 1 : 0;
  }
  return compared;
}

TEST(FiguresOnRealCode, AreTheSameWithDebugInformationWhereTheCodeIs) {
  std::size_t compared = 0;
  forEachCompiledFile(3, [&](const std::filesystem::path &file, const mirscope::Run &plain) {
    const ProgramResult marked = runProgram(
        {"opt-22", "-S", "-passes=debugify", "-debugify-quiet", "-disable-verify", file});
    if (marked.status != 0)
      return;
    const mirscope::Run debug = recordText("k.ll", marked.out, plain.header.flags);
    for (std::size_t i = 0;
         i < plain.functions.size() && debug.functions.size() == plain.functions.size(); ++i)
      compared += expectSameFigures(plain, debug, idAt<FunctionIndex>(i));
  });
  fmt::print("{} passes compared\n", compared);
  EXPECT_GT(compared, 0U);
}

TEST(FiguresOnRealCode, NearlyEveryStepOfTheCoalescerEndsInAWholeState) {
  std::size_t steps = 0;
  std::size_t halfDone = 0;
  forEachCompiled(3, [&](const Compiled &compiled) {
    const auto &passes = compiled.function.passes;
    const auto coalescer =
        std::ranges::find(passes, PassName{"register-coalescer"}, &PassRun::name);
    if (coalescer == passes.end() || !(*coalescer)->mir)
      return;
    const auto pass = idAt<PassIndex>(coalescer - passes.begin());
    const PassView whole(compiled.run, compiled.index, pass);
    constexpr std::size_t mostSteps = 60;
    for (std::size_t step = 1; step <= std::min(whole.steps().size(), mostSteps); ++step) {
      const PassView view(compiled.run, compiled.index, pass, idAt<StepCount>(step), &whole);
      ++steps;
      halfDone += view.halfDone().empty() ? 0 : 1;
    }
  });
  fmt::print("{} of {} steps are half done\n", halfDone, steps);
  EXPECT_LT(50 * halfDone, steps);
}

} // namespace
} // namespace mirscope::test
