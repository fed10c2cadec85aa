#include "analysis/recorded.h"
#include "analysis/tokens.h"
#include "driver/flags.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

namespace mirscope::test {
namespace {

struct Compared {
  std::size_t files = 0;
  std::size_t intervals = 0;
  std::size_t rows = 0;
};

std::string describe(const Interval &interval) {
  std::string text = mirName(interval.reg);
  const auto add = [&](const Segments &segments) {
    for (const Segment &segment : segments)
      text +=
          fmt::format(" [{}.{},{}.{})", indexOf(rowAt(segment.from)), indexOf(slotAt(segment.from)),
                      indexOf(rowAt(segment.to)), indexOf(slotAt(segment.to)));
  };
  add(interval.segments);
  for (const SubRange &range : interval.subRanges) {
    text += fmt::format(" {:x}:", range.halves);
    add(range.segments);
  }
  return text;
}

/// Right after LLVM's analysis has run, its intervals are exact; later passes only keep them valid.
void expectLlvmsIntervals(const Run &run, FunctionIndex function, Compared &compared) {
  const std::vector<PassRef> &passes = run.function(function).passes;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    if (passes[i]->name.argument != "liveintervals" || !passes[i]->liveness)
      continue;
    const PassView view(run, function, idAt<PassIndex>(i));
    for (std::size_t k = 0; k < view.liveness().intervals.size(); ++k) {
      const Interval &llvms = view.liveness().intervals[k];
      if (!llvms.reg.isVirtual())
        continue;
      ASSERT_EQ(llvms.provenance, Provenance::Captured) << describe(llvms);
      ASSERT_EQ(describe(view.recomputedLiveness().intervals[k]), describe(llvms))
          << view.function().name << ", pass " << i;
      ++compared.intervals;
    }
  }
}

/// For each function, the SGPRs and VGPRs that `amdgpu-print-rp` prints beside each instruction.
std::map<std::string, std::vector<std::pair<unsigned, unsigned>>>
readPrintRp(std::string_view text) {
  std::map<std::string, std::vector<std::pair<unsigned, unsigned>>> functions;
  std::string name;
  for (std::string_view line : split(text, '\n')) {
    std::pair<unsigned, unsigned> figures;
    std::string instr;
    if (consume(line, "name: "))
      name = line;
    else if (std::istringstream(std::string(line)) >> figures.first >> figures.second >> instr)
      functions[name].push_back(figures);
  }
  return functions;
}

/// LLVM's tracker is off in these rows: it keeps the inputs of a PHI from every edge live above it,
/// and counts a dword twice where a result shares it with something else that is live.
bool trackerMiscounts(const Instr &instr) {
  const auto sharesDword = [&](const Operand &result) {
    const auto overlaps = [&](const Operand &other) {
      return &other != &result && other.isReg() && other.reg().overlaps(result.reg()) &&
             (other.isDef || result.isEarlyClobber);
    };
    return result.isDef && result.reg().isVirtual() &&
           (result.reg().halves == 1 || std::ranges::any_of(instr.operands(), overlaps));
  };
  return instr.opcode() == "PHI" || std::ranges::any_of(instr.operands(), sharesDword);
}

void expectLlvmsPressure(const PassView &view,
                         const std::vector<std::pair<unsigned, unsigned>> &llvms,
                         Compared &compared) {
  const Listing &listing = view.after();
  const Pressure pressure =
      findPressure(listing, view.recomputedLiveness(), view.banks(), PressureScope::VirtualOnly);
  std::size_t next = 0;
  for (Row row{}; row < listing.end(); ++row) {
    const Instr *instr = listing.instr(row);
    if (instr == nullptr || instr->insideBundle() || instr->opcode().starts_with("DBG_"))
      continue;
    const std::pair<unsigned, unsigned> expected = llvms.at(next++);
    const PerBank<unsigned> &live = pressure.rows[indexOf(row)];
    if (trackerMiscounts(*instr))
      continue;
    ASSERT_EQ(std::pair(live.sgpr, std::max(live.vgpr + live.av, live.agpr)), expected)
        << view.function().name << ": " << instr->text();
    ++compared.rows;
  }
}

/// LLVM's tracker counts only the registers that have a class, and takes a lane mask for a VGPR.
bool isCountedOtherwise(const PassView &view) {
  return std::ranges::any_of(view.recomputedLiveness().intervals, [&](const Interval &interval) {
    return interval.reg.isVirtual() &&
           (interval.info.bank == Bank::Mask ||
            lookUp(view.after().target().classes, interval.info.regClass) == nullptr);
  });
}

/// Stops before allocation, and compares with LLVM wherever it can compute an answer.
void expectAgreement(const std::filesystem::path &file, Compared &compared) {
  SCOPED_TRACE(file.filename().string());
  const bool isMir = file.extension() == ".mir";
  const std::vector<std::string> given =
      resolveFlags({}, {file.filename(), isMir ? InputKind::Mir : InputKind::Ir, readFile(file)})
          .flags;
  std::vector<std::string> flags;
  for (const char *name : {"mtriple", "march", "mcpu", "mattr"})
    if (const auto value = flagValue(given, name))
      flags.push_back(fmt::format("-{}={}", name, *value));
  if (!flags.empty() && contains(flags[0], "r600"))
    return;
  const Scratch scratch;
  Request request{.input = file, .flags = flags, .verify = false, .emit = scratch / "f.mir"};
  request.flags->emplace_back(isMir ? "-run-pass=liveintervals" : "-stop-after=machine-scheduler");
  const Trace trace = load(request);
  if (trace.run().outcome.status != Outcome::Status::Done)
    return;
  flags.insert(flags.end(), {"-run-pass=amdgpu-print-rp", scratch / "f.mir", "-o", "/dev/null"});
  const ProgramResult printRp = runLlc(flags);
  auto llvms = readPrintRp(printRp.status == 0 ? printRp.err : "");
  for (std::size_t i = 0; i < trace.run().functions.size(); ++i) {
    const FunctionTrace &function = trace.run().functions[i];
    const PassView view(trace.run(), idAt<FunctionIndex>(i),
                        idAt<PassIndex>(function.passes.size() - 1));
    expectLlvmsIntervals(trace.run(), idAt<FunctionIndex>(i), compared);
    if (llvms.contains(function.info.name) && !isCountedOtherwise(view))
      expectLlvmsPressure(view, llvms[function.info.name], compared);
  }
  ++compared.files;
}

TEST(Liveness, IntervalsAndPressureAgreeWithLlvmOnTheSamples) {
  Compared compared;
  for (const auto &file : {sample("sink_pressure.real.ll"), sample("mfma_split.real.ll"),
                           sourceFile("tests/cases/phi_endcf.before.mir"),
                           sourceFile("tests/cases/ok_else_undef.good.mir")})
    expectAgreement(file, compared);
  EXPECT_EQ(compared.files, 4U);
  EXPECT_GT(compared.intervals, 500U);
  EXPECT_GT(compared.rows, 200U);
}

TEST(Liveness, IntervalsAndPressureAgreeWithLlvmOnItsSuite) {
  Compared compared;
  for (const std::filesystem::path &file : suiteFiles())
    expectAgreement(file, compared);
  EXPECT_GT(compared.files, suiteFiles().size() * 3 / 4);
  fmt::print("{} intervals and the pressure of {} rows agree, in {} files\n", compared.intervals,
             compared.rows, compared.files);
}

TEST(Liveness, SinkingRaisesThePeakFrom10To97Vgprs) {
  Recorded recorded({.input = sample("sink_pressure.real.ll")});
  const PassView &view = recorded.after("machine-sink");
  EXPECT_EQ(view.pressure().peak.vgpr, 97U);
  EXPECT_EQ(findPressure(view.before(), recomputeLiveness(view.before()),
                         AssignedBanks(view.before(), nullptr), view.pressure().scope)
                .peak.vgpr,
            10U);
}

TEST(Liveness, PhysicalRegistersAreLiveIntoTheBlocksThatLlvmSays) {
  Recorded recorded({.input = sample("mfma_split.real.ll")});
  const PassView &view = recorded.after("virtregrewriter,2");
  std::size_t checked = 0;
  for (const ListedBlock &block : view.after().blocks())
    for (const Interval &interval : view.liveness().intervals) {
      if (!interval.reg.isPhysical() ||
          !covers(interval.segments, pointAt(block.label, Slot::Start)))
        continue;
      EXPECT_TRUE(std::ranges::any_of(
          *block.block->header.liveIns,
          [&](const std::string &liveIn) {
            return parseReg(liveIn.substr(0, liveIn.find(':')))->overlaps(interval.reg);
          }))
          << mirName(interval.reg) << " in " << block.name();
      checked += interval.info.dwords();
    }
  EXPECT_GT(checked, 64U);
}

TEST(Liveness, EachIntervalShowsTheRegisterThatTheRewriterThenUses) {
  Recorded recorded({.input = sample("sink_pressure.real.ll")});
  const PassView &assigned = recorded.after("greedy,2");
  const Listing &rewritten = recorded.after("virtregrewriter,2").after();
  std::size_t checked = 0;
  for (const Interval &interval : assigned.liveness().intervals) {
    if (!interval.reg.isVirtual() || interval.defs.empty())
      continue;
    ASSERT_TRUE(interval.assigned) << mirName(interval.reg);
    if (const auto row = rewritten.rowOf(assigned.after().instr(interval.defs[0])->id())) {
      EXPECT_TRUE(rewritten.instr(*row)->operands()[0].reg().overlaps(*interval.assigned));
      ++checked;
    }
  }
  EXPECT_GT(checked, 50U);
}

} // namespace
} // namespace mirscope::test
