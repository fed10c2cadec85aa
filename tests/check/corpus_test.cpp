#include "check/check.h"
#include "check/file_pair.h"
#include "check/pass_rules.h"
#include "check/simulation.h"
#include "driver/run_lines.h"
#include "harness/files.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "planted_faults.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "wait_faults.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace mirscope::test {
namespace {

using Runs = std::vector<mirscope::Run>;

const Runs &ownRuns() {
  static const Runs runs = [] {
    const Scratch scratch;
    Runs loaded;
    for (const char *name : {"sink_pressure.real.ll", "mfma_split.real.ll"})
      loaded.push_back(load({.input = sample(name)}).run());
    for (const char *cpu : {"-mcpu=gfx900", "-mcpu=gfx1100"})
      loaded.push_back(
          load({.input = sourceFile("tests/check/kernels.ll"), .flags = {{cpu}}}).run());
    loaded.push_back(
        load({.input = generateKernel(scratch, 1000), .flags = {{"-mcpu=gfx908"}}}).run());
    return loaded;
  }();
  return runs;
}

/// Loads one at a time, as the suite does not fit in memory comfortably.
template <class Visit> void eachSuiteRun(Visit visit) {
  for (const std::filesystem::path &file : suiteFiles())
    visit(load({.input = file}).run());
}

/// The pass at `position`, with `mir` for its result, as two files would give it.
mirscope::Run asPair(const mirscope::Run &run, const Position &position, const SnapshotRef &mir) {
  const FunctionTrace &function = run.function(position.function);
  const auto fileOf = [&](const SnapshotRef &snapshot) {
    return mirscope::Run{
        .target = run.target,
        .functions = {{function.info, {std::make_shared<PassRun>(PassRun{.mir = snapshot})}}}};
  };
  return joinPair(fileOf(function.mirBefore(position.pass)), fileOf(mir));
}

std::string describe(const mirscope::Run &run, const Finding &finding) {
  return fmt::format("{} {} {}: {}", run.header.input.name, finding.function, finding.pass.argument,
                     finding.message);
}

/// What is computed from an undefined value has no right answer that a fault could spoil.
bool hasUndefinedInputs(const FunctionTrace &function) {
  const auto first = std::ranges::find_if(function.passes,
                                          [](const PassRef &pass) { return pass->mir != nullptr; });
  std::set<Reg> undefined;
  for (const BlockRef &block : (*first)->mir->blocks)
    for (const Instr *instr : block->instrs)
      for (const Operand &operand : instr->operands())
        if (instr->opcode() == "IMPLICIT_DEF")
          undefined.insert(operand.reg().whole());
        else if (instr->opcode() != "PHI" && operand.isUse() &&
                 undefined.contains(operand.reg().whole()))
          return true;
  return false;
}

struct Tally {
  std::size_t planted = 0;
  std::size_t caught = 0;
  /// Of those caught, how many name the planted instruction.
  std::size_t named = 0;
  std::string missed;

  double rate() const { return 100.0 * caught / planted; }
};

/// The least percentages of planted faults to be caught.
struct Targets {
  double overall = 95;
  double strict = 98;
  double tolerant = 90;
  double asPairs = 90;
  std::size_t kinds = faultKinds;
};

/// Most of their results pass through an instruction that has no formula, such as V_LOG_F32, and
/// they branch on a loaded ISA version, which no seed hits. None has two accesses to swap.
constexpr Targets ofDeviceLibraries{85, 96, 71, 75, faultKinds - 1};

class FaultCampaign {
public:
  /// Plants in about one pass run of `stride`.
  void plantIn(const mirscope::Run &run, const CheckReport &report, unsigned stride) {
    for (const PassCheck &pass : report.passes) {
      const bool isSimulated =
          pass.verdict == Verdict::NoDifference || pass.verdict == Verdict::PartlyChecked;
      const FunctionTrace &function = run.function(pass.position.function);
      // Seeded by its place, so that a change to one verdict leaves the other faults as they are.
      const std::string place =
          run.header.input.name + function.info.name + function.label(pass.position.pass);
      std::seed_seq seed(place.begin(), place.end());
      std::mt19937 random(seed);
      if (random() % stride != 0 || !isSimulated ||
          function.mirBefore(pass.position.pass) == nullptr || hasUndefinedInputs(function))
        continue;
      const Listing listing(function.pass(pass.position.pass).mir, run.target,
                            function.info.subtarget);
      for (std::size_t kind = 0; kind < faultKinds; ++kind)
        if (const auto fault = plantFault(listing, idAt<FaultKind>(kind), random))
          judge(run, pass.position, *fault, idAt<FaultKind>(kind));
    }
  }

