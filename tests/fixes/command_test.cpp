// What holds for every fix: the command, the trace that it saves, and the flags that it runs with.
#include "analysis/steps/parting.h"
#include "analysis/steps/steps.h"
#include "comparison.h"
#include "fix_catalog/catalog.h"
#include "fix_catalog/plan.h"
#include "random_inputs.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace mirscope::test {
namespace {

TEST(FixCommand, EachSampleSavesEveryModeAndTheModesPartAtSomeStep) {
  for (const FixInfo &fix : fixCatalog()) {
    SCOPED_TRACE(fix.name);
    const Trace trace = traceOfFix(std::string(fix.name), "off", "");
    ASSERT_EQ(trace.runs.size(), fix.modes.size());
    EXPECT_EQ(trace.run().header.fix, (FixChoice{std::string(fix.name), FixMode::Off}));
    for (std::size_t mode = 1; mode < trace.runs.size(); ++mode)
      EXPECT_TRUE(findParting(trace, {idAt<RunIndex>(mode - 1)}, idAt<RunIndex>(mode)));
  }
}

TEST(FixCommand, ChoosesTheCpuByTheMasksOfTheCodeAndNotByTheNameOfTheFile) {
  const Scratch scratch;
  const auto cpuFor = [&](const char *input, const char *name) {
    std::filesystem::copy_file(fixInput("phi-copies", input), scratch / name);
    return traceOfFix("phi-copies", "on", scratch / name).run().functions.at(0).info.subtarget.cpu;
  };
  EXPECT_EQ(cpuFor("mask-phi-wave32.mir", "plain.mir"), "gfx1010");
  EXPECT_EQ(cpuFor("mask-phi.mir", "not-wave32.mir"), "gfx900");
}

TEST(FixCommand, ModesThatMakeTheSameCodeDecideTheSame) {
  for (const auto &[fix, input] :
       {std::pair{"agpr-copy", "overlap.mir"}, std::pair{"implicit-def", "single-use.ll"},
        std::pair{"remat-subreg", "unaffected.mir"}, std::pair{"phi-copies", "unaffected.mir"}}) {
    const Trace trace = traceOfFix(fix, "off", fixInput(fix, input));
    EXPECT_EQ(findParting(trace, {}, RunIndex{1}), std::nullopt) << fix;
  }
}

/// An edit that no decision took in would show as one more step, of unknown order.
void expectDecisionsCoverEdits(const Trace &trace) {
  for (const Run &run : trace.runs) {
    for (const FunctionTrace &function : run.functions) {
      for (std::size_t index = 0; index < function.passes.size(); ++index) {
        const PassRef &pass = function.passes[index];
        if (pass->kind != PassKind::Fix)
          continue;
        const PassSteps steps(function.mirBefore(idAt<PassIndex>(index)), pass, run.target);
        ASSERT_EQ(steps.size(), pass->details->decisions.size())
            << *pass->title << " on " << function.info.name << ": "
            << steps.step(idAt<StepCount>(steps.size())).sentence;
        ASSERT_TRUE(std::ranges::is_sorted(pass->details->decisions, {}, &Decision::editsDone));
      }
    }
  }
}

TEST(FixCommand, EveryEditBelongsToADecision) {
  for (const FixInfo &fix : fixCatalog())
    expectDecisionsCoverEdits(traceOfFix(std::string(fix.name), "on", ""));
  const Scratch scratch;
  for (const auto &[fix, mir] : {std::pair{"agpr-copy", randomAgprCopies(10, 30)},
                                 std::pair{"init-exec", randomInitExecs(11, 30, 64)},
                                 std::pair{"remat-subreg", randomUnjoinableCopies(12, 40)}})
    expectDecisionsCoverEdits(traceOfFix(fix, "on", scratch.write("r.mir", mir)));
  expectDecisionsCoverEdits(traceOfFix("phi-copies", "on",
                                       scratch.write("r.mir", randomPhis(13, 30, 64)),
                                       {"-stop-after=si-lower-control-flow"}));
}

TEST(FixCommand, AnInvalidResultIsNotGivenToLaterPasses) {
  for (const char *fix : {"remat-subreg", "phi-copies"}) {
    const FixResult off = runFix(fix, "off", "", {}, {"--to-end"});
    EXPECT_EQ(off.status, 0) << off.err;
    EXPECT_TRUE(off.says("The verifier rejects")) << off.out;
    EXPECT_THAT(runFix(fix, "on", "", {}, {"--to-end"}).emitted, testing::HasSubstr("s_endpgm"));
  }
}

TEST(FixCommand, InputThatAFixDoesNotApplyToGetsASentence) {
  const Scratch scratch;
  const auto input = scratch.write("plain.ll", "define amdgpu_ps void @plain() {\n  ret void\n}\n");
  for (const FixInfo &fix : fixCatalog()) {
    const FixResult result = runFix(std::string(fix.name), "on", input);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, testing::HasSubstr("does not apply")) << fix.name;
    EXPECT_TRUE(result.says(std::string(fix.defaultCpu) + " is taken"));
  }
}

