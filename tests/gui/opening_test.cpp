#include "gui/driver.h"
#include "gui/shell/headless.h"
#include "gui/spill_case.h"
#include "harness/programs.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "trace/format/trace_file.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Opening, ACommandInTheFrameThatATraceArrivesSeesNothingOfTheLastOne) {
  gui::Headless window;
  gui::App &app = window.app();
  window.open(spillRequest());
  ASSERT_FALSE(app.findings.of({}).list.empty());
  Trace inputOnly = app.trace();
  inputOnly.runs[0].functions[0].passes.resize(1);
  app.document.adopt(inputOnly);
  app.commands.request("stop.generate");
  window.settle();
  EXPECT_THAT(app.messages.error(), testing::Not(HasSubstr("::")));
  EXPECT_TRUE(app.document.stops().empty());
}

TEST(Opening, ThePickerOpensATypedPathAndSaysWhenThereIsNone) {
  HeadlessWindow window(std::nullopt);
  window.press("Ctrl+O");
  window.type(spillCase().string() + "x");
  window.press("Enter");
  EXPECT_TRUE(window.shows("There is no such file.")) << window.screen();
  window.type(spillCase());
  window.press("Enter");
  EXPECT_EQ(window.state("function"), "spill_above_restore");
}

TEST(Opening, ADroppedFileThatIsRefusedLeavesTheOpenOneInPlace) {
  const Scratch scratch;
  HeadlessWindow window(spillRequest());
  window.headless().shell().drop(scratch.write("empty.mir", ""));
  window.settle();
  EXPECT_TRUE(window.shows("empty.mir")) << window.screen();
  EXPECT_EQ(window.state("pass"), "greedy");
  window.headless().shell().drop(sample("scc_frame_index.real.ll"));
  window.settle();
  EXPECT_EQ(window.state("error"), "");
  EXPECT_TRUE(window.shows("gfx942")) << window.screen();
}

TEST(Opening, MirWithNoPassNamedOffersThoseThatFit) {
  HeadlessWindow window(Request{.input = spillCase()});
  window.click("Choose passes");
  window.click("greedy");
  window.click("Rerun");
  EXPECT_EQ(window.state("pass"), "greedy");
  EXPECT_TRUE(window.shows("SI_SPILL_AV32_SAVE")) << window.screen();
}

TEST(Opening, AnotherRunLineCanBeShownBesideTheFirst) {
  const Scratch scratch;
  const std::string lines = "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s\n"
                            "; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 < %s\n";
  HeadlessWindow window(Request{
      .input = scratch.write("k.ll", lines + "define i32 @f(i32 %a) {\n  ret i32 %a\n}\n")});
  window.press("Ctrl+Shift+R");
  window.click("-mcpu=gfx1100");
  window.click("Run beside this one");
  EXPECT_EQ(window.state("beside"), "run 2");
  window.press("F8");
  EXPECT_TRUE(window.shows("wave32")) << window.screen();
}

TEST(Opening, TheUsersOwnLlcIsNamedAndItsIdentityIsInferred) {
  HeadlessWindow window(Request{.input = sample("fixes/agpr-copy.mir")});
  EXPECT_TRUE(window.shows("LLVM 22"));
  window.press("Ctrl+Shift+R");
  window.click("The linked LLVM");
  window.type("llc-16");
  window.press("Enter");
  window.press("Ctrl+R");
  EXPECT_TRUE(window.shows("LLVM 16")) << window.screen();
  EXPECT_TRUE(window.shows("inferred")) << window.screen();
}

TEST(Opening, ASavedTraceNeverNamesTheProgramOrUnsafeFlagsOfARerun) {
  const Scratch scratch;
  HeadlessWindow window(spillRequest());
  Trace trace = window.app().trace();
  trace.runs[0].header.compiler = {Compiler::Origin::External, "22", scratch / "llc"};
  saveTrace(trace, scratch / "k.mirtrace");
  window.headless().open(Request{.input = scratch / "k.mirtrace"});
  const Request request = window.app().document.requestFor({});
  EXPECT_EQ(request.llc, std::nullopt);
  EXPECT_TRUE(request.flagsFromFile);
  EXPECT_EQ(request.content.value().content, readFile(spillCase()));
}

TEST(Opening, ATraceOpensAsItWasSavedWhileTheUsersLlcIsChosen) {
  const Scratch scratch;
  saveTrace(HeadlessWindow(spillRequest()).app().trace(), scratch / "k.mirtrace");
  HeadlessWindow window(Request{.input = sample("fixes/agpr-copy.mir"), .llc = "llc-16"});
  window.headless().shell().drop(scratch / "k.mirtrace");
  window.settle();
  EXPECT_EQ(window.state("pass"), "greedy") << window.state("error");
  EXPECT_TRUE(window.shows("LLVM 22")) << window.screen();
}