  void expectTargets(const Targets &targets = {}) const {
    for (const auto &[name, tally] :
         {std::pair("passes that only move values", &strict_),
          std::pair("other passes", &tolerant_), std::pair("as file pairs", &pairs_)})
      fmt::print("{}: {} of {} caught ({:.1f}%), {} at the planted instruction\n", name,
                 tally->caught, tally->planted, tally->rate(), tally->named);
    for (const auto &[kind, tally] : byKind_)
      fmt::print("kind {}: {} of {}\n", indexOf(kind), tally.caught, tally.planted);
    EXPECT_GE(byKind_.size(), targets.kinds);
    EXPECT_GE(100.0 * (strict_.caught + tolerant_.caught) / (strict_.planted + tolerant_.planted),
              targets.overall)
        << tolerant_.missed;
    EXPECT_GE(strict_.rate(), targets.strict) << strict_.missed;
    EXPECT_GE(tolerant_.rate(), targets.tolerant) << tolerant_.missed;
    EXPECT_GE(pairs_.rate(), targets.asPairs) << pairs_.missed;
  }

private:
  void judge(const mirscope::Run &run, const Position &position, const PlantedFault &fault,
             FaultKind kind) {
    FunctionTrace function = run.function(position.function);
    const PassRun &original = function.pass(position.pass);
    const std::string where =
        fmt::format("{} {} {} kind {}: {}\n", run.header.input.name, function.info.name,
                    function.label(position.pass), indexOf(kind), fault.text);
    Tally &tally =
        check::toleranceOf(original.name) == check::Tolerance::Strict ? strict_ : tolerant_;
    function.passes[indexOf(position.pass)] = std::make_shared<PassRun>(
        PassRun{.name = original.name, .changed = true, .mir = fault.snapshot});
    const auto count = [&](Tally &into, const PassCheck &check) {
      ++into.planted;
      if (check.verdict != Verdict::Differs) {
        into.missed += check.reason + ": " + where;
        return;
      }
      ++into.caught;
      if (const auto &witness = check.findings.front().witness; witness && witness->read) {
        EXPECT_NE(witness->valueBefore, witness->valueAfter) << where;
        EXPECT_NE(witness->lanes, 0U) << where;
      }
      const Site &site = *check.findings.front().instr;
      into.named += site.id == fault.instr || site.text == fault.text ? 1 : 0;
    };
    const PassCheck check =
        checkPass({.target = run.target, .functions = {function}}, {.pass = position.pass});
    count(tally, check);
    count(byKind_[kind], check);
    count(pairs_, checkPass(asPair(run, position, fault.snapshot), {.pass = PassIndex{1}}));
  }

