/// Each kind of instruction is quiet where `llc` is right, and still shows a fault.
#include "check/edits.h"
#include "check/simulation.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "load/load.h"
#include "passes/passes.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using Flags = std::vector<std::string>;

std::vector<std::string> alarmsOf(const Request &request) {
  const mirscope::Run run = load(request).run();
  const CheckReport report = checkRun(run);
  std::vector<std::string> alarms;
  for (const Finding *finding : report.findings())
    alarms.push_back(
        fmt::format("{} {}: {}", finding->function, finding->pass.argument, finding->message));
  if (report.counts().notChecked == report.counts().total())
    alarms.push_back("nothing was checked: " + run.outcome.message);
  return alarms;
}

Request irRequest(const std::string &ir, Flags flags) {
  flags.emplace_back("-mtriple=amdgcn-amd-amdpal");
  return {.content = Input{"f.ll", InputKind::Ir, ir}, .flags = flags};
}

TEST(Meaning, CorrectCodeIsQuietInACaptureAndInALog) {
  for (const char *name : {"preload.ll", "chain_call.ll", "d16_volatile.ll", "set_inactive_64.ll",
                           "wwm_call.ll", "vopd_moves.ll", "true16_moves.ll", "block_spill.ll"}) {
    const auto file = fault(name);
    EXPECT_THAT(alarmsOf({.input = file}), IsEmpty()) << name;
    EXPECT_THAT(alarmsOf({.input = file, .llc = "llc-22"}), IsEmpty()) << name;
  }
}

TEST(Meaning, TheUndefFlagsOfAHazardWorkaroundDiscardNoValue) {
  // A 64-bit shift by v7 is wrapped in two swaps, whose operands LLVM marks as undefined.
  const Request request = irRequest(R"(
define <2 x i64> @rotate(<2 x i64> %a, <2 x i64> %n) {
  %r = call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %a, <2 x i64> %a, <2 x i64> %n)
  ret <2 x i64> %r
})",
                                    {"-mcpu=gfx90a", "-global-isel"});
  ASSERT_THAT(load(request).run().output.value_or(""), HasSubstr("v_swap_b32"));
  EXPECT_THAT(alarmsOf(request), IsEmpty());
}

TEST(Meaning, ALogKeepsFunctionsWithoutANameApart) {
  const Scratch scratch;
  Request request{.input = scratch.write("f.ll", "define i32 @0(i32 %a, i32 %b) { ret i32 %b }\n"
                                                 "define i32 @1(i32 %a, i32 %b) { ret i32 %a }\n"),
                  .flags = {{"-mtriple=amdgcn", "-mcpu=gfx900"}}};
  const CheckCounts captured = checkRun(load(request).run()).counts();
  request.llc = "llc-22";
  EXPECT_THAT(alarmsOf(request), IsEmpty());
  // Only the linked LLVM's instruction selection is held against its IR.
  EXPECT_EQ(checkRun(load(request).run()).counts().checked + 2, captured.checked);
}

TEST(Meaning, CorrectCodeIsQuietOnEachGeneration) {
  for (const Flags &flags : {Flags{"-mcpu=gfx900"},
                             {"-mcpu=gfx1200", "-O0"},
                             {"-mcpu=gfx1030"},
                             {"-mcpu=gfx1100", "-mattr=+wavefrontsize64"},
                             {"-mcpu=gfx1200"}})
    EXPECT_THAT(
        alarmsOf({.input = sourceFile("tests/check/meaning.ll"), .flags = flags, .verify = false}),
        IsEmpty())
        << flags[0];
}

/// LLVM copies the frame pointer to s0, and then saves EXEC in s[0:1].
TEST(Meaning, AWholeWaveFunctionThatLosesItsCallersFramePointerIsFound) {
  EXPECT_THAT(alarmsOf({.input = sourceFile("tests/check/meaning.ll"),
                        .flags = {{"-mcpu=gfx942", "-O0"}},
                        .verify = false}),
              testing::ElementsAre(testing::AllOf(HasSubstr("whole_wave_caller prologepilog"),
                                                  HasSubstr("frame pointer s33"))));
}

