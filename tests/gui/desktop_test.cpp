// The real program under Xvfb, with real keys and clicks.
#include "gui/driver.h"
#include "gui/spill_case.h"
#include "support/files.h"

#include <gmock/gmock.h>

#include <thread>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::vector<std::string> spillArguments() {
  return {spillCase(), "--", "-mtriple=amdgcn", "-mcpu=gfx90a", "-run-pass=greedy,virtregrewriter"};
}

TEST(Desktop, ASelectionSurvivesSteppingByPassAndByEdit) {
  RealWindow window(spillArguments());
  ASSERT_EQ(window.state("pass"), "virtregrewriter");
  window.click("greedy");
  EXPECT_TRUE(window.shows("SI_SPILL_AV32_SAVE %4")) << window.screen();
  EXPECT_TRUE(window.shows("entry & $vcc")) << window.screen();

  window.click("V_MUL_U32_U24_e32", 1);
  EXPECT_THAT(window.state("instruction"), StartsWith("%4:vgpr_32 = V_MUL_U32_U24_e32"));
  window.press("F10");
  EXPECT_THAT(window.state("instruction"), HasSubstr("$vgpr1 = V_MUL_U32_U24_e32"));
  window.press("Shift+F10");
  window.press("F11");
  EXPECT_EQ(window.state("step"), "1");
  EXPECT_FALSE(window.shows("= SI_SPILL_AV32_RESTORE %stack.0")) << window.screen();
  window.press("Shift+F11");
  EXPECT_EQ(window.state("step"), "0");
  EXPECT_THAT(window.state("instruction"), StartsWith("%1:vgpr_32 = V_MUL_U32_U24_e32"));

  window.press("F5");
  EXPECT_THAT(window.state("instruction"), StartsWith("SI_SPILL_AV32_SAVE"));
  EXPECT_NEAR(window.find("finding row").y, window.find("SI_SPILL_AV32_SAVE %4, %stack.0, s32").y,
              2);
  window.click("interval slot 0");
  EXPECT_EQ(window.state("register"), "slot 0");
}

TEST(Desktop, TheGalleryOpensAFixOffBesideOnAndRunsToWhereTheyPart) {
  RealWindow window({});
  for (const char *fix : {"agpr-copy", "init-exec", "implicit-def", "remat-subreg", "phi-copies"})
    EXPECT_TRUE(window.shows(fix)) << window.screen();
  window.click("agpr-copy");
  EXPECT_EQ(window.state("run"), "off");
  EXPECT_EQ(window.state("beside"), "on");
  window.press("F6");
  EXPECT_TRUE(window.shows("only implicitly, but that counts")) << window.screen();
  EXPECT_TRUE(window.shows("only implicitly: stop")) << window.screen();
  EXPECT_LT(window.find("fix off").x, window.find("fix on").x);
}

TEST(Desktop, TheLayoutThemeAndRecentFilesAreThereAtTheNextLaunch) {
  const Scratch home;
  float divider = 0;
  {
    RealWindow window(spillArguments(), home.path());
    window.press("Alt+7");
    const gui::Spot before = window.find("divider pressure");
    window.drag(before, {before.x - 60, before.y});
    divider = window.find("divider pressure").x;
    EXPECT_NEAR(divider, before.x - 60, 2);
    window.press("Ctrl+T");
    EXPECT_EQ(window.quit(), 0);
  }
  EXPECT_THAT(readFile(home / "config/mirscope/settings.json"), HasSubstr(R"("theme": "light")"));
  RealWindow window({}, home.path());
  window.click("spill_above_restore.before.mir");
  EXPECT_EQ(window.state("columns"), "before exec after inserted intervals pressure waits picks");
  EXPECT_NEAR(window.find("divider pressure").x, divider, 2);
}

TEST(Desktop, TypedTextSearchesAndCopiedMirOpensWhenPasted) {
  RealWindow window(spillArguments());
  window.press("Ctrl+F");
  window.type("s_or_b64");
  EXPECT_THAT(window.state("instruction"), StartsWith("$exec = S_OR_B64"));
  window.press("Escape");
  window.press("Ctrl+Shift+C");
  window.press("Ctrl+V");
  EXPECT_TRUE(window.shows("pasted text")) << window.screen();
  EXPECT_TRUE(window.shows("SI_SPILL_AV32_SAVE v1")) << window.screen();
}

TEST(Desktop, AnIdleWindowDrawsNothingUntilItsInputChanges) {
  const Scratch scratch;
  std::string mir = readFile(spillCase());
  RealWindow window({scratch.write("k.mir", mir)});
  // X may still send the first exposure, so a key marks where idleness begins.
  window.press("Escape");
  const std::size_t frames = window.report().frames;
  std::this_thread::sleep_for(std::chrono::seconds(1));
  window.waitUntil([] { return true; });
  EXPECT_EQ(window.report().frames, frames);

  scratch.write("k.mir", mir.replace(mir.find("S_MOV_B32 77"), 12, "S_MOV_B32 4242"));
  window.waitUntil([&] { return window.shows("S_MOV_B32 4242"); });
  EXPECT_FALSE(window.shows("S_MOV_B32 77"));
}

} // namespace
} // namespace mirscope::test