  Tally strict_;
  Tally tolerant_;
  Tally pairs_;
  std::map<FaultKind, Tally> byKind_;
};

/// On gfx6, LLVM rounds a small negative double to +0.
bool isTrue(const mirscope::Run &run, const Finding &finding) {
  if (finding.broken)
    return isKnownBreach(run, finding);
  return run.header.input.name == "fnearbyint.ll" && finding.pass.argument == "amdgpu-isel" &&
         finding.witness->valueBefore == "0x80000000" && finding.witness->valueAfter == "0";
}

void expectNoAlarm(const mirscope::Run &run, const CheckReport &report) {
  for (const Finding *finding : report.findings())
    EXPECT_TRUE(isTrue(run, *finding)) << describe(run, *finding);
  for (const PassCheck &pass : report.passes) {
    const Position &position = pass.position;
    const FunctionTrace &function = run.function(position.function);
    if (function.mirBefore(position.pass) == nullptr || pass.reason == check::reusesUndefined)
      continue;
    const mirscope::Run pair = asPair(run, position, function.pass(position.pass).mir);
    for (const Finding &finding : checkPass(pair, {.pass = PassIndex{1}}).findings)
      ADD_FAILURE() << "as a pair, " << function.label(position.pass) << ": "
                    << describe(run, finding);
  }
}

TEST(Corpus, CorrectPipelinesRaiseNoAlarmAsTracesOrAsFilePairs) {
  for (const mirscope::Run &run : ownRuns()) {
    const CheckReport report = checkRun(run);
    EXPECT_GT(report.counts().checked, report.counts().total() / 2) << run.header.input.name;
    expectNoAlarm(run, report);
  }
}

TEST(Corpus, PlantedFaultsThatReachAnEffectAreCaught) {
  FaultCampaign campaign;
  for (const mirscope::Run &run : ownRuns())
    campaign.plantIn(run, checkRun(run), 1);
  campaign.expectTargets();
}

TEST(Suite, RaisesNoAlarmIsMostlyCheckedAndShowsPlantedFaults) {
  CheckCounts counts;
  FaultCampaign campaign;
  eachSuiteRun([&](const mirscope::Run &run) {
    const CheckReport report = checkRun(run);
    expectNoAlarm(run, report);
    campaign.plantIn(run, report, hasLlvmTests() ? 10 : 2);
    for (const PassCheck &pass : report.passes)
      if (!pass.isIr && pass.reason != "R600 code")
        counts.add(pass);
  });
  const double fully = 100.0 * counts.checked / counts.total();
  const double partly = 100.0 * counts.partlyChecked / counts.total();
  fmt::print("Of {} AMDGCN pass runs, {:.1f}% fully and {:.1f}% partly checked\n", counts.total(),
             fully, partly);
  // A sample may happen to be mostly tests that have no effect.
  constexpr std::size_t wholeSuite = 600;
  if (suiteFiles().size() >= wholeSuite) {
    EXPECT_GE(fully, 75);
    EXPECT_GE(fully + partly, 90);
  }
  campaign.expectTargets(hasLlvmTests() ? Targets() : ofDeviceLibraries);
}

TEST(Suite, RaisesNoAlarmOnAnyOtherRunLine) {
  std::size_t passRuns = 0;
  for (const std::filesystem::path &file : suiteFiles())
    for (unsigned line = hasLlvmTests() ? 2 : 1; line <= readRunLines(readFile(file)).size();
         ++line)
      try {
        const mirscope::Run run = load({.input = file, .runLine = line}).run();
        const CheckReport report = checkRun(run);
        passRuns += report.counts().total();
        for (const Finding *finding : report.findings())
          EXPECT_TRUE(isTrue(run, *finding))
              << "RUN line " << line << ": " << describe(run, *finding);
      } catch (const UserError &error) {
        fmt::print("left out: {}\n", error.what());
      }
  EXPECT_GT(passRuns, 0U);
  fmt::print("{} pass runs\n", passRuns);
}

TEST(Suite, LlvmsOwnTestOfTheAgprCopyFixShowsItsBug) {
  const auto &files = suiteFiles();
  const auto file = std::ranges::find(
      files, "accvgpr-copy.mir", [](const std::filesystem::path &it) { return it.filename(); });
  if (file == files.end())
    GTEST_SKIP() << "LLVM's tests are not at hand";
  const auto findingsWith = [&](FixMode mode) {
    return checkRun(load({.input = *file, .fix = FixChoice{"agpr-copy", mode}}).run())
        .findings()
        .size();
  };
  EXPECT_EQ(findingsWith(FixMode::Off), 1U);
  EXPECT_EQ(findingsWith(FixMode::On), 0U);
}

class DeviceLibraries : public testing::TestWithParam<const char *> {};

/// What LLVM's verifier says of them is its own word.
TEST_P(DeviceLibraries, RaiseNoAlarm) {
  const Scratch scratch;
  for (const char *name : {"ocml.bc", "ockl.bc"}) {
    const mirscope::Run run = load({.input = deviceLibrary(scratch, name),
                                    .flags = {{fmt::format("-mcpu={}", GetParam())}},
                                    .verify = false})
                                  .run();
    // The reductions of `ockl` have a path for older CPUs, which the assembler of newer ones
    // refuses.
    EXPECT_TRUE(run.outcome.status == Outcome::Status::Done ||
                contains(run.outcome.message, "not supported on GFX10+"))
        << run.outcome.message;
    const CheckReport report = checkRun(run);
    EXPECT_GT(report.counts().checked, 5000U) << name;
    for (const Finding *finding : report.findings())
      EXPECT_TRUE(isTrue(run, *finding)) << describe(run, *finding);
    fmt::print("{} for {}: {} pass runs\n", name, GetParam(), report.counts().total());
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, DeviceLibraries,
                         testing::Values("gfx900", "gfx942", "gfx1100", "gfx1200"));

} // namespace
} // namespace mirscope::test