TEST(FixCommand, AnUnknownNameOrModeSaysWhatThereIs) {
  const FixResult name = runFix("agpr-cpy", "on", "");
  EXPECT_EQ(name.status, 2);
  EXPECT_TRUE(name.says("did you mean agpr-copy"));
  const FixResult mode = runFix("init-exec", "review", "");
  EXPECT_EQ(mode.status, 2);
  EXPECT_TRUE(mode.says("no review mode"));
}

Flags planned(const std::string &fix, InputKind kind, const std::string &body,
              const Flags &passes) {
  const Input input{"k", kind, "name: k\nbody: |\n  bb.0:\n    " + body};
  const Flags flags = planFixRun({fix, FixMode::On}, input, onCpu("gfx908", passes)).flags;
  return {flags.begin() + 2, flags.end()};
}

TEST(FixPlan, FlagsThatReachTheFixAreKeptAndOthersReplaced) {
  using enum InputKind;
  const std::string allocated = "$agpr0 = COPY $agpr1";
  EXPECT_EQ(planned("agpr-copy", Mir, allocated, {"-run-pass", "prologepilog,postrapseudos"}),
            Flags{"-run-pass=prologepilog,postrapseudos"});
  EXPECT_EQ(planned("agpr-copy", Mir, allocated, {"-run-pass=machine-cp"}),
            Flags{"-run-pass=postrapseudos"});
  EXPECT_EQ(
      planned("agpr-copy", Mir, allocated, {"-start-before=greedy,2", "-stop-after=prologepilog"}),
      (Flags{"-start-before=greedy,2", "-stop-after=postrapseudos"}));
  EXPECT_EQ(planned("phi-copies", Ir, "", {"--stop-before", "greedy"}),
            Flags{"-stop-before=greedy"});
  EXPECT_EQ(planned("phi-copies", Ir, "", {"-stop-before=phi-node-elimination"}),
            Flags{"-stop-after=phi-node-elimination"});
  EXPECT_EQ(planned("remat-subreg", Mir, "%0:sgpr_32 = COPY $sgpr0",
                    {"-run-pass=simple-register-coalescing"}),
            Flags{"-run-pass=register-coalescer"});
}

TEST(FixPlan, EarlierMirJoinsThePipelineWhereItsFormSays) {
  const auto start = [](const char *fix, const char *body) {
    return planned(fix, InputKind::Mir, body, {}).front();
  };
  EXPECT_EQ(start("agpr-copy", "%0:vgpr_32 = COPY $vgpr0"), "-start-before=si-fix-sgpr-copies");
  EXPECT_EQ(start("agpr-copy", "undef %0.sub0:vreg_64 = COPY $vgpr0"),
            "-start-before=phi-node-elimination");
  EXPECT_EQ(start("remat-subreg", "%1:vgpr_32 = PHI %0, %bb.0"), "-start-before=detect-dead-lanes");
  EXPECT_EQ(start("phi-copies", "%1:_(s32) = G_PHI %0, %bb.0"), "-global-isel");
}

} // namespace
} // namespace mirscope::test
