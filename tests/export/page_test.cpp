#include "fix_catalog/catalog.h"
#include "harness/programs.h"
#include "subjects.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Commands for `browser.py`, each with what it should print.
class Visit {
public:
  void open(const Trace &trace, const exports::Scope &scope = {}, const std::string &place = "") {
    const auto file = scratch_.write(fmt::format("{}.html", commands_.size()),
                                     exported(trace, "html", scope).bytes);
    act(fmt::format("open {}#{}", file.string(), place));
  }
  void act(const std::string &command) { commands_.push_back(command); }
  void print() { act("pdf " + (scratch_ / "page.pdf").string()); }
  void expect(const std::string &command, const testing::Matcher<std::string> &answer) {
    act(command);
    answers_.push_back(answer);
  }
  /// Any console message or request is a further line, and so fails this.
  void run() const {
    const ProgramResult result = runProgram({"python3", sourceFile("tests/export/browser.py")},
                                            fmt::to_string(fmt::join(commands_, "\n")));
    ASSERT_EQ(result.status, 0) << result.err;
    const std::vector<std::string_view> lines = split(result.out, '\n');
    EXPECT_THAT(std::vector<std::string>(lines.begin(), lines.end()),
                testing::ElementsAreArray(answers_));
  }

private:
  Scratch scratch_;
  std::vector<std::string> commands_;
  std::vector<testing::Matcher<std::string>> answers_;
};

void stepThroughAFix(Visit &visit) {
  visit.open(fixTrace("agpr-copy"));
  visit.expect("text #banner h3", "The input");
  visit.act("key ArrowRight");
  visit.expect("text #banner h3", "Off: a neighbour's value is forwarded");
  visit.expect("eval document.querySelectorAll('#listing .fault-wrong').length", "1");
  visit.act("click Stop →");
  visit.expect("text #banner h3", "The decision that differs: off");
  visit.expect("eval location.hash", "#stop=3");
  visit.act("key m");
  visit.expect("text #header .current", "review");
  visit.act("click before the first step");
  visit.expect("text .column-after .mark", Not(HasSubstr("+")));
  visit.act("key .");
  visit.expect("text #banner .note", HasSubstr("Step 1 of"));
  visit.act("key [");
  visit.expect("text #banner h3", "input");
  visit.act("click Pass →");
  visit.expect("text .column-after", HasSubstr("a21 = V_ACCVGPR_WRITE_B32_e64"));
  visit.act("key e");
  visit.expect("text .column-after", HasSubstr("$agpr21 = V_ACCVGPR_WRITE_B32_e64"));
  visit.act("click Command");
  visit.expect("text #tab", AllOf(HasSubstr("LLVM 22"), HasSubstr("-mcpu=gfx908")));
  visit.act("click Input");
  visit.expect("text #tab pre", HasSubstr("name: wrong_lane"));
  visit.print();
  visit.expect("text #paper h3", AllOf(HasSubstr("The input|"), HasSubstr("The result when on")));
}

void openOnAFinding(Visit &visit) {
  visit.act("scheme dark");
  visit.open(miscompiledTrace());
  visit.expect("text #banner h3", "Wrong after prologepilog");
  visit.expect("eval getComputedStyle(document.body).backgroundColor", "rgb(29, 32, 39)");
  visit.act("key t");
  visit.expect("eval getComputedStyle(document.body).backgroundColor", "rgb(243, 244, 247)");
  visit.act("click Not checked");
  visit.expect("text #tab", HasSubstr("not checked"));
  // Every pass that the page holds draws without an error.
  visit.act("click input");
  for (std::size_t i = 0; i < 30; ++i)
    visit.act("key ]");
  visit.expect("text .column-after h2", "assembly");

  visit.open(miscompiledTrace(), {.pass = "si-fold-operands"});
  visit.expect("text .list-passes .name", HasSubstr("si-fold-operands"));
  visit.expect("eval document.querySelectorAll('.list-passes .entry').length", "1");
}

void readHostileText(Visit &visit) {
  visit.open(hostileTrace(), {}, "stop=99");
  visit.expect("text #banner h3", hostileNote);
  visit.expect("text #banner .note", hostileNote);
  visit.expect("text #header h1", "<i>`k`.ll");
  visit.expect("text .target", HasSubstr(hostileName));
  visit.expect("eval document.images.length", "0");
  visit.expect("text .list-passes .name", "amdgpu-isel");
}

TEST(Page, StepsByKeysAndLinksWithNoErrorOrRequestAndKeepsTextAsText) {
  Visit visit;
  stepThroughAFix(visit);
  openOnAFinding(visit);
  readHostileText(visit);
  visit.run();
}

TEST(Page, OfEachFixIsUnder300KB) {
  for (const FixInfo &fix : fixCatalog())
    EXPECT_LT(exported(fixTrace(std::string(fix.name)), "html").bytes.size(), 300'000U) << fix.name;
}

TEST(Page, OfAllChangedPassesOfABigKernelIsUnder3MBAndItsMarkdownFitsAComment) {
  const Scratch scratch;
  const Trace trace = load({.input = generateKernel(scratch, 2000),
                            .flags = {{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx908"}}});
  const exports::Subject subject{trace, {}, std::vector<CheckReport>(1)};
  EXPECT_GT(exports::findStory(subject).passes.size(), 20U);
  EXPECT_LT(exports::writeHtml(subject).bytes.size(), 3'000'000U);
  EXPECT_LT(exports::writeMarkdown(subject).bytes.size(), 65'536U);
}

TEST(Page, OfOnePassSaysWhatItCoversAndNamesTheFindingsOutside) {
  Visit visit;
  visit.open(miscompiledTrace(), {.pass = "amdgpu-isel"});
  visit.act("click Findings (1)");
  visit.expect("text #tab", AllOf(HasSubstr("After prologepilog, which is outside this page"),
                                  HasSubstr("covers only the pass amdgpu-isel"),
                                  Not(HasSubstr("found nothing"))));
  visit.run();
}

} // namespace
} // namespace mirscope::test
