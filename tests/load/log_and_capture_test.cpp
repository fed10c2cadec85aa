/// The oracle for an imported log is the capture of the same compile, and the other way round.
#include "analysis/pass_view.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "support/error.h"

#include "support/text.h"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

/// MIR prints these flags and all of a call mask that has no name, and a dump does not.
std::string withoutUndumpedParts(std::string text) {
  for (const std::string_view flag : {"noconvergent ", "unpredictable "})
    if (const std::size_t at = text.find(flag); at != std::string::npos)
      text.erase(at, flag.size());
  for (const std::string_view mask : {"CustomRegMask(", "<regmask "})
    if (const std::size_t at = text.find(mask); at != std::string::npos)
      text.erase(at, text.find_first_of(")>", at) + 1 - at);
  return text;
}

/// A dump names the variable of a DBG_VALUE, and has no number for the class of an INLINEASM
/// operand. Of those only the register operands can agree.
std::string comparable(const Instr &instr) {
  const std::string_view opcode = instr.opcode();
  std::string text = instr.insideBundle() ? "  " : "";
  if (!opcode.starts_with("DBG_") && !opcode.starts_with("INLINEASM"))
    return withoutUndumpedParts(text.append(instr.text()));
  text += opcode;
  for (const Operand &operand : instr.operands())
    text.append(", ").append(operand.isReg() ? instr.syntax().text(operand) : "");
  return text;
}

std::vector<std::string> linesOf(const Snapshot &snapshot) {
  std::vector<std::string> lines;
  for (const BlockRef &block : snapshot.blocks) {
    lines.push_back(
        fmt::format("{}, {} successors", block->header.label, block->header.successors.size()));
    for (const Instr *instr : block->instrs)
      lines.push_back(comparable(*instr));
  }
  return lines;
}

std::vector<std::string> factsOf(const PassView &view, bool withPressure) {
  std::vector<std::string> facts = linesOf(view.after().snapshot());
  for (std::size_t row = 0; row < facts.size(); ++row) {
    const PerBank<unsigned> pressure =
        withPressure ? view.pressure().rows.at(row) : PerBank<unsigned>();
    const ExecRegion &region = view.exec().regionAt(idAt<Row>(row));
    facts[row] +=
        fmt::format(" | s{} v{} a{} av{} | {} {} {}", pressure.sgpr, pressure.vgpr, pressure.agpr,
                    pressure.av, regionKindName(region.kind), region.depth, region.mask);
  }
  return facts;
}

struct Tally {
  std::size_t passes = 0;
  /// Instructions that a pass changed or made, and those whose origin the import got right.
  std::size_t edited = 0;
  std::size_t traced = 0;
};

/// For each instruction after a pass, the row that it had before.
std::vector<std::optional<Row>> originsOf(const PassView &view) {
  std::vector<std::optional<Row>> origins;
  for (Row row{}; row < view.after().end(); ++row) {
    const Instr *instr = view.after().instr(row);
    origins.push_back(instr != nullptr ? view.before().rowOf(instr->id()) : std::nullopt);
  }
  return origins;
}

void tallyOrigins(const PassView &captured, const PassView &imported, Tally &tally) {
  if (captured.before().size() == 0 || captured.before().size() != imported.before().size())
    return;
  const auto truth = originsOf(captured);
  const auto inferred = originsOf(imported);
  for (Row row{}; row < captured.after().end(); ++row) {
    const std::optional<Row> origin = truth[indexOf(row)];
    const Instr *instr = captured.after().instr(row);
    if (instr == nullptr || (origin && captured.before().instr(*origin) == instr))
      continue;
    ++tally.edited;
    tally.traced += origin == inferred[indexOf(row)] ? 1 : 0;
  }
}

std::optional<PassIndex> findNamed(const FunctionTrace &function, const PassName &name) {
  const auto found = std::ranges::find_if(
      function.passes, [&](const PassRef &pass) { return pass->mir && pass->name == name; });
  return found == function.passes.end()
             ? std::nullopt
             : std::optional(idAt<PassIndex>(found - function.passes.begin()));
}

