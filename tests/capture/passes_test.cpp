#include "capture/recording.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace mirscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::filesystem::path &mfmaFile() {
  static const std::filesystem::path file = sample("mfma_split.real.ll");
  return file;
}

const Run &mfmaRun() {
  static const Run run = record({}, inputFile(mfmaFile())).run();
  return run;
}

constexpr std::string_view twoFunctions = R"(
target triple = "amdgcn-amd-amdhsa"
define internal i32 @callee(i32 %x) noinline !dbg !3 {
  %y = mul i32 %x, %x, !dbg !4
  ret i32 %y
}
define amdgpu_kernel void @"the kernel"(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @callee(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "square.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "callee", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 12, column: 5, scope: !3)
)";

Input twoFunctionsInput() { return {"two.ll", InputKind::Ir, std::string(twoFunctions)}; }

TEST(Passes, RunFromTheInputThroughIrAndMirToAssembly) {
  std::vector<PassKind> kinds;
  std::set<PassName> names;
  for (const PassRef &pass : mfmaRun().functions.at(0).passes) {
    if (kinds.empty() || kinds.back() != pass->kind)
      kinds.push_back(pass->kind);
    EXPECT_TRUE(names.insert(pass->name).second) << pass->name.argument;
    EXPECT_NE(pass->ir == nullptr, pass->mir == nullptr) << pass->name.argument;
  }
  EXPECT_THAT(kinds,
              ElementsAre(PassKind::Input, PassKind::Ir, PassKind::Machine, PassKind::Assembly));
}

TEST(Passes, LeaveTheMirThatLlcStopsWith) {
  for (const std::string pass : {"amdgpu-isel", "dead-mi-elimination,2", "twoaddressinstruction",
                                 "greedy,2", "si-post-ra-bundler"}) {
    SCOPED_TRACE(pass);
    const std::string mir =
        runLlc({"-mcpu=gfx942", "-stop-after=" + pass, mfmaFile(), "-o", "-"}).out;
    expectBody(*passNamed(mfmaRun(), pass).mir, bodiesIn(mir).at("tile"));
  }
}

TEST(Passes, ThatLlcDumpsAreAllThereInItsOrder) {
  const std::string log = runLlc({"-mcpu=gfx900", "-print-after-all", "-o", "/dev/null"},
                                 "target triple = \"amdgcn\"\n"
                                 "define void @f() { ret void }")
                              .err;
  std::vector<std::string> dumped;
  for (const std::string_view line : split(log, '\n'))
    if (line.starts_with("# *** IR Dump After"))
      dumped.emplace_back(line.substr(line.rfind('(') + 1, line.rfind(')') - line.rfind('(') - 1));
  const auto run =
      recordRun({"f.ll", InputKind::Ir, "define void @f() { ret void }"}, {"-mcpu=gfx900"});
  ASSERT_GT(dumped.size(), 80U);
  auto next = dumped.begin();
  for (const PassRef &pass : run.functions.at(0).passes)
    if (next != dumped.end() && pass->name.argument == *next)
      ++next;
  EXPECT_EQ(next, dumped.end()) << *next;
}

TEST(Passes, KeepTheirInstanceWhenTheRunStartsLater) {
  const Input input = mirFunction("bb.0:\n  S_ENDPGM 0");
  for (const char *start : {"-start-before=greedy,2", "-start-after=amdgpu-reserve-wwm-regs"}) {
    const auto run = recordRun(input, {"-mcpu=gfx908", start, "-stop-after=virtregrewriter,2"});
    EXPECT_EQ(passNamed(run, "greedy").name.instance, 2U) << start;
    EXPECT_EQ(passNamed(run, "virtregrewriter").name.instance, 2U) << start;
  }
}

TEST(Passes, ThatTheManagerAddsTakeTheBlameForTheirOwnChanges) {
  const auto run = recordRun(mirFunction("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  S_ENDPGM 0"),
                             {"-run-pass=rename-independent-subregs"});
  EXPECT_TRUE(passNamed(run, "liveintervals").changed);
  EXPECT_EQ(passNamed(run, "liveintervals").mir->blocks[0]->instrs[0]->text(),
            "dead %0:sreg_32 = S_MOV_B32 1");
  EXPECT_FALSE(passNamed(run, "rename-independent-subregs").changed);
}

TEST(IrPasses, HaveTextAndCountsAndLoopAndRegionPassesTheirOwnChanges) {
  const FunctionTrace &function = mfmaRun().functions.at(0);
  const PassIndex breaksPhis = findPass(function, "amdgpu-codegenprepare");
  EXPECT_GT(function.pass(breaksPhis).ir->phis, function.irBefore(breaksPhis)->phis);
  const std::string ir =
      runLlc({"-mcpu=gfx942", "-stop-after=amdgpu-codegenprepare", mfmaFile(), "-o", "-"}).out;
  const auto isPhi = [](std::string_view line) { return contains(line, " = phi "); };
  EXPECT_EQ(function.pass(breaksPhis).ir->phis, std::ranges::count_if(split(ir, '\n'), isPhi));
  EXPECT_THAT(passNamed(mfmaRun(), "loop-reduce").ir->text, HasSubstr("%lsr.iv"));
  EXPECT_THAT(passNamed(mfmaRun(), "licm").ir->text, testing::Not(HasSubstr("%lsr.iv")));
  EXPECT_EQ(passNamed(mfmaRun(), "structurizecfg").kind, PassKind::Ir);
}

TEST(IrPasses, ThatTakeTurnsOnSeveralLoopsAreListedOnce) {
  const Scratch scratch;
  const auto run = recordRun(inputFile(generateKernel(scratch, 2000)),
                             {"-mcpu=gfx908", "-stop-after=amdgpu-isel"});
  std::set<PassName> seen;
  for (const PassRef &pass : run.functions.at(0).passes)
    EXPECT_TRUE(seen.insert(pass->name).second) << pass->name.argument;
  EXPECT_THAT(passNamed(run, "loop-reduce").details->notes, ElementsAre(HasSubstr("Took turns")));
  EXPECT_THAT(passNamed(mfmaRun(), "loop-reduce").details->notes, IsEmpty());
}

TEST(IrPasses, ShowAnAccessThatOnlyStoppedBeingAtomic) {
  const std::string ir = "define i32 @f(ptr addrspace(5) %p) {\n"
                         "  %v = load atomic i32, ptr addrspace(5) %p seq_cst, align 4\n"
                         "  ret i32 %v\n"
                         "}\n";
  ASSERT_THAT(runLlc({"-mtriple=amdgcn", "-stop-after=atomic-expand", "-o", "-"}, ir).out,
              HasSubstr("%v = load i32"));
  const auto run = recordRun({"f.ll", InputKind::Ir, ir}, {"-mcpu=gfx900"});
  EXPECT_TRUE(passNamed(run, "atomic-expand").changed);
  EXPECT_THAT(passNamed(run, "atomic-expand").ir->text, HasSubstr("%v = load i32"));
}

TEST(IrPasses, SayWhichRemovedAFunction) {
  const auto run = recordRun({"f.ll", InputKind::Ir,
                              "define internal void @g() alwaysinline { ret void }\n"
                              "define amdgpu_kernel void @f() { call void @g() ret void }"},
                             {"-mcpu=gfx900"});
  EXPECT_EQ(run.functions.at(0).passes.back()->name.argument, "always-inline");
  EXPECT_THAT(run.functions.at(0).passes.back()->details->notes, ElementsAre(HasSubstr("Removed")));
}

TEST(Assembly, IsLlcsAndEachLineOfCodeNamesItsInstruction) {
  const PassRun &pass = *mfmaRun().functions.at(0).passes.back();
  std::map<InstrId, std::string_view> opcodes;
  for (const BlockRef &block : pass.mir->blocks)
    for (const Instr *instr : block->instrs)
      opcodes[instr->id()] = instr->opcode();
  std::string text;
  std::size_t loads = 0;
  for (const AssemblyLine &line : pass.details->assembly) {
    text += line.text + "\n";
    if (line.text.starts_with("\tglobal_load")) {
      ++loads;
      EXPECT_THAT(opcodes.at(line.instr.value()), testing::StartsWith("GLOBAL_LOAD"));
    }
  }
  EXPECT_GT(loads, 1U);
  EXPECT_THAT(text, HasSubstr("; Occupancy:"));
  EXPECT_TRUE(contains(runLlc({"-mcpu=gfx942", mfmaFile(), "-o", "-"}).out, text));
}

TEST(Functions, HaveTheirSubtargetStateAndSourceLines) {
  const auto run = recordRun(twoFunctionsInput(), {"-mcpu=gfx1030"});
  const FunctionTrace &kernel = run.functions.at(1);
  EXPECT_EQ(kernel.info.name, "the kernel");
  EXPECT_EQ(kernel.info.callingConvention, "amdgpu_kernel");
  EXPECT_EQ(kernel.info.subtarget.waveSize, 32U);
  const FunctionState &state = kernel.passes.back()->mir->state;
  EXPECT_EQ(state.info->at("isEntryFunction"), "true");
  EXPECT_EQ(state.info->at("stackPtrOffsetReg"), "$sgpr32");
  EXPECT_THAT(state.properties, Contains("NoVRegs"));
  EXPECT_TRUE(run.target->regMasks.contains("csr_amdgpu"));
  std::set<std::string_view> sources;
  for (const Instr *instr : run.functions.at(0).passes.back()->mir->blocks[0]->instrs)
    if (instr->opcode().starts_with("V_MUL"))
      sources.insert(instr->source());
  EXPECT_THAT(sources, ElementsAre("square.cl:12:5"));
}

TEST(CallMasks, OfAKnownCalleeListSingleRegistersOnly) {
  const auto run = recordRun(twoFunctionsInput(), {"-mcpu=gfx908"});
  const std::string body = printBody(*run.functions.at(1).passes.back()->mir);
  const std::size_t start = body.find("CustomRegMask(");
  const std::string mask = body.substr(start, body.find(')', start) - start);
  EXPECT_THAT(mask, HasSubstr(",$vgpr1,$vgpr2,"));
  EXPECT_THAT(mask, testing::Not(testing::AnyOf(HasSubstr("$vgpr0,"), HasSubstr("_vgpr"))));
}

TEST(Emit, IsLlcsOutputWhateverIsRecorded) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.write("two.ll", twoFunctions);
  for (const std::string flag :
       {"-O2", "-O0", "-global-isel", "-filetype=obj", "-stop-after=greedy,1"}) {
    const std::string expected = runLlc({"-mcpu=gfx90a", flag, file, "-o", "-"}).out;
    for (const std::string option : {"--function=callee", "--no-verify"}) {
      const ProgramResult result = runMirscope({"record", file, "-o", scratch / "t", "--emit", "-",
                                                option, "--", "-mcpu", "gfx90a", flag});
      EXPECT_EQ(result.status, 0) << result.err;
      EXPECT_TRUE(result.out == expected) << flag << option;
    }
  }
}

