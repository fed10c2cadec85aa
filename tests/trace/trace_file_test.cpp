#include "harness/files.h"
#include "harness/programs.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/format/delta.h"
#include "trace/format/encoder.h"
#include "trace/format/trace_file.h"
#include "trace/lookup.h"

#include <gmock/gmock.h>

#include <csignal>
#include <random>
#include <sstream>
#include <sys/resource.h>

namespace mirscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::filesystem::path savedVersion1() { return test::sourceFile("tests/trace/version-1.mirtrace"); }

Trace readBytes(const std::string &bytes) {
  std::istringstream in(bytes);
  return readTrace(in, "t.mirtrace");
}

std::vector<std::string> recordsOf(const Trace &trace) {
  std::vector<std::string> records;
  encodeTrace(trace, [&](std::string_view record) { records.emplace_back(record); });
  return records;
}

std::string compressed(const std::string &records) {
  return test::runProgram({"zstd", "-c"}, records).out;
}

TEST(TraceFile, ARecordedRunReopensWithTheMirThatLlcPrints) {
  const Scratch scratch;
  const std::string input = test::sample("scc_frame_index.real.ll");
  const std::vector<std::string> flags{"-mtriple=amdgcn", "-mcpu=gfx900",
                                       "-stop-after=prologepilog"};
  ASSERT_EQ(
      test::runMirscope({"record", input, "-o", scratch / "t", "--", flags[0], flags[1], flags[2]})
          .status,
      0);
  const std::string expected = test::runLlc({flags[0], flags[1], flags[2], input, "-o", "-"}).out;

  const Trace trace = readTrace(scratch / "t");
  EXPECT_EQ(trace.run().header.input.content, readFile(input));
  const std::string body = printBody(*trace.run().functions.at(0).passes.back()->mir);
  ASSERT_GT(split(body, '\n').size(), 5U);
  for (const std::string_view line : split(body, '\n'))
    EXPECT_THAT(expected, HasSubstr(std::string(line) + "\n"));
}

TEST(TraceFile, SavingAndReopeningLosesNothing) {
  const Scratch scratch;
  Trace trace = readTrace(savedVersion1());
  trace.runs.push_back(trace.run());
  trace.runs.back().header.input = {"a b.bc", InputKind::Bitcode,
                                    std::string("BC\xC0\xDE\0\xFF", 6)};
  trace.walkthrough.push_back({{RunIndex{1}, {}, PassIndex{2}, StepCount{1}},
                               {InstrId{3}, parseReg("%sum.sub1")},
                               {"exec"},
                               "</script>",
                               "two\nlines"});
  saveTrace(trace, scratch / "t");
  const Trace reopened = readTrace(scratch / "t");
  EXPECT_EQ(recordsOf(reopened), recordsOf(trace));
  EXPECT_EQ(reopened.walkthrough, trace.walkthrough);
  EXPECT_EQ(reopened.run(RunIndex{1}).header.input.content, trace.runs[1].header.input.content);
}

TEST(TraceFile, AFileOfFormatVersion1OpensWhole) {
  const Trace trace = readTrace(savedVersion1());
  const auto &run = trace.run();
  EXPECT_EQ(run.header.compiler.describe(), "LLVM 22.1.8");
  EXPECT_EQ(run.outcome.status, Outcome::Status::Done);
  EXPECT_THAT(run.notes, testing::IsEmpty());
  const FunctionTrace &function = run.functions.at(0);
  EXPECT_EQ(function.info.subtarget.cpu, "gfx90a");
  EXPECT_TRUE(run.target->opcodes.at("S_ENDPGM").traits.has(Trait::Terminator));
  EXPECT_THAT(function.passes.at(0)->ir->text, HasSubstr("define amdgpu_kernel"));

  const PassRun &allocator = function.pass(findPass(function, "greedy,2"));
  EXPECT_THAT(printBody(*allocator.mir), HasSubstr("SI_SPILL_AV32_SAVE"));
  EXPECT_THAT(allocator.liveness->assignments, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(allocator.details->edits,
              testing::Contains(testing::Field(&Edit::stack, testing::NotNull())));
  EXPECT_THAT(function.passes.back()->details->assembly,
              testing::Contains(testing::Field(&AssemblyLine::text, HasSubstr("s_endpgm"))));
}

TEST(TraceFile, ZstdAloneReadsIt) {
  const test::ProgramResult plain = test::runProgram({"zstdcat", savedVersion1()});
  EXPECT_THAT(plain.out, testing::StartsWith(R"({"record":"mirtrace","version":1})"));
  EXPECT_EQ(recordsOf(readBytes(compressed(plain.out))), recordsOf(readTrace(savedVersion1())));
}

TEST(TraceFile, CutAtAnyByteItOpensUpToTheCutAndSaysSo) {
  const Scratch scratch;
  ASSERT_EQ(test::runMirscope({"record", test::sourceFile("tests/cases/phi_endcf.before.mir"), "-o",
                               scratch / "t", "--", "-mtriple=amdgcn", "-mcpu=gfx90a",
                               "-run-pass=livevars,phi-node-elimination,twoaddressinstruction"})
                .status,
            0);
  const std::string bytes = readFile(scratch / "t");
  const Trace whole = readBytes(bytes);
  std::size_t passes = 0;
  bool opened = false;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    try {
      const Trace trace = readBytes(bytes.substr(0, size));
      opened = true;
      ASSERT_THAT(trace.run().notes, testing::Contains(HasSubstr("cut off")));
      for (const FunctionTrace &function : trace.run().functions) {
        ASSERT_GE(function.passes.size(), passes);
        passes = function.passes.size();
        if (!function.passes.back()->mir)
          continue;
        ASSERT_EQ(printBody(*function.passes.back()->mir),
                  printBody(*whole.run().functions[0].passes[passes - 1]->mir));
      }
    } catch (const UserError &error) {
      ASSERT_FALSE(opened) << size << ": " << error.what();
    }
  }
  EXPECT_EQ(passes, whole.run().functions[0].passes.size());
}