TEST(Meaning, ANegativeLiteralOfSixteenBitsIsTheSameInAShorterEncoding) {
  const std::string ir = "define half @f(half %a, half %b) {\n"
                         "  %c = call half @llvm.fmuladd.f16(half %a, half %b, half 0xHB53D)\n"
                         "  %d = call half @llvm.fmuladd.f16(half %c, half 0xHB154, half %a)\n"
                         "  ret half %d\n}\n";
  for (const char *halves : {"-mattr=+real-true16", "-mattr=-real-true16"})
    for (const char *cpu : {"-mcpu=gfx1100", "-mcpu=gfx1200"})
      EXPECT_THAT(alarmsOf(irRequest(ir, {cpu, halves})), IsEmpty()) << cpu << halves;
}

TEST(Meaning, ABarrierSignalDoesNotReadTheSccThatIsSetForIt) {
  EXPECT_THAT(
      alarmsOf(irRequest("define amdgpu_cs void @f(ptr addrspace(1) %p, i32 inreg %n) {\n"
                         "  %m = and i32 %n, 7\n  store volatile i32 %m, ptr addrspace(1) %p\n"
                         "  %c = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)\n"
                         "  store volatile i1 %c, ptr addrspace(1) %p\n  ret void\n}\n",
                         {"-mcpu=gfx1200"})),
      IsEmpty());
}

TEST(Meaning, AChainCallWithDynamicVgprsIsItsExpansion) {
  const mirscope::Run run =
      load(
          irRequest("define amdgpu_cs_chain void @f(ptr inreg %to, ptr inreg %other, i32 inreg %n, "
                    "i32 %v) {\n  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain("
                    "ptr %to, i32 -1, i32 inreg %n, i32 %v, i32 1, i32 inreg %n, i32 inreg 255, "
                    "ptr inreg %other)\n  unreachable\n}\n",
                    {"-mcpu=gfx1200"}))
          .run();
  const CheckReport report = checkRun(run);
  EXPECT_THAT(report.findings(), IsEmpty());
  EXPECT_EQ(std::ranges::count_if(report.passes,
                                  [&](const PassCheck &pass) {
                                    return run.functions[0].label(pass.position.pass) ==
                                               "si-late-branch-lowering" &&
                                           contains(pass.reason, "invisible");
                                  }),
            1);
}

TEST(Meaning, APreloadedArgumentIsTheWordAtItsOwnOffset) {
  const std::string input = fault("preload.ll");
  const auto mirAt = [&](const std::string &limit) {
    return runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", input, "-o", "-",
                   limit + "=amdgpu-preload-kern-arg-prolog"})
        .out;
  };
  const Scratch scratch;
  const std::string before = scratch.write("before.mir", mirAt("-stop-before"));
  const auto check = [&](const std::string &after) {
    return runMirscope({"check", "--before", before, "--after", scratch.write("after.mir", after)});
  };
  std::string after = mirAt("-stop-after");
  EXPECT_EQ(check(after).status, 0);
  const std::string load = "S_LOAD_DWORD_IMM $sgpr4_sgpr5, ";
  after.replace(after.find(load + "8") + load.size(), 1, "4");
  const ProgramResult wrong = check(after);
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("$sgpr10 = " + load + "4"));
}

TEST(Meaning, AChainCallSetsExecFromItsOperand) {
  const std::string call = "SI_CS_CHAIN_TC_W32 $sgpr6_sgpr7, 0, 0, $sgpr4, amdgpu_allvgprs";
  const auto loweredWith = [&](const std::string &mask) {
    return checkEdit(call + ", implicit $vgpr0",
                     {{call, "$exec_lo = S_MOV_B32 " + mask +
                                 "; SI_TCRETURN_CHAIN $sgpr6_sgpr7, 0, 0, amdgpu_allvgprs"}},
                     "gfx1100")
        .verdict;
  };
  EXPECT_EQ(loweredWith("$sgpr4"), Verdict::NoDifference);
  EXPECT_EQ(loweredWith("$sgpr5"), Verdict::Differs);
}