TEST(Functions, OtherThanTheOneAskedForAreLeftOut) {
  const auto run = record({.function = "the kernel"}, twoFunctionsInput()).run();
  ASSERT_EQ(run.functions.size(), 1U);
  EXPECT_EQ(run.functions[0].info.name, "the kernel");
}

TEST(Intervals, NameInstructionsAndHalvesAndTheAssignedRegister) {
  const auto run = recordRun(mirFunction(R"(bb.0:
  undef %0.sub0:vreg_64 = V_MOV_B32_e32 1, implicit $exec
  %0.sub1:vreg_64 = V_MOV_B32_e32 2, implicit $exec
  S_NOP 0, implicit %0.sub0
bb.1:
  S_ENDPGM 0, implicit %0.sub1)"),
                             {"-mcpu=gfx900", "-run-pass=greedy"});
  const CapturedLiveness &liveness = *passNamed(run, "greedy").liveness;
  ASSERT_EQ(liveness.intervals.size(), 1U);
  EXPECT_THAT(split(liveness.intervals[0]->ranges, '|'),
              testing::UnorderedElementsAre("0r-1r 1r-3r", "3:0r-2r", "c:1r-3r"));
  EXPECT_THAT(liveness.assignments,
              ElementsAre(Assignment{Reg::virt(0), *parseReg("$vgpr0_vgpr1")}));
  EXPECT_EQ(passNamed(mfmaRun(), "machine-sink").liveness, nullptr);
}