void expectSameFunction(const mirscope::Run &captured, FunctionIndex ours,
                        const mirscope::Run &imported, FunctionIndex theirs, Tally &tally) {
  const FunctionTrace &function = captured.function(ours);
  for (std::size_t i = 0; i < function.passes.size(); ++i) {
    const PassRun &pass = *function.passes[i];
    const auto logged = findNamed(imported.function(theirs), pass.name);
    if (!pass.mir || pass.kind != PassKind::Machine || (!logged && !pass.changed))
      continue;
    SCOPED_TRACE(fmt::format("{} on {}", function.label(idAt<PassIndex>(i)), function.info.name));
    ASSERT_TRUE(logged);
    ++tally.passes;
    if (!pass.changed && !imported.function(theirs).pass(*logged).changed)
      continue;
    const PassView a(captured, ours, idAt<PassIndex>(i));
    const PassView b(imported, theirs, *logged);
    // A log has no assignments to count by.
    const bool withPressure = !a.banks().hasAssignments();
    const std::vector<std::string> expected = factsOf(a, withPressure);
    const std::vector<std::string> actual = factsOf(b, withPressure);
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t row = 0; row < expected.size(); ++row)
      ASSERT_EQ(actual[row], expected[row]);
    tallyOrigins(a, b, tally);
  }
}

void expectSame(const mirscope::Run &captured, const mirscope::Run &imported, Tally &tally) {
  for (std::size_t i = 0; i < captured.functions.size(); ++i) {
    const FunctionTrace &function = captured.functions[i];
    const auto found = std::ranges::find(imported.functions, function.info.name,
                                         [](const FunctionTrace &it) { return it.info.name; });
    const bool isNumbered = parseNumber<unsigned>(function.info.name).has_value();
    if (function.passes.empty() || !function.passes.back()->mir || isNumbered)
      continue;
    ASSERT_NE(found, imported.functions.end()) << function.info.name;
    expectSameFunction(captured, idAt<FunctionIndex>(i), imported,
                       idAt<FunctionIndex>(found - imported.functions.begin()), tally);
  }
}

TEST(LogAndCapture, AnLlc22LogHasTheInstructionsPressureAndExecRegionsOfACapture) {
  const std::vector<std::pair<std::filesystem::path, std::vector<std::string>>> compiles{
      {sourceFile("tests/import/odd_names.ll"), {"-mcpu=gfx908"}},
      {sourceFile("tests/import/odd_names.ll"), {"-mcpu=gfx908", "-global-isel"}},
      {sample("sink_pressure.real.ll"), {"-mcpu=gfx1100"}},
      {sample("scc_frame_index.real.ll"), {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-O0"}}};
  Tally tally;
  for (const auto &[file, flags] : compiles) {
    SCOPED_TRACE(fmt::format("{} {}", file.string(), fmt::join(flags, " ")));
    std::vector<std::string> arguments = flags;
    arguments.insert(arguments.end(), {file.string(), "-print-changed", "-o", "/dev/null"});
    const Input log{"llc.log", InputKind::Log, runLlc(arguments).err};
    expectSame(load({.input = file, .flags = flags}).run(),
               load({.content = log, .flags = flags}).run(), tally);
  }
  EXPECT_GT(tally.passes, 400U);
  EXPECT_GT(tally.traced, tally.edited * 8 / 10);
}

TEST(LogAndCapture, TheirLlcCountsPassesAsACaptureDoesWhenTheRunStartsLate) {
  const Scratch scratch;
  const auto file =
      scratch.write("late.mir", runLlc({sample("sink_pressure.real.ll").string(), "-mcpu=gfx900",
                                        "-stop-before=si-fold-operands,1", "-o", "-"})
                                    .out);
  const std::vector<std::string> flags{"-mcpu=gfx900", "-start-before=si-fold-operands,1"};
  Tally tally;
  expectSame(load({.input = file, .flags = flags}).run(),
             load({.input = file, .flags = flags, .llc = "llc-22"}).run(), tally);
  EXPECT_GT(tally.passes, 50U);
}

TEST(LogAndCapture, TheyAgreeOnTheSuite) {
  const std::vector<std::filesystem::path> &files = suiteFiles();
  // A log costs many times a compile, so this takes every fourth of the smaller files.
  constexpr std::size_t largest = 40000;
  Tally tally;
  std::size_t compared = 0;
  for (std::size_t i = 0; i < files.size(); i += 4) {
    if (std::filesystem::file_size(files[i]) > largest)
      continue;
    SCOPED_TRACE(files[i].string());
    Trace captured;
    try {
      captured = load({.input = files[i], .verify = false});
    } catch (const UserError &) {
      continue;
    }
    const mirscope::Run &run = captured.run();
    if (run.outcome.status != Outcome::Status::Done || run.functions.empty() ||
        run.header.compiler.origin != Compiler::Origin::Linked ||
        run.functions[0].info.subtarget.triple.starts_with("r600"))
      continue;
    EXPECT_NO_THROW(expectSame(run, load({.input = files[i], .llc = "llc-22"}).run(), tally));
    ++compared;
  }
  EXPECT_GT(tally.passes, 0U);
  fmt::print("{} files, {} passes; the origin of {} of {} edited instructions was inferred\n",
             compared, tally.passes, tally.traced, tally.edited);
}

} // namespace
} // namespace mirscope::test
