#include "import/limits.h"
#include "import/mir_file.h"
#include "logs.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <gmock/gmock.h>

#include <random>

namespace mirscope::test {
namespace {

using namespace testing;

const PassRun &passOf(const mirscope::Run &run, const std::string &pass,
                      const std::string &name = oddName) {
  const FunctionTrace &function = run.function(findFunction(run, name));
  return function.pass(findPass(function, pass));
}

std::vector<std::string> namesOf(const FunctionTrace &function) {
  std::vector<std::string> names;
  names.reserve(function.passes.size());
  for (const PassRef &pass : function.passes)
    names.push_back(pass->name.argument);
  return names;
}

std::string opcodesOf(const Snapshot &snapshot) {
  std::string text;
  for (const BlockRef &block : snapshot.blocks)
    for (const Instr *instr : block->instrs)
      text.append(instr->opcode()).append(instr->insideBundle() ? " in a bundle\n" : "\n");
  return text;
}

const std::string &changesLog() {
  static const std::string log = logOf({"-print-changed"});
  return log;
}

std::string mapLines(std::string_view log,
                     const std::function<std::string(std::string_view)> &map) {
  std::string text;
  for (const std::string_view line : split(log, '\n'))
    text += map(line);
  return text;
}

class EachRelease : public TestWithParam<unsigned> {};
INSTANTIATE_TEST_SUITE_P(Logs, EachRelease, Values(15U, 16U, 19U, 22U));

TEST_P(EachRelease, EveryKindOfLogGivesTheCodeThatItsLlcStopsWith) {
  const std::string mir = runLlc({sourceFile("tests/import/odd_names.ll").string(),
                                  "-stop-after=virtregrewriter,1", "-o", "-"},
                                 "", GetParam())
                              .out;
  for (const char *flag : {"-print-after-all", "-print-before-all", "-print-changed",
                           "-print-after=virtregrewriter"}) {
    const mirscope::Run run = readLog(logOf({flag}, GetParam()));
    EXPECT_EQ(run.outcome.status, Outcome::Status::Done);
    ASSERT_THAT(run.functions, SizeIs(2)) << flag;
    const PassRun &pass = passOf(run, "virtregrewriter,1", "f");
    EXPECT_EQ(pass.identity, Provenance::Inferred);
    ASSERT_GT(pass.mir->instrCount(), 2U);
    std::string lines;
    for (const Instr *instr : pass.mir->blocks.at(0)->instrs)
      lines += fmt::format("    {}\n", instr->text());
    EXPECT_THAT(mir, HasSubstr("\n  \n" + lines)) << flag;
  }
}

TEST(LogReader, AnOpcodeMayHaveADigitForItsSecondCharacter) {
  const std::string code = R"(
define amdgpu_kernel void @k(i32 %n) {
  %slot = alloca [4 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %slot, i32 %n
  store volatile i32 %n, ptr addrspace(5) %at
  ret void
})";
  const std::string log =
      runLlc({"-mtriple=r600", "-mcpu=redwood", "-print-after=finalize-isel", "-o", "-"}, code).err;
  ASSERT_THAT(log, HasSubstr("R600_RegisterStore"));
  EXPECT_THAT(opcodesOf(*passOf(readLog(log), "finalize-isel", "k").mir),
              HasSubstr("R600_RegisterStore"));
}

TEST(LogReader, IrDumpsBecomeIrPassesAndGiveTheAttributes) {
  const mirscope::Run run = readLog(logOf({"-print-after-all"}));
  const FunctionInfo &info = run.functions.at(0).info;
  EXPECT_EQ(info.name, oddName);
  EXPECT_EQ(info.callingConvention, "amdgpu_kernel");
  EXPECT_EQ(info.attributes.at("target-cpu"), "gfx908");
  const PassRun &pass = passOf(run, "si-annotate-control-flow");
  EXPECT_EQ(pass.kind, PassKind::Ir);
  EXPECT_TRUE(pass.changed);
  EXPECT_THAT(pass.ir->text, HasSubstr("@llvm.amdgcn.end.cf"));
  EXPECT_FALSE(passOf(run, "safe-stack").changed);
  EXPECT_THAT(run.notes, IsEmpty());
}

TEST(LogReader, TheVariantsOfPrintChangedShowTheSameCode) {
  const mirscope::Run plain = readLog(changesLog());
  for (const char *variant : {"quiet", "diff", "diff-quiet", "cdiff", "cdiff-quiet"}) {
    const mirscope::Run run = readLog(logOf({std::string("-print-changed=") + variant}));
    for (const char *pass : {"phi-node-elimination", "prologepilog", "si-insert-waitcnts"})
      EXPECT_EQ(printBody(*passOf(run, pass).mir), printBody(*passOf(plain, pass).mir)) << variant;
    EXPECT_THAT(namesOf(run.functions.at(0)), Not(Contains("undumped"))) << variant;
  }
}

TEST(LogReader, TheNewPassManagersPassesGetTheNamesThatLlcTakes) {
  const mirscope::Run legacy = readLog(changesLog());
  for (const char *flag : {"-print-after-all", "-print-before-all", "-print-changed"}) {
    const mirscope::Run run = readLog(logOf({"-enable-new-pm", flag}));
    ASSERT_THAT(run.functions, SizeIs(2));
    for (const char *pass : {"amdgpu-isel", "greedy,2", "prologepilog"})
      EXPECT_EQ(opcodesOf(*passOf(run, pass, "f").mir), opcodesOf(*passOf(legacy, pass, "f").mir))
          << flag << ' ' << pass;
  }
}

TEST(LogReader, SlotIndexesAndAddressesChangeNothing) {
  EXPECT_EQ(describe(readLog(logOf({"-print-after-all", "-print-mi-addrs"}))),
            describe(readLog(logOf({"-print-after-all", "-print-slotindexes=false"}))));
}

TEST(LogReader, APassIsNotSilentlyBlamedForPassesThatWereNotDumped) {
  const mirscope::Run some = readLog(logOf({"-print-after=machine-sink,prologepilog"}));
  EXPECT_THAT(passOf(some, "machine-sink").details->notes, Contains(HasSubstr("no earlier dump")));
  EXPECT_THAT(passOf(some, "prologepilog").details->notes,
              Contains(HasSubstr("since machine-sink")));

  const mirscope::Run pairs = readLog(
      logOf({"-print-before=machine-sink,prologepilog", "-print-after=machine-sink,prologepilog"}));
  EXPECT_THAT(namesOf(pairs.functions.at(0)),
              ElementsAre("input", "machine-sink", "undumped", "prologepilog"));
  EXPECT_THAT(passOf(pairs, "prologepilog").details->notes, IsEmpty());

  const mirscope::Run filtered =
      readLog(logOf({"-print-changed", "-filter-passes=amdgpu-isel,prologepilog"}));
  EXPECT_THAT(passOf(filtered, "prologepilog").details->notes, Contains(HasSubstr("other passes")));

  const mirscope::Run all = readLog(logOf({"-print-after-all"}));
  EXPECT_THAT(passOf(all, "register-coalescer").details->notes,
              Contains(HasSubstr("liveintervals")));
  EXPECT_THAT(passOf(all, "prologepilog").details->notes, IsEmpty());
}

TEST(LogReader, TimeStampsColoursLineEndsAndWarningsChangeNothing) {
  const std::string expected = describe(readLog(changesLog()));
  unsigned tick = 990;
  const std::vector<std::function<std::string(std::string_view)>> savings{
      [](std::string_view line) { return fmt::format("{}\r\n", line); },
      [&](std::string_view line) {
        return fmt::format("2025-03-01T10:00:07.{:07}Z {}\n", ++tick, line);
      },
      [&](std::string_view line) { return fmt::format("[{:6}.5s] {}\n", ++tick, line); },
      [&](std::string_view line) { return fmt::format("#12 {}.25 {}\n", ++tick, line); },
      [](std::string_view line) {
        return fmt::format("build\tRun llc\t\x1B[0;31m{}\x1B[0m\n", line);
      },
      [&](std::string_view line) {
        return fmt::format("{}\n{}", line,
                           ++tick % 7 != 0 ? ""
                                           : "k.cl:3:5: warning: unused\n    3 | int X_y;\n"
                                             "[3/9] Building k.o\n");
      }};
  for (std::size_t i = 0; i < savings.size(); ++i)
    EXPECT_EQ(describe(readLog(mapLines(changesLog(), savings[i]))), expected) << i;
}

TEST(LogReader, ACrashNamesThePassAndKeepsThoseBeforeIt) {
  const std::string mir = "---\nname: bad\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
                          "    %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n"
                          "    S_ENDPGM 0, implicit %0\n";
  const mirscope::Run run = readLog(
      runLlc({"-mtriple=amdgcn", "-mcpu=gfx908", "-x=mir", "-run-pass=machine-cse,machine-cp",
              "-print-before-all", "-print-after-all", "-disable-symbolication"},
             mir)
          .err);
  EXPECT_EQ(run.outcome.status, Outcome::Status::Failed);
  EXPECT_EQ(run.outcome.function, "bad");
  EXPECT_EQ(run.outcome.pass, PassName{"machine-cp"});
  EXPECT_THAT(namesOf(run.functions.at(0)), ElementsAre("input", "machine-cse"));
}

TEST(LogReader, TheVerifiersComplaintIsTiedToItsInstruction) {
  const std::string mir = "---\nname: bad\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
                          "    S_NOP 0\n    $vgpr0 = V_MOV_B32_e32 $vgpr3, implicit $exec\n";
  const mirscope::Run run = readLog(runLlc({"-mtriple=amdgcn", "-mcpu=gfx908", "-x=mir",
                                            "-run-pass=none", "-disable-symbolication"},
                                           mir)
                                        .err);
  const PassRun &input = passOf(run, "input", "bad");
  ASSERT_TRUE(input.details->complaints);
  EXPECT_EQ(input.details->complaints->at(0).message, "Using an undefined physical register");
  EXPECT_EQ(input.details->complaints->at(0).instr, input.mir->blocks[0]->instrs[1]->id());
}

TEST(LogReader, ASecondCompileOfAFunctionIsKeptApart) {
  const mirscope::Run once = readLog(changesLog());
  const mirscope::Run twice = readLog(changesLog() + changesLog());
  ASSERT_THAT(twice.functions, SizeIs(4));
  EXPECT_EQ(twice.functions[3].info.name, "f (2)");
  EXPECT_EQ(describe(twice.functions[1]), describe(once.functions[1]));
  EXPECT_EQ(describe(twice.functions[3]), describe(once.functions[1]));
}

TEST(LogReader, AFunctionOrABlockNamedErrorIsNoMessage) {
  const mirscope::Run run =
      readLog(runLlc({"-mtriple=amdgcn", "-O0", "-print-before-all"},
                     "define void @error() { br label %note\nnote: ret void }")
                  .err);
  EXPECT_THAT(passOf(run, "input", "error").ir->text, HasSubstr("\nnote:"));
  EXPECT_THAT(passOf(run, "amdgpu-isel", "error").mir->blocks, SizeIs(2));
  EXPECT_EQ(run.outcome.diagnostics, "");
  EXPECT_THAT(run.notes, ElementsAre(HasSubstr("no dump after")));
}

TEST(LogReader, ASlotThatThePrologueMakesIsASpillSlotAndAnAllocaIsNot) {
  const std::string mir = "---\nname: f\ntracksRegLiveness: true\nstack:\n  - { id: 0, size: 4 }\n"
                          "machineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\n"
                          "  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'\nbody: |\n  bb.0:\n"
                          "    $vgpr40 = V_MOV_B32_e32 0, implicit $exec\n    SI_RETURN\n";
  const ProgramResult llc =
      runLlc({"-mtriple=amdgcn", "-mcpu=gfx900", "-x=mir", "-run-pass=prologepilog",
              "-print-before-all", "-print-after-all"},
             mir);
  const std::vector<StackObject> expected = readMirFile(llc.out).at(0).state.stack;
  ASSERT_TRUE(expected.at(1).isSpillSlot);
  const mirscope::Run run = readLog(llc.err);
  EXPECT_THAT(passOf(run, "prologepilog", "f").mir->state.stack,
              IsSupersetOf({expected[0], expected[1]}));
}

TEST(LogReader, HostCodeIsLeftOutWithANote) {
  const std::string host =
      runLlc({"-mtriple=x86_64", "-print-after-all"}, "define void @main() { ret void }").err;
  const mirscope::Run run = readLog(host + logOf({"-print-after-all"}));
  EXPECT_THAT(run.functions, SizeIs(2));
  EXPECT_THAT(run.notes, Contains(HasSubstr("x86_64")));
}

TEST(LogReader, ALineBeyondTheLimitIsRefusedAsItComes) {
  LogReader reader({.name = "test.log"});
  reader.feed("\n" + std::string(limits::lineBytes, 'x'));
  EXPECT_THAT([&] { reader.feed("x"); },
              ThrowsMessage<UserError>(HasSubstr("test.log:2: the line")));
}

TEST(LogProperty, TheSizeOfThePiecesDoesNotMatter) {
  const std::string expected = describe(readLog(changesLog()));
  for (const std::size_t size : {1, 7, 4096})
    EXPECT_EQ(describe(readLog(changesLog(), size)), expected) << size;
}

TEST(LogProperty, ALogThatIsCutAnywhereGivesTheStartOfTheWhole) {
  const std::string &log = changesLog();
  const std::string whole = describe(readLog(log));
  const std::size_t firstEnd = log.find(".\n", log.find("# End machine code"));
  std::mt19937 random(1);
  for (unsigned round = 0; round < 60; ++round) {
    const std::size_t cut = firstEnd + (random() % (log.size() - firstEnd));
    ASSERT_THAT(whole, StartsWith(describe(readLog(log.substr(0, cut))))) << "cut at " << cut;
  }
}

TEST(LogProperty, ADamagedLogStillGivesEachInstructionOneId) {
  const std::vector<std::string_view> lines = split(changesLog(), '\n');
  for (unsigned seed = 1; seed <= 40; ++seed) {
    std::mt19937 random(seed);
    const mirscope::Run run = readLog(mapLines(changesLog(), [&](std::string_view line) {
      const std::string_view other = lines[random() % lines.size()];
      return random() % 40 != 0
                 ? fmt::format("{}\n", line)
                 : fmt::format("{}{}\n", line.substr(0, random() % 60),
                               other.substr(random() % 2 * (random() % (other.size() + 1))));
    }));
    ASSERT_THAT(run.functions, Not(IsEmpty()));
    for (const FunctionTrace &function : run.functions)
      for (const PassRef &pass : function.passes) {
        std::set<InstrId> ids;
        for (const BlockRef &block : pass->mir ? pass->mir->blocks : std::vector<BlockRef>())
          for (const Instr *instr : block->instrs)
            ASSERT_TRUE(ids.insert(instr->id()).second) << "seed " << seed;
      }
  }
}

} // namespace
} // namespace mirscope::test
