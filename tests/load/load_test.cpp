#include "driver/run_lines.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "load/load.h"
#include "load/load_to_file.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/format/decoder.h"
#include "trace/format/encoder.h"
#include "trace/format/trace_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <sstream>

namespace mirscope::test {
namespace {

using namespace testing;
using namespace std::string_literals;
using Flags = std::vector<std::string>;

const std::string twoFunctions =
    R"(# RUN: llc -mtriple=amdgcn -mcpu=gfx908 -run-pass=postrapseudos %s
---
name: first
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0_vgpr1
    $vgpr2_vgpr3 = COPY $vgpr0_vgpr1
    S_ENDPGM 0, implicit $vgpr2_vgpr3
...
---
name: second
body: |
  bb.0:
    S_ENDPGM 0
...
)";

Request pasted(std::string text, std::string name = "pasted") {
  return {.content = Input{std::move(name), InputKind::Mir, std::move(text)}};
}

std::string errorOf(const Request &request) {
  try {
    load(request);
  } catch (const UserError &error) {
    return error.what();
  }
  return "no error";
}

const Snapshot &lastMir(const Trace &trace, std::size_t function = 0) {
  return *trace.run().functions.at(function).passes.back()->mir;
}

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

/// No release reads back a block whose name has a space, and the class numbers of inline assembly
/// have a test of their own.
std::string mirOf(unsigned release, const std::string &stop) {
  const std::string ir =
      replaced(readFile(sourceFile("tests/import/odd_names.ll")), "the loop", "loop");
  return runLlc({stop}, replaced(ir, "=v,v", "={v0},{v1}"), release).out;
}

TEST(Load, EachSlipGetsItsCauseAndItsCure) {
  const Scratch scratch;
  const auto errorFor = [&](const char *name, const std::string &bytes) {
    return errorOf({.input = scratch.write(name, bytes)});
  };
  EXPECT_THAT(errorOf({.input = scratch.path()}), HasSubstr("is a folder"));
  EXPECT_THAT(errorOf({.input = scratch / "none.mir"}), HasSubstr("No such file"));
  EXPECT_THAT(errorFor("a.mir", " \r\n"), HasSubstr("empty"));
  EXPECT_THAT(errorFor("a.mir", "\xFF\xFE-\0-\0-\0"s), HasSubstr("iconv -f UTF-16"));
  EXPECT_THAT(errorFor("a.mir", "-\0-\0-\0\n\0"s), HasSubstr("UTF-16LE"));
  EXPECT_THAT(errorFor("a.log", "\x1F\x8B\x08\0"s), HasSubstr("zcat"));
  EXPECT_THAT(errorFor("a.ll", "\x89PNG\r\n\x1A\n\0\0\0\r"s), HasSubstr("binary"));
  EXPECT_THAT(errorFor("a.txt", "Dear all,\n"), HasSubstr("-print-after-all"));
  EXPECT_THAT(errorFor("a.ll", "define void @f() {\n  %a = add i32 1,"), HasSubstr("cut off"));
  EXPECT_THAT(errorFor("a.mir", "---\nname: f\nbod"), HasSubstr("cut off"));
  EXPECT_THAT(errorFor("a.ll", "@g = global " + std::string(2000, '[')), HasSubstr("nested"));
  std::filesystem::resize_file(scratch.write("big.ll", std::string(8192, ';')), 3ULL << 30U);
  EXPECT_THAT(errorOf({.input = scratch / "big.ll"}), HasSubstr("limit of 1 GiB"));
}

TEST(Load, AFileAsPeopleSaveItGivesTheSameResult) {
  const Scratch scratch;
  const std::string expected = printBody(lastMir(load(pasted(twoFunctions))));
  EXPECT_THAT(expected, HasSubstr("V_MOV_B32"));
  const std::string saved =
      "\xEF\xBB\xBF" + replaced(std::string(trim(twoFunctions)), "\n", "\r\n");
  for (const char *name : {"é x.mir", "-k.txt", "k.ll", "k.log"})
    EXPECT_EQ(printBody(lastMir(load({.input = scratch.write(name, saved)}))), expected) << name;
  const std::string fromPage =
      replaced(replaced(twoFunctions, " ", "\xC2\xA0"), "COPY", "\x1B[1mCOPY\x1B[0m");
  EXPECT_EQ(printBody(lastMir(load(pasted(fromPage)))), expected);
  EXPECT_THAT(runMirscope({"show", "-", "--view", "mir"}, saved).out, HasSubstr("V_MOV_B32"));
}

TEST(Load, LabelsAndCheckLinesDoNotDisguiseIr) {
  const Trace trace =
      load(pasted("; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s\n"
                  "; CHECK: # *** IR Dump After x ***\n"
                  "; CHECK: # Machine code for function f\n"
                  "define void @f() {\nname:\n  br label %body\nbody:\n  ret void\n}\n"));
  EXPECT_EQ(trace.run().header.input.kind, InputKind::Ir);
  EXPECT_EQ(trace.run().outcome.status, Outcome::Status::Done);
}

TEST(Load, ATraceReopensAndTakesAFunctionOrNewFlags) {
  const Scratch scratch;
  const auto file = scratch / "t.mirtrace";
  loadToFile(pasted(twoFunctions), file);
  EXPECT_THAT(load({.input = file}).run().functions, SizeIs(2));
  const Trace one = load({.input = file, .function = "second"});
  ASSERT_THAT(one.run().functions, SizeIs(1));
  EXPECT_EQ(one.run().functions[0].info.name, "second");
  EXPECT_THAT(errorOf({.input = file, .function = "secnd"}), HasSubstr("'second'"));
  const Trace again =
      load({.input = file,
            .flags = Flags{"-mtriple=amdgcn", "-mcpu=gfx942", "-run-pass=postrapseudos"}});
  EXPECT_THAT(printBody(lastMir(again)), HasSubstr("V_MOV_B64"));
  EXPECT_THAT(load({.input = file, .llc = "llc-16"}).run().header.compiler.version,
              StartsWith("16."));
}

TEST(Load, ATraceNeverNamesAProgramToRunAndOursNeverStandsIn) {
  const Scratch scratch;
  Request request = pasted(twoFunctions);
  request.llc = "llc-16";
  loadToFile(request, scratch / "t.mirtrace");
  EXPECT_EQ(load({.input = scratch / "t.mirtrace"}).run().header.compiler.path, "llc-16");
  EXPECT_THAT(errorOf({.input = scratch / "t.mirtrace", .runLine = 1}), HasSubstr("--llc"));
  request.llc = scratch / "no-llc";
  EXPECT_THAT(errorOf(request), HasSubstr("no-llc"));
}

TEST(Load, AStopGivesACancelledRun) {
  std::stop_source source;
  source.request_stop();
  const Trace trace = load(pasted("# Machine code for function f: IsSSA\n"), {source.get_token()});
  EXPECT_EQ(trace.run().outcome.status, Outcome::Status::Cancelled);
}

TEST(TheirLlc, RecordsIrAndMachinePassesAndEmitsWhatItWouldAlone) {
  const Scratch scratch;
  const std::string file = sourceFile("tests/import/odd_names.ll").string();
  for (const unsigned release : {15U, 16U, 19U}) {
    const Trace trace =
        load({.input = file, .llc = fmt::format("llc-{}", release), .emit = scratch / "out.s"});
    const mirscope::Run &run = trace.run();
    EXPECT_EQ(run.header.compiler.origin, Compiler::Origin::External);
    EXPECT_THAT(run.header.compiler.version, StartsWith(std::to_string(release)));
    EXPECT_EQ(run.outcome.status, Outcome::Status::Done);
    EXPECT_EQ(run.functions.at(0).info.subtarget.waveSize, 64U);
    EXPECT_NE(run.functions[0].passes.at(0)->ir, nullptr);
    EXPECT_EQ(readFile(scratch / "out.s"), runLlc({file, "-o", "-"}, "", release).out);
  }
}

TEST(TheirLlc, BadFlagsAreAnErrorAndACrashKeepsThePasses) {
  Request request = pasted(replaced(twoFunctions, "S_ENDPGM 0\n", "%0:sreg_32 = S_MOV_B32 0\n"));
  request.llc = "llc-22";
  request.flags = Flags{"-mcpu=gfx908", "-no-such-flag"};
  EXPECT_THAT(errorOf(request), HasSubstr("-no-such-flag"));
  request.flags =
      Flags{"-mcpu=gfx908", "-run-pass=postrapseudos,machine-cp", "-disable-symbolication"};
  const Trace trace = load(request);
  EXPECT_EQ(trace.run().outcome.status, Outcome::Status::Failed);
  EXPECT_EQ(trace.run().outcome.pass, PassName{"machine-cp"});
  EXPECT_THAT(printBody(lastMir(trace)), HasSubstr("V_MOV_B32"));
}

TEST(Logs, TheCpuComesFromTheAttributesOrTheFlagsOrIsSaidToBeUnknown) {
  const auto logWith = [](const char *flag) {
    return pasted(
        runLlc({sourceFile("tests/import/odd_names.ll").string(), flag, "-o", "-"}, "", 16).err);
  };
  EXPECT_EQ(load(logWith("-print-after-all")).run().functions.at(0).info.subtarget.cpu, "gfx908");
  Request request = logWith("-print-changed");
  const Trace bare = load(request);
  EXPECT_EQ(bare.run().functions.at(0).info.subtarget.waveSize, std::nullopt);
  EXPECT_THAT(bare.run().notes, Contains(HasSubstr("-mcpu")));
  EXPECT_THAT(bare.run().notes, Contains(HasSubstr("-print-regmask-num-regs")));
  request.flags = Flags{"-mcpu=gfx908"};
  EXPECT_EQ(load(request).run().functions.at(0).info.subtarget.waveSize, 64U);
}

TEST(ForeignMir, OpensForViewingAndTheChangesThatItNamesAreEnough) {
  for (const unsigned release : {15U, 16U, 19U}) {
    std::string mir = mirOf(release, "-stop-after=machine-sink");
    const Trace trace = load(pasted(mir));
    const std::string body = printBody(lastMir(trace));
    EXPECT_THAT(trace.run().notes.at(0),
                AllOf(HasSubstr("delete savePoint"), HasSubstr("delete restorePoint"),
                      HasSubstr("rename hasEHCatchret to hasEHContTarget")));
    Request withPass = pasted(mir);
    withPass.flags = Flags{"-run-pass=machine-cse"};
    EXPECT_THAT(errorOf(withPass), HasSubstr("delete savePoint"));

    mir = replaced(replaced(mir, "  savePoint:       ''\n", ""), "  restorePoint:    ''\n", "");
    const Trace ported = load(pasted(replaced(mir, "hasEHCatchret", "hasEHContTarget")));
    EXPECT_EQ(ported.run().header.compiler.origin, Compiler::Origin::Linked);
    EXPECT_EQ(body, printBody(lastMir(ported)));
  }
}

TEST(ForeignMir, BrokenMirHasTheEdgesAndClassesThatLlvmGivesItOnceMended) {
  const std::string mir = replaced(
      replaced(readFile(sourceFile("tests/cases/phi_endcf.before.mir")), "%5:vgpr_32", "%5"),
      "body:", "registers:\n  - { id: 5, class: vgpr_32 }\nbody:");
  const Trace mended = load(pasted(mir));
  const Trace broken = load(pasted(replaced(mir, "V_XOR_B32_e32", "V_NEW_B32_e32")));
  EXPECT_THAT(broken.run().notes, Contains(HasSubstr("no opcode V_NEW_B32_e32")));
  EXPECT_THAT(printBody(lastMir(broken)), HasSubstr("%5:vgpr_32 = V_NEW_B32_e32 %0, %1"));
  EXPECT_EQ(lastMir(broken).state.properties, lastMir(mended).state.properties);
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_EQ(lastMir(broken).blocks.at(i)->header.successors,
              lastMir(mended).blocks.at(i)->header.successors);
}

TEST(ForeignMir, MirThatIsCutOffShowsWhatIsThere) {
  const Trace trace = load(pasted(twoFunctions.substr(0, twoFunctions.find("PGM"))));
  EXPECT_THAT(printBody(lastMir(trace)), HasSubstr("= COPY $vgpr0_vgpr1"));
  EXPECT_THAT(trace.run().notes.at(0), HasSubstr("cut off"));
}

TEST(ForeignMir, ABareBodyOpensWithOrWithoutLabelsAndSlotIndexes) {
  const Trace trace = load(pasted("It goes wrong here:\n\n16B\t%0:vgpr_32 = COPY $vgpr0\n"
                                  "32B\tS_ENDPGM 0, implicit %0:vgpr_32"));
  EXPECT_EQ(printBody(lastMir(trace)),
            "bb.0:\n  %0:vgpr_32 = COPY $vgpr0\n  S_ENDPGM 0, implicit %0\n");
  EXPECT_THAT(trace.run().notes.at(0), HasSubstr("body: |"));
}

TEST(ForeignMir, InlineAsmClassesOfAnotherReleaseAreNotMisread) {
  const auto classNumberOf = [](unsigned release) {
    const std::string mir =
        runLlc({"-mtriple=amdgcn", "-mcpu=gfx908", "-stop-after=finalize-isel"},
               R"(define void @f() { call i32 asm sideeffect "", "=v"() ret void })", release)
            .out;
    const std::size_t end = mir.find(" /* regdef:VGPR_32 */");
    const std::size_t start = mir.rfind(' ', end - 1) + 1;
    return mir.substr(start, end - start);
  };
  const auto open = [](const std::string &number) {
    return load(pasted("---\nname: f\nbody: |\n  bb.0:\n    INLINEASM &\"\", 1, " + number +
                       " /* regdef:VGPR_32 */, def %0:vgpr_32\n"));
  };
  const Trace old = open(classNumberOf(16));
  EXPECT_THAT(printBody(lastMir(old)), HasSubstr("regdef:VGPR_32"));
  EXPECT_THAT(old.run().notes, Contains(HasSubstr(classNumberOf(16) + " to " + classNumberOf(22))));
  EXPECT_THAT(open(classNumberOf(22)).run().notes, Not(Contains(HasSubstr("INLINEASM"))));
}

TEST(ForeignMir, TritonsSchedulingGraphIsPassedOver) {
  const Trace trace = load(pasted(
      twoFunctions + "---\n========== SCHEDULING DAG ==========\nSU(0): %1:vgpr_32 = COPY $vgpr0\n",
      "kernel.txt"));
  EXPECT_THAT(printBody(lastMir(trace)), HasSubstr("V_MOV_B32"));
}

TEST(RunLineProperty, HowACommandIsWrappedAndSpacedDoesNotChangeItsFlags) {
  const Flags flags{"-mtriple=amdgcn", "-mcpu=gfx90a", "-run-pass=greedy,virtregrewriter", "-O2"};
  for (unsigned seed = 1; seed <= 300; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const Flags &choices) { return choices[random() % choices.size()]; };
    const std::string start = pick({"; RUN: ", "# RUN: ", ";RUN:", "  # RUN:\t"});
    const std::string end = pick({"\n", "\r\n"});
    const Flags gaps{" ", "  ", "\t", " \\" + end + start + " "};
    Flags words = flags;
    words.insert(words.begin() + (random() % 5), pick({"%s", "< %s", "<%s"}));
    words.insert(words.begin() + (random() % 6), pick({"-o -", "-o %t", "-o %t.mir"}));
    std::string text = start + pick({"", "not ", "not --crash "}) + "llc";
    for (const std::string &word : words)
      text += pick(gaps) + word;
    text += pick({"", " 2>&1 | FileCheck %s", " | FileCheck -check-prefix=A %s"}) + pick({"", end});
    const std::vector<RunLine> lines = readRunLines(text);
    ASSERT_THAT(lines, SizeIs(1)) << text;
    ASSERT_EQ(lines[0].flags, flags) << text;
  }
}

