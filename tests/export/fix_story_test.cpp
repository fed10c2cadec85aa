// What a trace of a fix says of its own code and of its bug.
#include "analysis/pass_view.h"
#include "fix_catalog/marked_source.h"
#include "subjects.h"
#include "support/files.h"
#include "support/text.h"
#include "walkthrough/opening.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace mirscope::test {
namespace {

void forEachPass(const Trace &trace, const std::function<void(const Run &, PassIndex)> &visit) {
  for (const Run &run : trace.runs)
    for (std::size_t i = 0; i < run.functions.at(0).passes.size(); ++i)
      visit(run, idAt<PassIndex>(i));
}

void expectSourceOf(const Run &run, const Decision &decision) {
  ASSERT_TRUE(decision.source);
  const std::string &text = run.sources.at(decision.source->file);
  EXPECT_EQ(text, readFile(sourceFile(decision.source->file)));
  const std::vector<MarkedLine> lines = markSource(text);
  const auto line = std::ranges::find(lines, decision.source->line, &MarkedLine::number);
  ASSERT_NE(line, lines.end());
  EXPECT_TRUE(line->sign() == ' ' || line->modes.has(run.header.fix->mode))
      << "marked as " << line->modeNames() << ": " << decision.sentence;
}

TEST(FixStory, EachDecisionNamesALineThatIsMarkedAsOfItsModeOrOfAll) {
  for (const FixInfo &fix : fixCatalog()) {
    SCOPED_TRACE(fix.name);
    forEachPass(fixTrace(std::string(fix.name)), [](const mirscope::Run &run, PassIndex pass) {
      for (const Decision &decision : run.functions[0].pass(pass).details->decisions)
        expectSourceOf(run, decision);
    });
  }
}

TEST(FixStory, OffPartsFromOnAtALineThatOnLacks) {
  for (const FixInfo &fix : fixCatalog()) {
    const Trace &trace = fixTrace(std::string(fix.name));
    const exports::Story story = exports::findStory({trace});
    const FixModes modes = findFixModes(trace, story.checks).value();
    const Position at = modes.parting.value();
    const CodeLine where = modes.off->function->pass(at.pass)
                               .details->decisions.at(indexOf(*at.step) - 1)
                               .source.value();
    const std::vector<MarkedLine> lines = markSource(trace.run(at.run).sources.at(where.file));
    EXPECT_EQ(std::ranges::find(lines, where.line, &MarkedLine::number)->sign(), '-') << fix.name;
    const FixOpening opening = findOpening(modes);
    EXPECT_TRUE(opening.showsBug && opening.selection.instr && opening.selection.reg) << fix.name;
  }
}

TEST(FixStory, NoSampleHasAnUnknownMaskOrACopyByTheBuilder) {
  for (const FixInfo &fix : fixCatalog()) {
    SCOPED_TRACE(fix.name);
    forEachPass(fixTrace(std::string(fix.name)), [](const mirscope::Run &run, PassIndex pass) {
      const PassView view(run, {}, pass);
      for (const ExecRegion &region : view.exec().regions)
        EXPECT_FALSE(contains(region.mask, "unknown")) << run.functions[0].label(pass);
      for (const InsertedCopy &copy : view.inserted())
        EXPECT_FALSE(contains(responsibleFunction(copy.insertedBy), "Context::"));
    });
  }
}

} // namespace
} // namespace mirscope::test