TEST(Verifier, ComplainsOfTheInputWithoutStoppingAndNamesTheInstruction) {
  const Input input = mirFunction(
      "bb.0:\n  S_NOP 0\n  $vgpr1 = V_MOV_B32_e32 $vgpr0, implicit $exec\n  S_ENDPGM 0");
  const auto run = recordRun(input, {"-run-pass=si-shrink-instructions", "-verify-machineinstrs"});
  EXPECT_EQ(run.outcome.status, Outcome::Status::Done);
  const PassRun &first = passNamed(run, "input");
  ASSERT_EQ(first.details->complaints.value().size(), 1U);
  EXPECT_EQ(first.details->complaints->at(0).message, "Using an undefined physical register");
  EXPECT_EQ(first.details->complaints->at(0).instr, first.mir->blocks[0]->instrs[1]->id());
  EXPECT_THAT(run.notes, Contains(HasSubstr("The verifier first complains of the input")));
  EXPECT_FALSE(passNamed(record({.verify = false}, input).run(), "input").details->complaints);
}

TEST(Verifier, ThatCrashesLeavesTheInputToBeSeen) {
  const auto run = recordRun(mirFunction("bb.0:\n  INLINEASM\n  S_ENDPGM 0"), {});
  EXPECT_EQ(run.outcome.status, Outcome::Status::Done);
  EXPECT_THAT(passNamed(run, "input").details->complaints.value().back().message,
              HasSubstr("crashed"));
}

TEST(Verifier, RunsOnlyAfterAChangeAndNotStraightAfterSelection) {
  EXPECT_FALSE(passNamed(mfmaRun(), "amdgpu-isel").details->complaints);
  EXPECT_FALSE(passNamed(mfmaRun(), "xray-instrumentation").details->complaints);
  EXPECT_THAT(passNamed(mfmaRun(), "machine-sink").details->complaints,
              testing::Optional(IsEmpty()));
}

TEST(Edits, OfAWholePipelineReplayToItsResult) { expectEditsToReplay(mfmaRun().functions.at(0)); }

} // namespace
} // namespace mirscope::test
