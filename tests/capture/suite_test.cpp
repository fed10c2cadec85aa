#include "capture/recording.h"
#include "driver/flags.h"
#include "driver/record.h"
#include "driver/run_lines.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "harness/real_code.h"
#include "trace/format/decoder.h"
#include "trace/format/trace_file.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <regex>

namespace mirscope::test {
namespace {

/// The first uses the new pass manager, and the others print pointers.
bool differsFromLlc(const std::filesystem::path &file) {
  const std::set<std::string> names{"llc-pipeline-npm.ll",
                                    "sgpr-spill-fi-skip-processing-stack-arg-dbg-value-list.mir",
                                    "si-optimize-vgpr-live-range-dbg-instr.mir"};
  return names.contains(file.filename());
}

/// Nothing but the hooks may have found an insertion, erasure or move.
void expectStacksOnEdits(const FunctionTrace &function) {
  for (const PassRef &pass : function.passes)
    for (const Edit &edit : pass->details->edits)
      ASSERT_TRUE(edit.stack || std::holds_alternative<PlaceBlock>(edit.action))
          << function.info.name << ": " << pass->name.argument << " " << edit.action.index();
}

void expectTextOfOutput(const Run &run, const std::string &output) {
  const auto bodies = bodiesIn(output);
  for (const FunctionTrace &function : run.functions)
    if (const auto body = bodies.find(function.info.name); body != bodies.end())
      expectBody(*function.passes.back()->mir, body->second);
}

void checkSuiteFile(const std::filesystem::path &file, const std::filesystem::path &traces) {
  const Scratch scratch;
  const Input input = inputFile(file);
  std::vector<std::string> flags = readRunLines(input.content).at(0).flags;
  const bool simplified = std::ranges::find(flags, "-simplify-mir") != flags.end();
  flags.insert(flags.end(), {file, "-o", "-"});
  auto oracle = std::async(std::launch::async, [&] { return runLlc(flags); });

  TraceFileWriter writer(traces / (file.parent_path().filename().string() + "." +
                                   file.filename().string() + ".mirtrace"));
  Decoder decoder;
  streamRecords({.input = file, .emit = scratch / "out"}, input, [&](std::string_view record) {
    writer.write(record);
    decoder.read(record);
  });
  writer.commit();
  const Run &run = decoder.trace().run();
  ASSERT_EQ(run.outcome.status, Outcome::Status::Done) << run.outcome.message;
  const std::string output = readFile(scratch / "out");
  if (!differsFromLlc(file)) {
    EXPECT_TRUE(output == oracle.get().out) << "--emit differs from llc";
  }
  if (!simplified)
    expectTextOfOutput(run, output);
  for (const FunctionTrace &function : run.functions) {
    expectEditsToReplay(function);
    expectStacksOnEdits(function);
  }
}

TEST(Suite, IsRecordedWithTheOutputOfLlcExactTextAndEditsThatReplay) {
  const Scratch traces;
  const std::vector<std::filesystem::path> &files = suiteFiles();
  for (const std::filesystem::path &file : files) {
    SCOPED_TRACE(file.string());
    checkSuiteFile(file, traces.path());
  }
}

/// Metadata is numbered by module, so another function can renumber it, and a change to attributes
/// alone is not recorded. A comment lists predecessors in the order of their last edit.
std::string unnumberedIr(const PassRun &pass) {
  static const std::regex number("(!)[0-9]+| #[0-9]+|; Function Attrs: .*\n|; preds = .*");
  return pass.ir ? std::regex_replace(pass.ir->text, number, "$1") : "";
}

void expectSameCode(const PassRun &recorded, const PassRun &printed) {
  ASSERT_EQ(recorded.name, printed.name);
  SCOPED_TRACE(recorded.name.argument);
  EXPECT_EQ(unnumberedIr(recorded), unnumberedIr(printed));
  ASSERT_EQ(recorded.mir != nullptr, printed.mir != nullptr);
  if (recorded.mir) {
    EXPECT_EQ(recorded.changed, printed.changed);
    EXPECT_EQ(printBody(*recorded.mir), printBody(*printed.mir));
    EXPECT_TRUE(recorded.mir->state == printed.mir->state);
  }
}

TEST(Suite, FingerprintsMissNoChangeThatPrintingEveryInstructionShows) {
  // Printing everything costs many times a compile, so this takes the smaller files.
  constexpr std::uintmax_t largest = 30'000;
  std::size_t compared = 0;
  for (const std::filesystem::path &file : suiteFiles()) {
    if (std::filesystem::file_size(file) > largest || differsFromLlc(file))
      continue;
    SCOPED_TRACE(file.string());
    const auto recordIt = [&](bool printsEverything) {
      return record({.input = file, .verify = false, .printsEverything = printsEverything},
                    inputFile(file))
          .run();
    };
    const mirscope::Run recorded = recordIt(false);
    const mirscope::Run printed = recordIt(true);
    ASSERT_EQ(recorded.functions.size(), printed.functions.size());
    for (std::size_t i = 0; i < recorded.functions.size(); ++i) {
      const std::vector<PassRef> &passes = recorded.functions[i].passes;
      ASSERT_EQ(passes.size(), printed.functions[i].passes.size());
      for (std::size_t pass = 0; pass < passes.size() && !HasFailure(); ++pass, ++compared)
        expectSameCode(*passes[pass], *printed.functions[i].passes[pass]);
    }
  }
  EXPECT_GT(compared, 0U);
  std::cout << compared << " pass runs compared\n";
}

} // namespace
} // namespace mirscope::test
