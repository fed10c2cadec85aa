#include "driver.h"

#include "check/file_pair.h"
#include "load/load.h"

#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

Trace casePair(const std::string &name, const std::string &kind) {
  const auto file = [&](const std::string &which) {
    return load({.input = sourceFile("tests/cases/" + name + "." + which + ".mir"),
                 .flags = {{"-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=none"}}})
        .run();
  };
  return {.runs = {joinPair(file("before"), file(kind))}};
}

TEST(FindingsPanel, F5ShowsTheSentenceAndTheMasksOfTheFirstFinding) {
  HeadlessWindow window(casePair("spill_above_restore", "bad"));
  window.press("F5");
  EXPECT_EQ(window.state("panel"), "findings");
  EXPECT_TRUE(window.state("instruction").starts_with("SI_SPILL_AV32_SAVE"));
  for (const char *text : {"Findings (1)", "WRONG", "runs before EXEC is restored",
                           "EXEC at the spill", "EXEC at the reload", "wrong at the store"})
    EXPECT_TRUE(window.shows(text)) << text << "\n" << window.screen();
}

TEST(FindingsPanel, ACleanRunSaysWhatWasNotCheckedAndThatItIsNoProof) {
  HeadlessWindow window(casePair("scc_frame_index", "good"));
  window.click("Findings");
  for (const char *text : {"No pass was shown to change the result", "1 partly checked",
                           "not a proof", "where the frame lies"})
    EXPECT_TRUE(window.shows(text)) << text << "\n" << window.screen();
}

TEST(LanesPanel, OpensAtTheFaultAndStepsBothWays) {
  HeadlessWindow window(casePair("spill_above_restore", "bad"));
  window.press("F5");
  window.click("Step through this wave");
  for (const char *text : {"all lanes", "runs nothing here", "slot 0", "V_MUL_U32_U24_e32"})
    EXPECT_TRUE(window.shows(text)) << text << "\n" << window.screen();
  window.click("Forward →");
  EXPECT_EQ(window.state("instruction"), "$sgpr10 = S_MOV_B32 77");
  window.press(".");
  EXPECT_TRUE(window.state("instruction").starts_with("$exec = S_OR_B64"));
  window.press(",");
  window.click("← Back");
  EXPECT_TRUE(window.state("instruction").starts_with("SI_SPILL_AV32_SAVE"));
}

TEST(LanesPanel, ComputesOnTheInputsThatTheUserSets) {
  HeadlessWindow window(casePair("fold_clamp_neg", "bad"));
  window.press("F5");
  window.click("Step through this wave");
  window.click("float");
  const auto set = [&](const std::string &input, const std::string &text) {
    window.click("Inputs…");
    window.click("input " + input);
    window.type(text);
    window.press("Enter");
  };
  set("v2", "-0.375");
  set("v3", "two");
  EXPECT_TRUE(window.shows("v3: \"two\" is no number")) << window.screen();
  window.click("Cancel");
  set("v3", "2");
  window.click("Start");
  for (int step = 0; step < 8 && !window.state("instruction").starts_with("GLOBAL_STORE"); ++step)
    window.press(".");
  for (const char *text : {"0.75", "≠ before", "chosen inputs"})
    EXPECT_TRUE(window.shows(text)) << text << "\n" << window.screen();
  window.click("hex");
  EXPECT_TRUE(window.shows("0x3f400000")) << window.screen();
  window.moveTo(window.find("0x3f400000"));
  window.scroll(20);
  EXPECT_TRUE(window.shows("stores 4 bytes")) << window.screen();
}

TEST(LanesPanel, ShowsTheWaveOfAFaultInInstructionSelectionWithNoSideBefore) {
  HeadlessWindow window(Request{.input = sourceFile("tests/cases/isel_perm_sra.real.ll")});
  window.press("F5");
  window.click("Step through this wave");
  EXPECT_TRUE(window.shows("Instruction 4 of 6")) << window.screen();
  EXPECT_FALSE(window.shows("Before, bb.0")) << window.screen();
}

TEST(LanesPanel, SaysWhyAPassWithoutMachineCodeHasNoWave) {
  HeadlessWindow window(Request{.input = sample("scc_frame_index.real.ll")});
  window.click("input");
  window.click("Lanes");
  EXPECT_TRUE(window.shows("no machine code to run")) << window.screen();
}

} // namespace
} // namespace mirscope::test