TEST(Meaning, ExtractSubregIsACopyOfThatPart) {
  const std::string body = "%0:vreg_64 = COPY $vgpr0_vgpr1; %1:vgpr_32 = EXTRACT_SUBREG %0, "
                           "%subreg.sub0; $vgpr4 = COPY %1;" +
                           store;
  const auto asCopyOf = [&](const std::string &part) {
    return checkEdit(body, {{"EXTRACT_SUBREG %0, %subreg.sub0", "COPY %0." + part}}).verdict;
  };
  EXPECT_EQ(asCopyOf("sub0"), Verdict::NoDifference);
  EXPECT_EQ(asCopyOf("sub1"), Verdict::Differs);
}

TEST(Meaning, AnInlineConstantFillsEachElementOfAWideOperand) {
  const auto foldedAs = [](const std::string &constant) {
    return checkEdit(
               "%0:sreg_64 = S_MOV_B64 -4616189618054758400; %1:vreg_256_align2 = REG_SEQUENCE "
               "%0, %subreg.sub0_sub1, %0, %subreg.sub2_sub3, %0, %subreg.sub4_sub5, %0, "
               "%subreg.sub6_sub7; %2:vreg_256_align2 = V_MFMA_F64_16X16X4F64_vgprcd_e64 "
               "$vgpr0_vgpr1, $vgpr0_vgpr1, %1, 0, 0, 0, implicit $mode, implicit $exec;"
               "$vgpr4 = COPY %2.sub7;" +
                   store,
               {{"_vgpr1, %1,", "_vgpr1, " + constant + ","}}, "gfx90a")
        .verdict;
  };
  EXPECT_EQ(foldedAs("-4616189618054758400"), Verdict::NoDifference);
  EXPECT_EQ(foldedAs("4607182418800017408"), Verdict::Differs);
}

TEST(Meaning, AnIndexedMoveStartsAtItsFirstOperand) {
  const std::string tuple = "$vgpr0_vgpr1_vgpr2_vgpr3";
  const std::string on = "S_SET_GPR_IDX_ON $sgpr4, 1, implicit-def $mode, implicit-def $m0, "
                         "implicit $mode, implicit $m0;";
  const std::string again = "S_SET_GPR_IDX_OFF implicit-def $mode, implicit $mode;" + on;
  const std::string body = on + again +
                           "$vgpr4 = V_MOV_B32_indirect_read undef $vgpr0, implicit "
                           "$exec, implicit $m0, implicit " +
                           tuple + ";" + store;
  EXPECT_EQ(blamed(checkEdit(body, {{again, ""}})), "partly checked");
  EXPECT_EQ(checkEdit(body, {{"undef $vgpr0", "undef $vgpr1"}}).verdict, Verdict::Differs);
  EXPECT_EQ(checkEdit(body, {{again, again + "$m0 = S_MOV_B32 $sgpr5;"}}).verdict,
            Verdict::Differs);
}

TEST(Meaning, OnlyADeadOrKilledRegisterMayLoseItsValue) {
  const auto withoutCopy = [](const std::string &flag) {
    const std::string copy = flag + "$vgpr2 = COPY $vgpr0";
    return checkEdit(copy + "; $vgpr4 = COPY $vgpr1;" + store, {{copy + ";", ""}}).verdict;
  };
  EXPECT_EQ(withoutCopy("dead "), Verdict::NoDifference);
  EXPECT_EQ(withoutCopy(""), Verdict::Differs);
  const auto reusing = [](const std::string &flag) {
    return checkEdit("$vgpr4 = COPY " + flag + "$vgpr2;" + store,
                     {{"GLOBAL", "$vgpr2 = COPY $vgpr0; GLOBAL"}})
        .verdict;
  };
  EXPECT_EQ(reusing("killed "), Verdict::NoDifference);
  EXPECT_EQ(reusing(""), Verdict::Differs);
}

