// Both sides of a pass or two runs, a fix's first screen, and the keys that go with them.
#include "fix_catalog/catalog.h"
#include "gui/driver.h"
#include "gui/state/app.h"
#include "harness/programs.h"
#include "support/files.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view joinable = R"(---
name: f
tracksRegLiveness: true
body: |
  bb.7:
    %20:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
    %24:vgpr_32 = V_ADD_U32_e32 2, %20, implicit $exec

  bb.2:
    %30:vgpr_32 = COPY %24
    %31:vgpr_32 = V_SUB_U32_e32 %30, %20, implicit $exec
    S_ENDPGM 0, implicit %31, implicit %20
...
)";

std::vector<std::string> joinArguments(const Scratch &scratch) {
  return {scratch.write("my kernel.mir", joinable), "--", "-mtriple=amdgcn", "-mcpu=gfx900",
          "-run-pass=register-coalescer"};
}

void goTo(Driver &window, const std::string &name) {
  window.press("Ctrl+G");
  window.type(name);
}

TEST(FirstScreen, OfEachFixHasTheBugBothDecisionsAndTheInstructionAtFault) {
  const std::map<std::string_view, std::array<std::string, 4>> expected{
      {"agpr-copy", {"agpr-copy", "$agpr21 = V_ACCVGPR_WRITE", "that counts", "implicitly: stop"}},
      {"init-exec", {"localstackalloc", "V_ADD_U32", "before frame base", "after frame base"}},
      {"implicit-def", {"implicit-def", "COPY", "That is more", "Their number"}},
      {"remat-subreg",
       {"remat-subreg", "S_MOV_B32 undef %1.sub1", "only the result", "drop its index"}},
      {"phi-copies", {"phi-copies", "COPY %5", "before the terminators", "just after the SI_IF"}}};
  for (const FixInfo &fix : fixCatalog())
    for (const auto &[width, height] : {std::pair(1366, 768), {1920, 1080}}) {
      HeadlessWindow window(
          Request{.fix = FixChoice{std::string(fix.name), FixMode::Off}, .withOtherModes = true},
          width, height);
      SCOPED_TRACE(window.screen());
      const auto &[pass, instruction, off, on] = expected.at(fix.name);
      EXPECT_EQ(window.state("pass"), pass);
      EXPECT_THAT(window.state("instruction"), HasSubstr(instruction));
      EXPECT_TRUE(window.shows(std::string(fix.bug.substr(0, 60))));
      EXPECT_LT(window.find(off).x, window.find(on).x);
      EXPECT_NO_THROW(window.find("interval " + window.state("register")));
    }
}

TEST(FirstScreen, SaysSoWhereTheInputNeverMeetsTheBug) {
  HeadlessWindow window(Request{
      .content =
          Input{"k.mir", InputKind::Mir,
                "---\nname: f\nbody: |\n  bb.0:\n    $agpr0 = COPY $vgpr0\n    S_ENDPGM 0\n...\n"},
      .fix = FixChoice{"agpr-copy", FixMode::Off},
      .withOtherModes = true});
  EXPECT_TRUE(window.shows("This input never meets the bug")) << window.screen();
  window.press("F6");
  EXPECT_EQ(window.state("step"), "");
}

TEST(SourcePanel, FollowsTheStepsOfASavedTrace) {
  const Scratch scratch;
  const std::string trace = scratch / "fix.mirtrace";
  ASSERT_EQ(runMirscope({"fix", "agpr-copy", "--mode", "off", "-o", trace}).status, 0);
  RealWindow window({trace});
  window.press("S");
  EXPECT_TRUE(window.shows("core/fixes/agpr_copy/forwarding.cpp:")) << window.screen();
  EXPECT_TRUE(window.shows("https://reviews.llvm.org/D140708")) << window.screen();
  EXPECT_NEAR(window.find("off is here").y, window.find("but that counts: take {}").y, 2);
  window.press("F11");
  EXPECT_NEAR(window.find("off is here").y, window.find("Split the copy of {}").y, 20);
}

TEST(BothSides, ARegisterThatIsGoneHasALaneUntilOnlyAfterIsDrawn) {
  const Scratch scratch;
  RealWindow window(joinArguments(scratch));
  window.click("interval %1");
  EXPECT_EQ(window.state("register"), "%1");
  window.press("B");
  EXPECT_NO_THROW(window.find("interval %1"));
  window.press("B");
  EXPECT_THROW(window.find("interval %1"), std::runtime_error);
  EXPECT_NO_THROW(window.find("interval %2"));
}