TEST(Opening, FlagsThatWereRefusedCanBeMended) {
  HeadlessWindow window(std::nullopt);
  window.app().document.open(spillRequest("gredy"));
  window.settle();
  EXPECT_THAT(window.state("error"), HasSubstr("greedy"));
  window.click("Edit flags");
  window.press("Ctrl+A");
  window.type("-mtriple=amdgcn -mcpu=gfx90a -run-pass=greedy");
  window.press("Enter");
  EXPECT_EQ(window.state("pass"), "greedy");
}

TEST(Opening, AFixRunsOnTheLoadedInputInAllItsModes) {
  HeadlessWindow window(Request{.input = sourceFile("tests/cases/agpr_overlap.before.mir")});
  window.command("Run the agpr-copy fix");
  EXPECT_EQ(window.state("pass"), "agpr-copy") << window.state("error");
  EXPECT_EQ(window.state("beside"), "on");
  window.click("review");
  EXPECT_TRUE(window.shows("fix review")) << window.screen();
}

TEST(Opening, AFixThatBreaksTheVerifierIsMarkedWithItsMessage) {
  HeadlessWindow window(Request{.fix = {{"remat-subreg", FixMode::Off}}});
  EXPECT_TRUE(window.report().landmarks.contains("mark on remat-subreg"));
  EXPECT_TRUE(window.shows("Invalid subregister index")) << window.screen();
}

TEST(Opening, PassesAppearWhileRecordingAndACancelKeepsThem) {
  const Scratch scratch;
  HeadlessWindow window(std::nullopt);
  gui::App &app = window.app();
  app.findings.setAutomatic(false);
  app.document.open({.input = generateKernel(scratch, 20000), .flags = {{"-mcpu=gfx90a"}}});
  window.headless().runUntil([&] { return app.hasPass(); });
  ASSERT_TRUE(app.document.loading());
  window.press("Shift+Escape");
  EXPECT_EQ(app.run().outcome.status, Outcome::Status::Cancelled);
  EXPECT_TRUE(window.shows("input")) << window.screen();
  EXPECT_TRUE(window.shows("Details")) << window.screen();
}

TEST(Opening, WithNoDisplayThePassesAndTheDiffArePrinted) {
  const ProgramResult result =
      runProgram({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY",
                  workerPath().replace_filename("mirscope"), "--fix", "agpr-copy"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("no display"));
  EXPECT_THAT(result.out, HasSubstr("V_ACCVGPR_READ_B32"));
}

TEST(Screenshot, IsAPngOfTheSizeAskedFor) {
  const Scratch scratch;
  const std::string file = scratch / "a picture.png";
  const ProgramResult result = runMirscope({"screenshot", "--fix", "agpr-copy", "--size", "800x500",
                                            "--theme", "light", "--do", "press F6", "-o", file});
  ASSERT_EQ(result.status, 0) << result.err;
  // The header holds the width and the height as big-endian words.
  EXPECT_EQ(readFile(file).substr(12, 12), std::string("IHDR\0\0\x03\x20\0\0\x01\xF4", 12));
}

TEST(Screenshot, NamesWhatIsNotThereToShow) {
  const Scratch scratch;
  for (const auto &[option, value, message] :
       {std::tuple("--size", "big", "WIDTHxHEIGHT"), std::tuple("--step", "999", "steps"),
        std::tuple("--panel", "nothing", "instruction"), std::tuple("--select", "zzz", "zzz")}) {
    const ProgramResult result = runMirscope(
        {"screenshot", sample("fixes/agpr-copy.mir"), option, value, "-o", scratch / "a.png"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "a.png"));
}

TEST(Settings, AFileOfVersion1IsReadAndWrittenBackWhole) {
  const gui::Settings read = gui::readSettings(sourceFile("tests/gui/settings_v1.json"));
  gui::Settings expected{.theme = gui::Theme::Light,
                         .zoom = 1.5F,
                         .windowWidth = 1366,
                         .windowHeight = 768,
                         .sidebarWidth = 300,
                         .panelShare = 0.25F,
                         .chartShare = 0.5F,
                         .showSidebar = false,
                         .showPanels = false,
                         .panel = "run",
                         .changedPassesOnly = false,
                         .exactText = true,
                         .wrapLines = true,
                         .allIntervals = true,
                         .reloadOnChange = false,
                         .stackRuns = true,
                         .recent = {"/kernels/gemm.ll", "/kernels/café 1.mir"}};
  expected.column(gui::Column::Before).visible = false;
  expected.column(gui::Column::After).width = 512;
  EXPECT_TRUE(read == expected);
  const Scratch scratch;
  gui::writeSettings(read, scratch / "new/settings.json");
  EXPECT_TRUE(gui::readSettings(scratch / "new/settings.json") == expected);
}

TEST(Settings, ANewerOrDamagedFileIsRefusedWithItsCause) {
  const Scratch scratch;
  EXPECT_THAT([&] { gui::readSettings(scratch.write("a", R"({"version": 2})")); },
              ThrowsMessage<UserError>(HasSubstr("newer")));
  EXPECT_THAT([&] { gui::readSettings(scratch.write("b", R"({"version": 1, "zoom": ")")); },
              ThrowsMessage<UserError>(HasSubstr("damaged")));
}

} // namespace
} // namespace mirscope::test