TEST(TraceProperty, ACutTraceGivesEarlierPassesOrAnError) {
  const Scratch scratch;
  loadToFile({.input = sample("sink_pressure.real.ll")}, scratch / "t.mirtrace");
  const std::string bytes = readFile(scratch / "t.mirtrace");
  const FunctionTrace whole = readTrace(scratch / "t.mirtrace").run().functions.at(0);
  std::mt19937 random(1);
  unsigned opened = 0;
  for (unsigned round = 0; round < 40; ++round) {
    std::istringstream in(bytes.substr(0, random() % bytes.size()));
    Trace trace;
    try {
      trace = readTrace(in, "cut");
    } catch (const UserError &) {
      continue;
    }
    ++opened;
    EXPECT_THAT(trace.run().notes, Contains(HasSubstr("cut off")));
    for (const FunctionTrace &function : trace.run().functions)
      if (!function.passes.empty() && function.passes.back()->mir) {
        EXPECT_EQ(printBody(*function.passes.back()->mir),
                  printBody(*whole.passes.at(function.passes.size() - 1)->mir));
      }
  }
  EXPECT_GT(opened, 20U);
}

TEST(TraceProperty, AnyNumberInARecordMayBeWrongWithoutHarm) {
  std::vector<std::string> records;
  encodeTrace(load(pasted(twoFunctions)), [&](std::string_view it) { records.emplace_back(it); });
  unsigned refused = 0;
  for (unsigned seed = 1; seed <= 500; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string> damaged = records;
    std::string &record = damaged[random() % damaged.size()];
    const std::size_t at = record.find_first_of("0123456789", random() % record.size());
    if (at != std::string::npos)
      record.replace(at, 1, Flags{"-1", "7", "4294967295", "1e30", "null"}[random() % 5]);
    Decoder decoder;
    try {
      for (const std::string &each : damaged)
        decoder.read(each);
    } catch (const UserError &) {
      ++refused;
    }
    Decoder again;
    ASSERT_NO_THROW(encodeTrace(decoder.trace(), [&](std::string_view it) { again.read(it); }))
        << record;
  }
  EXPECT_GT(refused, 0U);
}

} // namespace
} // namespace mirscope::test