TEST(Meaning, AnImplicitDefEmitsNothingOnceRegistersAreAllocated) {
  EXPECT_EQ(blamed(checkEdit("$vgpr4 = COPY $vgpr0;" + store,
                             {{"GLOBAL", "$vgpr4 = IMPLICIT_DEF; GLOBAL"}})),
            clean);
  EXPECT_EQ(blamed(checkEdit("$vgpr4 = COPY $vgpr0;" + store, {{"COPY $vgpr0", "IMPLICIT_DEF"}})),
            "$vgpr4 = IMPLICIT_DEF");
}

TEST(Meaning, AnUndefinedHalfIsUndefinedHoweverItIsSpelt) {
  const std::string definition = "%0:vgpr_16 = IMPLICIT_DEF;";
  EXPECT_EQ(blamed(checkEdit(definition + "GLOBAL_STORE_SHORT_t16 $vgpr2_vgpr3, %0, 0, 0, implicit "
                                          "$exec; S_ENDPGM 0",
                             {{definition, ""}, {"%0, 0", "undef %0:vgpr_16, 0"}}, "gfx1100")),
            clean);
}

TEST(Meaning, ImplicitOperandsAreFollowedThroughAllocation) {
  const std::string body = "undef %0.sub0:vreg_128 = COPY $vgpr0; %1:vreg_64 = COPY $vgpr2_vgpr3;"
                           "S_NOP 0, implicit %1, implicit %0; %0.sub1:vreg_128 = COPY %1.sub1;"
                           "S_ENDPGM 0, implicit %0.sub1";
  const auto allocated = [&](const std::string &source) {
    return checkEdit(body, {{body, "S_NOP 0, implicit renamable $vgpr2_vgpr3, implicit renamable "
                                   "$vgpr0_vgpr1_vgpr2_vgpr3; $vgpr1 = COPY " +
                                       source +
                                       "; S_ENDPGM 0, implicit killed $vgpr0_vgpr1_vgpr2_vgpr3"}})
        .verdict;
  };
  EXPECT_EQ(allocated("$vgpr3"), Verdict::NoDifference);
  EXPECT_EQ(checkEdit(body, {{"COPY %1.sub1", "COPY %1.sub0"}}).verdict, Verdict::Differs);
}

TEST(Meaning, AnAccessMayNotCrossAStoreToItsAddressABarrierOrAFence) {
  const std::string load = "$vgpr4 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec";
  const std::string other = "GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec";
  const auto verdictOf = [](const std::string &first, const std::string &second) {
    const std::string start = "$vgpr4 = COPY $vgpr0;";
    return checkEdit(start + first + ";" + second + ";" + store,
                     {{first + ";" + second, second + ";" + first}})
        .verdict;
  };
  for (const std::string &ordering :
       {other, std::string("S_BARRIER"), std::string("ATOMIC_FENCE 4, 1")})
    EXPECT_EQ(verdictOf(ordering, load), Verdict::Differs) << ordering;
  EXPECT_EQ(verdictOf(other, "GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr3, 0, 0, implicit $exec"),
            Verdict::Differs);
  EXPECT_EQ(verdictOf(other, "GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr3, 4, 0, implicit $exec"),
            Verdict::NoDifference);
  // An access may move in after an acquire, and in before a release.
  EXPECT_EQ(verdictOf(load, "ATOMIC_FENCE 4, 1"), Verdict::NoDifference);
  EXPECT_EQ(verdictOf("ATOMIC_FENCE 5, 1", load), Verdict::NoDifference);
  EXPECT_EQ(verdictOf(other, "ATOMIC_FENCE 5, 1"), Verdict::Differs);
  EXPECT_EQ(verdictOf(other, load + " :: (invariant load (s32), addrspace 1)"),
            Verdict::NoDifference);
  EXPECT_EQ(verdictOf("$vgpr5 = V_NOT_B32_e32 $vgpr0, implicit $exec", load),
            Verdict::NoDifference);
}

