#include "fix_catalog/catalog.h"
#include "subjects.h"
#include "support/files.h"
#include "walkthrough/editor.h"
#include "walkthrough/journal.h"

#include <gmock/gmock.h>

#include <random>

namespace mirscope::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;

Stop titled(std::string title) { return {.title = std::move(title)}; }

std::string titlesOf(const StopEditor &editor) {
  std::string titles;
  for (const Stop &stop : editor.stops())
    titles += stop.title;
  return titles;
}

TEST(StopEditor, InsertsAfterTheCurrentStopAndUndoesTypingAsOneEdit) {
  StopEditor editor({titled("a"), titled("b")});
  editor.insert({titled("c")});
  EXPECT_EQ(titlesOf(editor), "acb");
  editor.setTitle("cd");
  editor.setTitle("cde");
  editor.moveTo(0);
  EXPECT_EQ(titlesOf(editor), "cdeab");
  editor.undo();
  editor.undo();
  EXPECT_EQ(titlesOf(editor), "acb");
}

TEST(StopEditor, UndoesAndRedoesAnyEdits) {
  std::mt19937 random(7);
  StopEditor editor({titled("a")});
  for (unsigned i = 0; i < 300; ++i) {
    const std::array<std::function<void()>, 6> edits{
        [&] { editor.insert({titled(std::to_string(i))}); },
        [&] { editor.remove(); },
        [&] { editor.moveTo(random() % 5); },
        [&] { editor.choose(random() % 5); },
        [&] { editor.setNote(std::to_string(i)); },
        [&] { editor.undo(); }};
    edits.at(random() % edits.size())();
    ASSERT_LT(editor.current(), std::max<std::size_t>(editor.stops().size(), 1));
  }
  editor.insert({titled("last")});
  const std::vector<Stop> last = editor.stops();
  while (editor.canUndo())
    editor.undo();
  EXPECT_EQ(editor.stops(), std::vector{titled("a")});
  while (editor.canRedo())
    editor.redo();
  EXPECT_EQ(editor.stops(), last);
}

TEST(Anchor, FindsThePassByNameInAnotherRecordingAndNeverLosesTheNote) {
  const Trace &first = miscompiledTrace();
  const Trace second =
      load({.input = sample("scc_frame_index.real.ll"), .flags = [&] {
              std::vector<std::string> flags = first.run().header.flags;
              flags.insert(flags.end(), {"-amdgpu-scalar-ir-passes=0", "-stop-after=prologepilog"});
              return flags;
            }()});
  const Stop kept{positionOf(first, "prologepilog"), {}, {}, "t", "n"};
  ASSERT_NE(kept.position, positionOf(second, "prologepilog"));
  EXPECT_EQ(locateStop(second, anchorStop(first, kept)).position,
            positionOf(second, "prologepilog"));
  const Stop gone{positionOf(first, "postrapseudos"), {InstrId{1}}, {}, "t", "n"};
  EXPECT_EQ(locateStop(second, anchorStop(first, gone)), (Stop{{}, {}, {}, "t", "n"}));
}

TEST(Journal, GivesBackWhatAGoneWindowLeftForThatInputOnly) {
  const Scratch state;
  const std::vector<AnchoredStop> stops{anchorStop(hostileTrace(), hostileTrace().walkthrough[0])};
  {
    Journal crashed(state.path(), "k.ll");
    crashed.write(stops);
    EXPECT_FALSE(Journal(state.path(), "k.ll").recover().stops) << "its window is still open";
  }
  EXPECT_FALSE(Journal(state.path(), "other.ll").recover().stops);
  EXPECT_EQ(Journal(state.path(), "k.ll").recover().stops, stops);
  {
    Journal afterASecondCrash(state.path(), "k.ll");
    EXPECT_EQ(afterASecondCrash.recover().stops, stops);
    afterASecondCrash.clear();
  }
  EXPECT_TRUE(std::filesystem::is_empty(state / "unsaved"));
}

TEST(Journal, ReadsVersionOneAndLeavesAloneWhatItCannotRead) {
  const Scratch state;
  Journal(state.path(), "k.ll").write({});
  const std::filesystem::path file = *std::filesystem::directory_iterator(state / "unsaved");
  for (const char *unreadable : {"{\"version\": 2}", "{\"vers"}) {
    writeFile(file, unreadable);
    EXPECT_EQ(Journal(state.path(), "k.ll").recover().problems.size(), 1U);
    EXPECT_EQ(readFile(file), unreadable);
  }
  writeFile(file, readFile(sourceFile("tests/export/journal-v1.json")));
  const AnchoredStop saved{
      {{{}, {}, PassIndex{1}, StepCount{2}}, {InstrId{3}}, {"after"}, "T", "N"},
      FixMode::Off,
      "wrong_lane",
      {"agpr-copy", 0},
      "S_ENDPGM 0"};
  EXPECT_EQ(Journal(state.path(), "k.ll").recover().stops, std::vector{saved});
}

TEST(GeneratedWalkthrough, OfEachFixShowsTheInputTheFaultTheDecisionAndTheResult) {
  for (const FixInfo &fix : fixCatalog()) {
    SCOPED_TRACE(fix.name);
    const Trace &trace = fixTrace(std::string(fix.name));
    const std::vector<Stop> stops = exports::findStory({trace}).stops;
    ASSERT_GE(stops.size(), 5U);
    EXPECT_EQ(stops.front().title, "The input");
    EXPECT_THAT(stops[1].title, HasSubstr(fix.offShows));
    EXPECT_EQ(trace.run(stops[1].position.run).header.fix->mode, FixMode::Off);
    EXPECT_THAT(stops, Contains(Field(&Stop::title, "The decision that differs: off")));
    EXPECT_THAT(stops, Contains(Field(&Stop::title, "The decision that differs: on")));
    EXPECT_EQ(stops.back().title, "Why on is right");
    EXPECT_THAT(stops.back().note, HasSubstr(fix.cure));
    EXPECT_THAT(stops.back().note, testing::Not(HasSubstr("The checker, after"))) << "a finding";
    for (const Stop &stop : stops)
      EXPECT_EQ(locateStop(trace, anchorStop(trace, stop)).position, stop.position);
  }
}

TEST(GeneratedWalkthrough, ClaimsNoFaultOnAnInputThatDoesNotNeedTheFix) {
  const Input input{
      "k.mir", InputKind::Mir,
      "---\nname: f\nbody: |\n  bb.0:\n    $agpr0 = COPY $vgpr0\n    S_ENDPGM 0\n...\n"};
  const Trace trace =
      load({.content = input, .fix = FixChoice{"agpr-copy"}, .withOtherModes = true});
  const std::vector<Stop> stops = exports::findStory({trace}).stops;
  ASSERT_FALSE(stops.empty());
  EXPECT_THAT(stops, testing::Not(Contains(Field(&Stop::title, HasSubstr("Off:")))));
  EXPECT_THAT(stops.back().note, HasSubstr("off and on do the same"));
}

TEST(GeneratedWalkthrough, OfAFindingBeginsAtTheInstructionAtFault) {
  const std::vector<Stop> stops = exports::findStory({miscompiledTrace()}).stops;
  ASSERT_GE(stops.size(), 3U);
  EXPECT_EQ(stops[0].position, positionOf(miscompiledTrace(), "prologepilog"));
  EXPECT_THAT(anchorStop(miscompiledTrace(), stops[0]).instruction, HasSubstr("$scc"));
}

} // namespace
} // namespace mirscope::test
