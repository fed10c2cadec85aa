#include "gui/driver.h"
#include "gui/shell/headless.h"
#include "gui/spill_case.h"
#include "load/load.h"
#include "trace/lookup.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const Trace &gemmTrace() {
  static const Trace trace = [] {
    const Scratch scratch;
    return load(
        {.input = generateKernel(scratch, 2000), .flags = {{"-mcpu=gfx90a"}}, .verify = false});
  }();
  return trace;
}

/// The window on the generated kernel, which is not checked, as that is tested elsewhere.
struct GemmWindow : HeadlessWindow {
  GemmWindow(const std::string &pass, int width = 1600, int height = 900)
      : HeadlessWindow(std::nullopt, width, height) {
    app().findings.setAutomatic(false);
    headless().open(gemmTrace());
    headless().go(app().at(findPass(app().function(), pass)));
    settle();
  }
};

void expectNoOverlap(const Driver &window, float width) {
  const auto &texts = window.report().texts;
  for (auto a = texts.begin(); a != texts.end(); ++a) {
    EXPECT_LE(a->edges.back(), width) << a->text;
    for (auto b = a + 1; b != texts.end(); ++b) {
      const float across =
          std::min(a->edges.back(), b->edges.back()) - std::max(a->edges.front(), b->edges.front());
      const float down = std::min(a->bottom, b->bottom) - std::max(a->top, b->top);
      EXPECT_FALSE(across > 1 && down > 4) << "'" << a->text << "' overlaps '" << b->text << "'";
    }
  }
}

TEST(Listing, EveryColumnPutsItsPartOfAnInstructionOnThatRow) {
  const HeadlessWindow window(spillRequest(), 1920, 1080);
  const float spill = window.find("SI_SPILL_AV32_SAVE %4, %stack.0, s32, 0").y;
  EXPECT_NEAR(window.find("1 dw").y, spill, 2);
  EXPECT_NEAR(window.find("slot 0").y, spill, 2);
  EXPECT_NEAR(window.find("restore from s[6:7]").y, window.find("$exec = S_OR_B64").y, 2);
  EXPECT_NEAR(window.find("S_ENDPGM 0").y, window.find("S_ENDPGM 0", 1).y, 0.1);
}

TEST(Listing, ASelectedSpillNamesTheFunctionOfLlvmThatMadeIt) {
  HeadlessWindow window(spillRequest(), 1920, 1080);
  window.click("SI_SPILL_AV32_SAVE");
  window.click("Instruction");
  EXPECT_TRUE(window.shows("storeRegToStackSlot")) << window.screen();
}

TEST(Listing, ClickingASaveGoesToItsRestore) {
  HeadlessWindow window(spillRequest());
  window.click("save s[6:7]");
  EXPECT_THAT(window.state("instruction"), StartsWith("$exec = S_OR_B64"));
  window.press("Alt+Left");
  EXPECT_EQ(window.state("instruction"), "");
  window.press("Alt+Right");
  EXPECT_THAT(window.state("instruction"), StartsWith("$exec = S_OR_B64"));
}

TEST(Listing, IntervalsAreThoseTouchedSelectedOrPinnedUnlessAllAreAskedFor) {
  HeadlessWindow window(spillRequest(), 1920, 1080);
  const auto showsMask = [&] { return window.report().landmarks.contains("interval s[6:7]"); };
  EXPECT_FALSE(showsMask());
  window.press("Ctrl+G");
  window.type("s6");
  window.press("Enter");
  EXPECT_TRUE(showsMask());
  window.press("P");
  window.press("Escape");
  EXPECT_TRUE(showsMask());
  EXPECT_FALSE(window.report().landmarks.contains("interval s10"));
  window.press("I");
  EXPECT_TRUE(window.report().landmarks.contains("interval s10"));
}

TEST(Listing, CompactTextIsShownAndExactMirIsCopied) {
  HeadlessWindow window(spillRequest());
  window.click("S_MOV_B32 77");
  window.press("Shift+Down");
  window.press("Ctrl+C");
  EXPECT_STREQ(ImGui::GetClipboardText(),
               "$sgpr10 = S_MOV_B32 77\n$exec = S_OR_B64 $exec, $sgpr6_sgpr7, implicit-def $scc\n");
  EXPECT_FALSE(window.shows("$sgpr10 = S_MOV_B32 77"));
  window.press("E");
  EXPECT_TRUE(window.shows("$sgpr10 = S_MOV_B32 77")) << window.screen();
}

