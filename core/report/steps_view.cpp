#include "analysis/decisions/allocation.h"
#include "report/rows.h"
#include "report/table.h"
#include "report/written_views.h"

#include <fmt/format.h>
#include <ranges>

namespace mirscope::report {

std::string stepsText(const Subject &subject) {
  const PassSteps &steps = subject.view.steps();
  const PassRun &pass = subject.view.pass();
  std::string out =
      fmt::format("{}: {} step{}\n", subject.heading(), steps.size(), steps.size() == 1 ? "" : "s");
  for (const std::string &note : pass.details->notes)
    out += note + '\n';
  if (const std::string lack = whyNoDecisions(subject.run, pass);
      !lack.empty() && !lack.starts_with(noDecisionsNote))
    out += lack + '\n';
  Table table({">step", pass.decisionCount() == 0 ? "edit" : "decision"});
  for (std::size_t i = 1; i <= steps.size(); ++i) {
    const Step step = steps.step(idAt<StepCount>(i));
    const std::string maker = step.source
                                  ? fmt::format("{}:{}", step.source->file, step.source->line)
                                  : std::string(responsibleFunction(step.stack));
    table.add({std::to_string(i),
               maker.empty() ? step.sentence : fmt::format("{}  [{}]", step.sentence, maker)});
  }
  return steps.size() == 0 ? out : out + table.text();
}

void writeSteps(const Subject &subject, JsonWriter &out) {
  const PassSteps &steps = subject.view.steps();
  out.objectsOf(std::views::iota(std::size_t{1}, steps.size() + 1), [&](std::size_t number) {
    const Step step = steps.step(idAt<StepCount>(number));
    out.field("step", number)
        .field("text", step.sentence)
        .field("looks_at", step.looksAt)
        .field("order_known", step.orderKnown)
        .key("source");
    if (step.source)
      out.object([&] { out.field("file", step.source->file).field("line", step.source->line); });
    else
      out.null();
    out.field("made_by", step.stack ? std::span(*step.stack) : std::span<const std::string>());
  });
}

} // namespace mirscope::report
