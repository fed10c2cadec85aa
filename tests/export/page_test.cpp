#include "fix_catalog/catalog.h"
#include "harness/programs.h"
#include "subjects.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Commands for `browser.py`, each with what it should print.
class Visit {
public:
  void open(const Trace &trace, const exports::Scope &scope = {}, const std::string &place = "") {
    const auto file = scratch_.write(fmt::format("{}.html", commands_.size()),
                                     exported(trace, "html", scope).bytes);
    act(fmt::format("open {}#{}", file.string(), place));
  }
  void openComparison(std::vector<std::string> arguments) {
    const std::string file = scratch_ / "comparison.html";
    arguments.insert(arguments.begin(), {"compare", "--format", "html", "-o", file});
    runMirscope(arguments);
    act("open " + file);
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
  visit.expect("text #banner h3", "Off: a neighbour's value is forwarded");
  visit.expect("eval document.querySelectorAll('#listing .fault-wrong').length", "1");
  visit.act("click Stop →");
  visit.expect("text #banner h3", "The decision that differs: off");
  visit.expect("eval location.hash", "#stop=3");
  visit.act("key m");
  visit.expect("text #header a.current", "review");
  visit.act("click Beside");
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
  visit.expect("text #paper h3", AllOf(HasSubstr("The input|"), HasSubstr("Why on is right")));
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

TEST(Page, AnAddressHoldsTheLineAndRegisterThroughReloadAndBack) {
  const std::string selected = "eval [scene.pass.label, scene.picked, regName(scene.reg), "
                               "document.querySelectorAll('#listing .selected').length].join()";
  Visit visit;
  visit.act("size 1366x768");
  visit.open(load({.input = sample("sink_pressure.real.ll")}));
  visit.act("click greedy,2");
  visit.act("key z");
  visit.act("key PageDown");
  visit.act("do new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  visit.act("press .column-after .cell:nth-child(4) [data-reg]");
  visit.act("do sessionStorage.place = " + selected.substr(5));
  const std::string isThere = selected + " === sessionStorage.place && drawnFrom > 0";
  visit.expect("eval location.hash", ContainsRegex("&pass=[0-9]+&instr=[0-9]+&reg="));
  visit.expect(selected, ContainsRegex("^greedy,2,[1-9][0-9]+,.+,1$"));
  visit.expect("eval document.querySelectorAll('.column-intervals g.chosen').length > 0", "True");
  visit.act("key ArrowDown");
  visit.act("key ArrowUp");
  visit.expect(isThere, "True");
  visit.act("click input");
  visit.act("back");
  visit.expect(selected + " === sessionStorage.place", "True");
  visit.act("reload");
  visit.expect(selected + " === sessionStorage.place", "True");
  visit.run();
}

TEST(Page, ShowsOffBesideOnWithTheCodeThatDecides) {
  Visit visit;
  visit.act("size 1366x768");
  visit.open(fixTrace("agpr-copy"));
  visit.expect("text .column-before h2, .column-after h2", "off|on");
  visit.expect("text .column-before .edited", StartsWith("v4"));
  visit.expect("text .column-after .edited", "v32");
  visit.expect("text .column-intervals .names .chosen", "a21");
  visit.expect("text .column-copies .chosen text", HasSubstr("a21"));
  visit.expect("eval ['.went', '.came', '.ghost'].every((it) => document.querySelector(it))",
               "True");
  visit.act("key b");
  visit.expect("eval ['.went', '.came', '.ghost'].some((it) => document.querySelector(it))",
               "False");
  visit.expect("text .column-intervals .names", Not(HasSubstr("v32")));
  visit.act("key s");
  visit.expect("text #tab .here.removed", HasSubstr("but that counts"));
  visit.expect("text #tab .there.inserted", HasSubstr("stop."));
  visit.expect("eval document.querySelector('#tab a').href", "https://reviews.llvm.org/D140708");

  visit.act("key /");
  for (const char *key : {"v", "4"})
    visit.act(std::string("key ") + key);
  visit.expect("text .count", "2 of 3");
  visit.expect("text .column-before mark", "v4|v4|v4");
  visit.run();
}

TEST(Page, DrawsEachWaitWithItsArcsAndReason) {
  const Trace trace = load({.input = sample("mfma_split.real.ll")});
  Visit visit;
  visit.open(trace, {.pass = "si-insert-waitcnts"});
  visit.expect("text .column-waits", HasSubstr("s2 for S_CMP_LT_I32"));
  visit.act("key n");
  visit.expect("text #tab", HasSubstr("S_CMP_LT_I32 reads s2, which S_LOAD_DWORD_IMM loads."));
  visit.expect("eval document.querySelectorAll('.column-waits .arc.chosen').length", "2");
  visit.open(trace, {.pass = "greedy,2"});
  visit.expect("eval document.querySelectorAll('.column-waits').length", "0");
  visit.run();
}

TEST(Page, KeepsItsButtonsInPlaceAndItsPanelWithinReach) {
  const std::string places = "[...document.querySelectorAll('#header .control, #tabs button')]"
                             ".map((it) => it.getBoundingClientRect().x).join()";
  Visit visit;
  visit.act("size 1366x768");
  visit.open(fixTrace("init-exec"), {}, "pass=9999");
  visit.expect("text .unknown", HasSubstr("does not hold #pass=9999"));
  visit.expect("eval [...document.querySelectorAll('.ranges')].every((it) => it.scrollWidth <= "
               "it.clientWidth && it.getBoundingClientRect().right <= "
               "byId('tab').getBoundingClientRect().right)",
               "True");
  visit.expect("text .ranges", testing::ContainsRegex("([0-9-]+, ){10}"));
  visit.act("do sessionStorage.places = " + places);
  for (const char *target : {"input", "Pass →", "Step →"}) {
    visit.act(std::string("click ") + target);
    visit.expect("eval sessionStorage.places === " + places, "True");
  }
  visit.act("do sessionStorage.height = byId('bottom').offsetHeight");
  visit.act("drag #divider -100");
  visit.expect("eval byId('bottom').offsetHeight - sessionStorage.height >= 100", "True");
  visit.act("click Input");
  visit.act("drag #divider 150");
  visit.act("key d");
  visit.act("key PageDown");
  visit.expect("eval new Promise((done) => { const poll = () => byId('tab').scrollTop > 0 ? "
               "done(true) : setTimeout(poll, 20); poll(); })",
               "True");
  visit.run();
}

TEST(Page, ShowsEachLineOfASmallFunctionWholeAndWithoutLigatures) {
  const std::string lines = "[...document.querySelectorAll('#listing.wraps .code .words')]";
  Visit visit;
  visit.act("size 1366x768");
  visit.open(fixTrace("agpr-copy"));
  visit.expect("eval " + lines + ".length > 10", "True");
  visit.expect("eval " + lines + ".filter((it) => it.scrollHeight > it.clientHeight + 2).length",
               "0");
  visit.expect("eval " + lines + ".every((it) => it.offsetHeight <= it.parentElement.offsetHeight)",
               "True");
  // The font would draw the x of 0x10 as a multiplication sign.
  visit.expect("eval getComputedStyle(byId('tab')).fontVariantLigatures", "no-contextual");
  visit.run();
}

TEST(Page, LightColoursHaveAContrastOf4Point5AndPrintIsAtLeast8Points) {
  // WCAG's formula, for each ink on each ground, with and without the tint of a removed line.
  const std::string leastContrast = R"(eval (() => {
    const style = getComputedStyle(document.documentElement);
    const rgb = (name) => { const hex = style.getPropertyValue('--' + name).slice(1);
      return (hex.length > 3 ? hex.match(/../g) : [...hex].map((it) => it + it)).map((it) => parseInt(it, 16) / 255); };
    const light = (colour) => colour.map((it) => it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4)
      .reduce((sum, it, i) => sum + it * [0.2126, 0.7152, 0.0722][i], 0.05);
    const grounds = ['canvas', 'surface', 'control', 'selected'].map(rgb).flatMap(
      (it) => [it, it.map((part, i) => 0.89 * part + 0.11 * rgb('removed')[i])]);
    return 'text dim accent sgpr vgpr agpr stack exec inserted removed changed moved'.split(' ').filter(
      (ink) => grounds.some((ground) => light(ground) / light(rgb(ink)) < 4.5)).join() || 'none';
  })())";
  Visit visit;
  visit.act("size 965x740");
  visit.open(fixTrace("phi-copies"));
  visit.expect(replaceAll(leastContrast, "\n", " "), "none");
  visit.print();
  visit.act("media print");
  visit.expect("eval [...document.querySelectorAll('#paper, #paper *')].every((it) => { const { "
               "fontSize, zoom } = "
               "getComputedStyle(it); return parseFloat(fontSize) * zoom * 0.75 >= 8; })",
               "True");
  visit.expect("eval byId('paper').scrollWidth <= byId('paper').clientWidth", "True");
  visit.run();
}

TEST(Page, OfAComparisonSortsFiltersAndShowsADiffWithNamesAsText) {
  const Scratch scratch;
  scratch.write("a.ll", readFile(sample("mfma_split.real.ll")));
  scratch.write(
      "b.ll", replaceAll(readFile(sample("sink_pressure.real.ll")), "@fold(", "@\"<img src=x>\"("));
  Visit visit;
  visit.openComparison({scratch.path(), "--flags-a=-disable-machine-sink"});
  visit.expect("text .function button", "<img src=x>|tile");
  visit.act("click scratch");
  visit.act("click scratch");
  visit.expect("text .function button", "tile|<img src=x>");
  visit.act("do {const box = document.querySelector('input'); box.value = 'B.LL'; "
            "box.dispatchEvent(new Event('input'));}");
  visit.act("press .function button");
  visit.expect("text tbody p", "They part at machine-sink, which only B has.");
  visit.expect("text tbody pre", HasSubstr("buffer_store_dword"));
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
  EXPECT_GT(exports::passesToShow(subject).size(), 20U);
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
