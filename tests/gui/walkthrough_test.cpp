#include "driver.h"
#include "gui/state/app.h"
#include "load/load.h"
#include "support/files.h"
#include "trace/format/trace_file.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

Request agprCopyInput() { return {.input = sample("fixes/agpr-copy.mir")}; }

void addNotedStop(Driver &window, const std::string &note) {
  window.press("Ctrl+B");
  window.click("stop note");
  window.type(note);
}

void nameTheFile(Driver &window, const std::filesystem::path &path) {
  window.type(path.string());
  window.press("Enter");
}

TEST(WalkthroughPanel, AddsEditsReordersDeletesAndUndoes) {
  HeadlessWindow window(agprCopyInput());
  const std::vector<Stop> &stops = window.app().document.stops();
  window.click("S_ENDPGM");
  addNotedStop(window, "first %s ##note");
  window.press("Escape");
  ASSERT_EQ(stops.size(), 1U);
  EXPECT_EQ(stops[0].note, "first %s ##note");
  EXPECT_EQ(stops[0].position, window.app().position());
  EXPECT_TRUE(stops[0].selection.instr);
  window.click("input");
  addNotedStop(window, "second");
  window.click("Up");
  ASSERT_EQ(stops.size(), 2U);
  EXPECT_EQ(stops[0].note, "second");
  window.click("Delete");
  EXPECT_EQ(stops.size(), 1U);
  window.press("Ctrl+Z");
  window.press("Ctrl+Z");
  ASSERT_EQ(stops.size(), 2U);
  EXPECT_EQ(stops[1].note, "second");
}

TEST(WalkthroughPanel, RecordsNavigationAndPresentsItWithTheArrows) {
  HeadlessWindow window(agprCopyInput());
  window.press("Ctrl+D");
  EXPECT_TRUE(window.shows("RECORDING"));
  window.press("F11");
  const std::string step = window.state("step");
  window.click("input");
  window.press("Ctrl+D");
  EXPECT_EQ(window.state("stops"), "3");
  window.press("F2");
  EXPECT_TRUE(window.shows("1 of 3")) << window.screen();
  EXPECT_EQ(window.state("pass"), "postrapseudos");
  window.press("Right");
  EXPECT_EQ(window.state("step"), step);
  window.press("Right");
  window.press("Right");
  EXPECT_EQ(window.state("pass"), "input");
  window.press("Left");
  EXPECT_TRUE(window.shows("2 of 3"));
  window.press("Escape");
  EXPECT_FALSE(window.shows("2 of 3"));
}

TEST(WalkthroughPanel, GeneratesTheStopsOfAFixAndExportsThemFromTheFileMenu) {
  const Scratch scratch;
  HeadlessWindow window(
      Request{.fix = FixChoice{"agpr-copy", FixMode::Off}, .withOtherModes = true});
  window.command("Generate stops for the fix or finding");
  EXPECT_TRUE(window.shows("The decision that differs: on")) << window.screen();
  window.click("stop note");
  window.type("Mine.");
  window.press("Escape");
  window.click("File");
  window.click("Export");
  window.click("Markdown for a pull request");
  nameTheFile(window, scratch / "k.md");
  EXPECT_THAT(readFile(scratch / "k.md"), HasSubstr("Mine."));
  window.command("PNG of this view");
  nameTheFile(window, scratch / "k.png");
  EXPECT_THAT(readFile(scratch / "k.png").substr(0, 4), HasSubstr("PNG"));
}

TEST(WalkthroughPanel, AsksBeforeClosingAndSavesTheStopsInTheTrace) {
  const Scratch scratch;
  HeadlessWindow window(agprCopyInput());
  addNotedStop(window, "keep me");
  window.press("Escape");
  window.press("Ctrl+W");
  window.click("Cancel");
  EXPECT_EQ(window.state("stops"), "1");
  window.press("Ctrl+W");
  window.click("Save first");
  nameTheFile(window, scratch / "k.mirtrace");
  EXPECT_FALSE(window.app().hasPass()) << window.screen();
  EXPECT_EQ(readTrace(scratch / "k.mirtrace").walkthrough.at(0).note, "keep me");

  HeadlessWindow again(Request{.input = scratch / "k.mirtrace"});
  addNotedStop(again, "and me");
  again.press("Ctrl+S");
  EXPECT_EQ(readTrace(scratch / "k.mirtrace").walkthrough.size(), 2U);

  HeadlessWindow narrowed(Request{.input = scratch / "k.mirtrace", .function = "wrong_lane"});
  narrowed.press("Ctrl+S");
  EXPECT_TRUE(narrowed.shows("SAVE THE TRACE")) << "a part must not replace the whole unasked";
}

TEST(WalkthroughPanel, RecoversANoteAfterACrashButNotAfterADiscard) {
  const Scratch home;
  const std::vector<std::string> arguments{sample("fixes/agpr-copy.mir")};
  {
    RealWindow crashed(arguments, home.path());
    addNotedStop(crashed, "survivor");
    crashed.kill();
  }
  {
    RealWindow window(arguments, home.path());
    EXPECT_TRUE(window.shows("survivor")) << window.screen();
    window.press("Ctrl+W");
    window.click("Discard");
    EXPECT_EQ(window.quit(), 0);
  }
  EXPECT_FALSE(RealWindow(arguments, home.path()).shows("survivor"));
}

TEST(WalkthroughPanel, TwoWindowsThatSaveOneTraceLoseNoStop) {
  const Scratch scratch;
  const std::filesystem::path path = scratch / "k.mirtrace";
  Trace shared = load(agprCopyInput());
  shared.walkthrough = {{.note = "old"}, {.note = "doomed"}};
  saveTrace(shared, path);
  HeadlessWindow second(Request{.input = path});
  addNotedStop(second, "second");
  shared.walkthrough = {{.note = "old"}, {.note = "first"}};
  saveTrace(shared, path);
  const auto notes = [&] {
    std::vector<std::string> saved;
    for (const Stop &stop : readTrace(path).walkthrough)
      saved.push_back(stop.note);
    return saved;
  };
  second.press("Ctrl+S");
  EXPECT_TRUE(second.shows("Save as…")) << second.screen();
  EXPECT_THAT(notes(), testing::ElementsAre("old", "first"));
  second.click("Merge and save");
  EXPECT_THAT(notes(), testing::ElementsAre("old", "first", "second"));
  addNotedStop(second, "third");
  second.press("Ctrl+S");
  EXPECT_EQ(notes().size(), 4U);
}

TEST(WalkthroughPanel, NeverSavesOverTheInput) {
  const Scratch scratch;
  const std::string text = readFile(agprCopyInput().input);
  HeadlessWindow window(Request{.input = scratch.write("k.mir", text)});
  window.press("Ctrl+S");
  nameTheFile(window, scratch / "k.mir");
  window.press("Enter");
  EXPECT_THAT(window.state("error"), HasSubstr("this is the input"));
  EXPECT_EQ(readFile(scratch / "k.mir"), text);
}

} // namespace
} // namespace mirscope::test