/// Long enough to be parsed in many batches.
TEST(TraceFile, ALongOneKeepsItsOrderAndEndsAtItsFirstFaultOrWhereTheReaderSays) {
  const std::vector<std::string> head = recordsOf(readTrace(savedVersion1()));
  const auto withNotes = [&](std::size_t damaged) {
    std::string text = head[0] + '\n' + head[1] + '\n';
    for (std::size_t i = 0; i < 60'000; ++i)
      text += R"({"record":"note","text":")" + std::to_string(i) + (i == damaged ? "\n" : "\"}\n");
    return compressed(text);
  };
  const std::string bytes = withNotes(20'000);
  const std::vector<std::string> notes = readBytes(bytes.substr(0, bytes.size() - 1)).run().notes;
  ASSERT_EQ(notes.size(), 20'001U);
  for (std::size_t i = 0; i < 20'000; ++i)
    ASSERT_EQ(notes[i], std::to_string(i));
  EXPECT_THAT(notes.back(), HasSubstr("a record is damaged"));

  std::istringstream in(bytes);
  const Trace stopped = readTrace(in, "t", [](const Trace &partial) {
    return partial.runs.empty() || partial.run().notes.size() < 15'000;
  });
  EXPECT_EQ(stopped.run().notes.size(), 15'000U);
  EXPECT_EQ(stopped.run().gap, "");
}

/// The edits of the second function refer to call stacks that came with the first.
TEST(TraceFile, OneFunctionReadAloneIsAsInTheWhole) {
  const Scratch scratch;
  writeFile(scratch / "k.ll", "define i32 @f(i32 %a) {\n  %b = mul i32 %a, 3\n  ret i32 %b\n}\n"
                              "define i32 @g(i32 %a) {\n  %b = mul i32 %a, 7\n  ret i32 %b\n}\n");
  ASSERT_EQ(test::runMirscope({"record", scratch / "k.ll", "-o", scratch / "t", "--",
                               "-mtriple=amdgcn", "-mcpu=gfx900"})
                .status,
            0);
  Trace whole = readTrace(scratch / "t");
  std::istringstream in(readFile(scratch / "t"));
  Trace thin = readTrace(in, "t", {}, {.onlyFunction = "g"});

  ASSERT_EQ(thin.run().functions.size(), 2U);
  EXPECT_EQ(thin.run().functions[0].passes.size(), 1U);
  EXPECT_EQ(thin.run().functions[0].passes[0]->ir, nullptr);
  for (Trace *trace : {&whole, &thin})
    trace->runs[0].functions.erase(trace->runs[0].functions.begin());
  EXPECT_EQ(recordsOf(thin), recordsOf(whole));
}

TEST(TraceFile, ANewerFormatIsRefusedByName) {
  EXPECT_THAT(
      [] {
        readBytes(compressed(R"({"record":"mirtrace","version":99})"
                             "\n"));
      },
      ThrowsMessage<UserError>(HasSubstr("format version 99")));
}

TEST(TraceFile, ANumberThatFitsNoIntegerIsDamage) {
  for (const std::string number : {"1e30", "-1.5"})
    EXPECT_THAT(
        [&] { readBytes(compressed(R"({"record":"mirtrace","version":)" + number + "}\n")); },
        ThrowsMessage<UserError>(HasSubstr("damaged")));
}

TEST(TraceFile, OtherZstdDataIsRefused) {
  EXPECT_THAT([] { readBytes(compressed("# *** IR Dump After\n")); },
              ThrowsMessage<UserError>(HasSubstr("no trace")));
}

TEST(TraceFile, AFailedSaveLeavesTheEarlierFileWhole) {
  const Scratch scratch;
  const std::filesystem::path path = scratch.write("t", "earlier");
  const Trace trace = readTrace(savedVersion1());
  // A limit on file size fails a write part way, as a full disk does.
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{1000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    saveTrace(trace, path);
  } catch (const UserError &error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("cannot write"));
  EXPECT_EQ(readFile(path), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  EXPECT_THAT([&] { saveTrace(trace, "/dev/full"); },
              ThrowsMessage<UserError>(HasSubstr("No space left")));
}

TEST(Delta, AnySequenceComesBackFromAnyOther) {
  std::mt19937 random(1);
  const auto sequence = [&] {
    std::vector<unsigned> items(random() % 80);
    std::ranges::generate(items, [&] { return static_cast<unsigned>(random() % 50); });
    return items;
  };
  for (int i = 0; i < 2000; ++i) {
    const std::vector<unsigned> earlier = sequence();
    const std::vector<unsigned> now = sequence();
    ASSERT_EQ(applyDelta(earlier, makeDelta(earlier, now, [](auto item) { return item % 7 == 0; })),
              now);
  }
}

TEST(Lookup, AMistypedNameGetsTheNearest) {
  const Trace trace = readTrace(savedVersion1());
  EXPECT_THAT([&] { findPass(trace.run().functions[0], "machine-snik"); },
              ThrowsMessage<UserError>(HasSubstr("try 'machine-sink'")));
  EXPECT_THAT([&] { findFunction(trace.run(), "nothing_like_it"); },
              ThrowsMessage<UserError>(HasSubstr(trace.run().functions[0].info.name)));
}

} // namespace
} // namespace mirscope