TEST(Seeds, GoOnUntilADroppedBranchWouldHaveBeenTaken) {
  const std::string skip = "S_CBRANCH_EXECZ %bb.2, implicit $exec;";
  std::vector<Verdict> verdicts;
  for (int constant = 0; constant < 8; ++constant) {
    const std::string body = fmt::format(
        "$sgpr6 = S_MOV_B32 -1; V_CMP_NGT_F32_e32 {}, $vgpr0, implicit-def $vcc, implicit $mode, "
        "implicit $exec; $sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def "
        "$scc, implicit $exec; {} bb.1:; $sgpr6 = S_MOV_B32 0; bb.2:; $exec = S_OR_B64 $exec, "
        "$sgpr8_sgpr9, implicit-def $scc; $vgpr4 = COPY $sgpr6; {}",
        constant, skip, store);
    verdicts.push_back(checkEdit(body, {{skip, ""}}).verdict);
  }
  EXPECT_THAT(verdicts, testing::Each(testing::Ne(Verdict::NoDifference)));
  EXPECT_GE(std::ranges::count(verdicts, Verdict::Differs), 7);
}

TEST(Errors, WhatFollowsOneInItsFunctionIsNotChecked) {
  const std::string ir = "define i32 @starved(ptr addrspace(1) %p) {\n"
                         "  %a = load volatile i32, ptr addrspace(1) %p\n"
                         "  %b = load volatile i32, ptr addrspace(1) %p\n"
                         "  %c = mul i32 %a, %b\n  ret i32 %c\n}\n"
                         "define void @fine() {\n  ret void\n}\n";
  const Scratch scratch;
  Request request{.input = scratch.write("f.ll", ir),
                  .flags = {{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx908", "-stress-regalloc=1",
                             "-vgpr-regalloc=fast"}}};
  for (const auto &llc : {std::optional<std::filesystem::path>(), {"llc-22"}}) {
    request.llc = llc;
    const mirscope::Run run = load(request).run();
    ASSERT_EQ(run.outcome.status, Outcome::Status::Failed);
    const CheckReport report = checkRun(run);
    EXPECT_THAT(report.findings(), IsEmpty());
    std::vector<std::string> skipped;
    for (const PassCheck &pass : report.passes)
      if (contains(pass.reason, "reported an error")) {
        EXPECT_EQ(run.function(pass.position.function).info.name, "starved");
        skipped.push_back(
            run.function(pass.position.function).pass(pass.position.pass).name.argument);
      }
    ASSERT_THAT(skipped, testing::Not(IsEmpty()));
    EXPECT_EQ(skipped.front(), "regallocfast");
  }
}

TEST(Complaints, AreBlamedOnThePassAfterWhichLlcGivesThem) {
  // Leaving SSA form makes this copy illegal, and changes no instruction.
  const Scratch scratch;
  const std::string file = scratch.write(
      "f.mir", "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
               "    liveins: $vgpr0\n    %0:vgpr_32 = COPY killed $vgpr0\n"
               "    $sgpr0 = COPY killed %0\n    SI_RETURN implicit killed $sgpr0\n...\n");
  Flags flags{"-mtriple=amdgcn", "-mcpu=gfx900", "-start-before=livevars"};
  const mirscope::Run run = load({.input = file, .flags = flags}).run();
  const CheckReport report = checkRun(run);
  ASSERT_THAT(report.findings(), testing::Not(IsEmpty()));
  const PassRun &pass = run.functions[0].pass(report.findings().front()->position.pass);
  EXPECT_FALSE(pass.changed);
  EXPECT_EQ(report.counts().total() + 1, report.passes.size());
  flags.insert(flags.end(), {"-verify-machineinstrs", file, "-o", "-"});
  EXPECT_THAT(runLlc(flags).err, HasSubstr("# After " + *pass.title + "\n"));
}

} // namespace
} // namespace mirscope::test