TEST(Listing, AFoldedBlockHidesItsRowsUntilASearchLeadsIntoIt) {
  HeadlessWindow window(spillRequest());
  window.click("fold bb.1");
  EXPECT_FALSE(window.shows("V_MUL_U32_U24_e32"));
  EXPECT_TRUE(window.shows("2 folded")) << window.screen();
  EXPECT_NEAR(window.find("restore from").y, window.find("$exec = S_OR_B64").y, 2);
  window.press("Ctrl+F");
  window.type("v_mul");
  EXPECT_TRUE(window.shows("V_MUL_U32_U24_e32")) << window.screen();
}

TEST(Listing, SearchCountsItsHitsAndWrapsAround) {
  HeadlessWindow window(spillRequest());
  window.press("Ctrl+F");
  window.type("global_");
  EXPECT_TRUE(window.shows("1 of 2")) << window.screen();
  window.press("Enter");
  EXPECT_THAT(window.state("instruction"), StartsWith("GLOBAL_STORE"));
  window.press("F3");
  EXPECT_THAT(window.state("instruction"), HasSubstr("GLOBAL_LOAD"));
}

TEST(Listing, TooltipsExplainAnOperandAndItsFlags) {
  HeadlessWindow window(spillRequest());
  window.moveTo(window.find("v[0:7]"));
  EXPECT_TRUE(window.shows("physical register (VGPR, 256 bits)")) << window.screen();
  EXPECT_TRUE(window.shows("implicit-def: written without")) << window.screen();
}

TEST(Listing, TheInstructionPanelNamesTheFunctionThatInsertedASpill) {
  HeadlessWindow window(spillRequest());
  window.click("Instruction");
  window.click("SI_SPILL_AV32_SAVE %4, %stack.0, s32, 0");
  EXPECT_TRUE(window.shows("inserted it")) << window.screen();
  EXPECT_TRUE(window.shows("storeRegToStackSlot ←")) << window.screen();
}

TEST(Listing, AnyEarlierPassCanBeTheBaseline) {
  HeadlessWindow window(spillRequest("greedy,virtregrewriter"));
  EXPECT_TRUE(window.shows("18 instructions"));
  EXPECT_FALSE(window.shows("16 instructions"));
  window.clickAt(window.find("input"), 1);
  window.click("Compare other passes with this one");
  EXPECT_EQ(window.state("baseline"), "input");
  EXPECT_TRUE(window.shows("16 instructions")) << window.screen();
}

TEST(Listing, SteppingSkipsPassesThatChangeNothingUnlessAllAreListed) {
  HeadlessWindow window(spillRequest("si-lower-wwm-copies,greedy"));
  window.press("Shift+F10");
  EXPECT_EQ(window.state("pass"), "input");
  EXPECT_FALSE(window.shows("si-lower-wwm-copies"));
  window.press("U");
  window.press("F10");
  EXPECT_NE(window.state("pass"), "greedy");
  EXPECT_TRUE(window.shows("si-lower-wwm-copies")) << window.screen();
}

TEST(Listing, TheSelectedRowKeepsItsPlaceOnTheScreenFromPassToPass) {
  GemmWindow window("greedy,2");
  window.press("End");
  window.press("PageUp");
  window.press("PageUp");
  const auto selectedRow = [&] {
    const gui::Viewport &viewport =
        window.headless().shell().workbench().listing().pane().viewport();
    return static_cast<double>(viewport.map().shownAt(viewport.cursor().value())) -
           viewport.scroll();
  };
  const double row = selectedRow();
  window.press("Shift+F10");
  EXPECT_NE(window.state("pass"), "greedy,2");
  EXPECT_EQ(selectedRow(), row);
}

TEST(Listing, GoToABlockScrollsThere) {
  GemmWindow window("machine-scheduler");
  const std::string last = window.app().scene.listed()->after().blocks().back().name();
  window.press("Home");
  EXPECT_FALSE(window.report().landmarks.contains("fold " + last));
  window.press("Ctrl+G");
  window.type(last);
  window.press("Enter");
  EXPECT_TRUE(window.report().landmarks.contains("fold " + last)) << window.screen();
}

TEST(Listing, NoTextOverlapsOnALaptopOrADesktop) {
  for (const auto &[width, height] : {std::pair(1366, 768), std::pair(1920, 1080)}) {
    SCOPED_TRACE(width);
    const auto right = static_cast<float>(width);
    expectNoOverlap(HeadlessWindow(std::nullopt, width, height), right);
    expectNoOverlap(HeadlessWindow(spillRequest(), width, height), right);
    expectNoOverlap(
        HeadlessWindow(Request{.fix = {{"agpr-copy", FixMode::Off}}, .withOtherModes = true}, width,
                       height),
        right);
    GemmWindow window("greedy,2", width, height);
    window.press("End");
    expectNoOverlap(window, right);
    window.press("F1");
    expectNoOverlap(window, right);
  }
}

} // namespace
} // namespace mirscope::test
