/// LLVM's constant folder and our simulator share no arithmetic. Where the IR under the one and the
/// final code under the other agree on many functions, both are right.
///
/// `MIRSCOPE_RANDOM_FUNCTIONS=N` sets how many each configuration gets.
#include "check/check.h"
#include "check/real/ir_trial.h"
#include "check/sides.h"
#include "load/load.h"
#include "random_ir.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

using Configuration = std::tuple<const char *, bool, const char *>;

class RandomFunctions : public testing::TestWithParam<Configuration> {
protected:
  static std::vector<std::string> flags() {
    const auto [cpu, usesGlobalIsel, level] = GetParam();
    std::vector<std::string> all{"-mtriple=amdgcn-amd-amdhsa", fmt::format("-mcpu={}", cpu), level};
    if (usesGlobalIsel)
      all.insert(all.end(), {"-global-isel", "-global-isel-abort=0"});
    return all;
  }

  /// Each configuration has its own.
  static unsigned firstSeed() {
    constexpr unsigned apart = 100'000;
    const auto [cpu, usesGlobalIsel, level] = GetParam();
    return apart * ((4 * *parseNumber<unsigned>(cpu + 3)) + (usesGlobalIsel ? 2 : 0) +
                    (level[2] == '0' ? 0 : 1));
  }

  /// Returns the first seed that was not reached, as a crash of LLVM ends the module.
  unsigned compare(unsigned first, unsigned end) {
    std::string module;
    for (unsigned seed = first; seed < end; ++seed)
      module += randomFunction(seed);
    const mirscope::Run run = load({.content = Input{"random.ll", InputKind::Ir, module},
                                    .flags = flags(),
                                    .verify = false})
                                  .run();
    IrReferences references(run, {});
    const CheckReport report = checkRun(run);
    for (const Finding *finding : report.findings())
      fail(finding->function, finding->pass.argument, *finding);
    for (unsigned index = 0; index < run.functions.size(); ++index) {
      const FunctionTrace &function = run.functions[index];
      if (function.passes.back()->mir == nullptr || function.info.name == run.outcome.function) {
        fmt::print("{}: {}\n{}", fmt::join(flags(), " "), run.outcome.message,
                   randomFunction(first + index));
        return first + index + 1;
      }
      compareFinalCode(run, idAt<FunctionIndex>(index), references.of(function).value());
    }
    return end;
  }

  void compareFinalCode(const mirscope::Run &run, FunctionIndex index,
                        const IrReference &reference) {
    const FunctionTrace &function = run.function(index);
    const auto last = idAt<PassIndex>(function.passes.size() - 1);
    check::Sides sides(run, index);
    const auto program = sides.again(*sides.after(last), isa::Depth::Values);
    const check::Simulation result = check::simulateAgainstIr(
        *program, reference, check::rulesOf(run, function, last), [] { return std::nullopt; });
    ++verdicts_[result.verdict];
    if (result.finding)
      fail(function.info.name, "the final code", *result.finding);
  }

  static void fail(const std::string &function, std::string_view where, const Finding &finding) {
    ADD_FAILURE() << fmt::format(
        "; RUN: llc {}\n; {}: {} {}\n; {}\n{}", fmt::join(flags(), " "), where, finding.message,
        finding.witness && finding.witness->example ? finding.witness->example->sentence : "",
        finding.instr ? finding.instr->text : "",
        randomFunction(*parseNumber<unsigned>(function.substr(1))));
  }

  std::map<Verdict, unsigned> verdicts_;
};

TEST_P(RandomFunctions, GiveInTheirFinalCodeWhatTheirIrGives) {
  constexpr unsigned perModule = 50;
  const char *wanted = std::getenv("MIRSCOPE_RANDOM_FUNCTIONS");
  const unsigned count = wanted != nullptr ? parseNumber<unsigned>(wanted).value() : 25;
  const unsigned end = firstSeed() + count;
  for (unsigned seed = firstSeed(); seed < end;)
    seed = compare(seed, std::min(seed + perModule, end));
  for (const auto &[verdict, functions] : verdicts_)
    fmt::print("{}: {}\n", verdictName(verdict), functions);
  EXPECT_GE(verdicts_[Verdict::NoDifference], count * 6 / 10);
}

INSTANTIATE_TEST_SUITE_P(Semantics, RandomFunctions,
                         testing::Combine(testing::Values("gfx900", "gfx942", "gfx1100", "gfx1200"),
                                          testing::Bool(), testing::Values("-O0", "-O2")),
                         [](const testing::TestParamInfo<Configuration> &each) {
                           return fmt::format("{}_{}_{}", std::get<0>(each.param),
                                              std::get<1>(each.param) ? "GlobalISel"
                                                                      : "SelectionDAG",
                                              std::get<2>(each.param) + 1);
                         });

} // namespace
} // namespace mirscope::test