TEST(BothSides, RenamesFoldAndAreSkippedAndTheMapHasBothFilesInView) {
  RealWindow window({sample("mfma_split.real.ll")});
  window.command("greedy,2");
  EXPECT_TRUE(window.shows("+104, 608 renamed")) << window.screen();
  for (int i = 0; i < 4; ++i) {
    window.press("F7");
    EXPECT_THAT(window.state("instruction"), HasSubstr("COPY"));
  }
  EXPECT_NO_THROW(window.find("folded stretch"));
  window.press("Z");
  EXPECT_THROW(window.find("folded stretch"), std::runtime_error);
  window.press("Ctrl+F");
  window.type("v_mfma");
  window.press("Escape");
  EXPECT_LT(window.find("map VGPR").x, window.find("map AGPR").x);
  for (gui::Spot spot = window.find("map AGPR");
       window.state("register").empty() && spot.x < window.find("divider pressure").x; spot.x += 6)
    window.clickAt(spot);
  EXPECT_THAT(window.state("register"), testing::StartsWith("%"));
  const std::string before = window.state("instruction");
  window.press("C");
  EXPECT_NE(window.state("instruction"), before);
  EXPECT_THAT(window.state("instruction"), HasSubstr("COPY"));
}

TEST(Habits, TheInputsOwnNamesUsesAndDefsAndTheEditorAreAKeyAway) {
  const Scratch scratch;
  const std::filesystem::path called = scratch / "called";
  const std::filesystem::path editor = scratch.write(
      "editor", "printf '%s|' \"$@\" >\"$0.new\" && mv \"$0.new\" \"${0%/*}/called\"\n");
  RealWindow window(joinArguments(scratch), {}, {"VISUAL=sh " + editor.string()});
  goTo(window, "%20");
  window.press("Enter");
  EXPECT_EQ(window.state("register"), "%0");
  window.press("O");
  EXPECT_THAT(window.state("instruction"), HasSubstr("V_MOV_B32"));
  window.press("R");
  window.press("R");
  EXPECT_THAT(window.state("instruction"), HasSubstr("V_SUB_U32"));
  window.press("Ctrl+Shift+E");
  window.waitUntil([&] { return std::filesystem::exists(called); });
  EXPECT_EQ(readFile(called), "+11|" + (scratch / "my kernel.mir").string() + "|");
  goTo(window, "bb.2");
  EXPECT_TRUE(window.shows("bb.2 of the input, here bb.1")) << window.screen();
}

TEST(Habits, ANewStopTakesItsTitleAndThePaletteFindsTheExports) {
  const Scratch scratch;
  RealWindow window(joinArguments(scratch));
  window.press("Ctrl+B");
  window.type("a great bug");
  EXPECT_TRUE(window.shows("a great bug")) << window.screen();
  EXPECT_EQ(window.state("panel"), "walkthrough");
  window.press("Enter");
  window.press("Ctrl+P");
  window.type("export mark");
  EXPECT_TRUE(window.shows("Markdown")) << window.screen();
}

TEST(Habits, F3FindsTheNextLineOfTheAssembly) {
  HeadlessWindow window(Request{.input = sample("sink_pressure.real.ll")});
  window.press("A");
  window.press("Ctrl+F");
  window.type("s_waitcnt");
  window.press("Enter");
  window.press("Escape");
  const std::optional<InstrId> first = window.app().selection().instr;
  window.press("F3");
  EXPECT_NE(window.app().selection().instr, first);
  window.press("Shift+F3");
  EXPECT_EQ(window.app().selection().instr, first);
}

TEST(Habits, TheFullStopStepsAndCtrlMinusZoomsOnAFrenchKeyboard) {
  const Scratch scratch;
  RealWindow::setKeyboard("fr");
  const std::shared_ptr<void> restore(nullptr, [](void *) { RealWindow::setKeyboard("us"); });
  RealWindow window(joinArguments(scratch));
  window.click("Lanes");
  window.press(".");
  const std::string first = window.state("instruction");
  window.press(".");
  EXPECT_NE(window.state("instruction"), first);
  const float before = window.find("Walkthrough").x;
  window.press("Ctrl+-");
  EXPECT_LT(window.find("Walkthrough").x, before);
}

} // namespace
} // namespace mirscope::test
