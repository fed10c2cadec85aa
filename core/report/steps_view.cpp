#include "analysis/decisions/allocation.h"
#include "report/rows.h"
#include "report/table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string stepsText(const Subject &subject) {
  const PassSteps &steps = subject.view.steps();
  const PassRun &pass = subject.view.pass();
  std::string out =
      fmt::format("{}: {} step{}\n", subject.heading(), steps.size(), steps.size() == 1 ? "" : "s");
  for (const std::string &note : pass.notes)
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

Json stepsJson(const Subject &subject) {
  const PassSteps &steps = subject.view.steps();
  Json out = Json::array();
  for (std::size_t i = 1; i <= steps.size(); ++i) {
    const Step step = steps.step(idAt<StepCount>(i));
    out.push_back(
        {{"step", i},
         {"text", step.sentence},
         {"looks_at", step.looksAt},
         {"order_known", step.orderKnown},
         {"source",
          step.source ? Json{{"file", step.source->file}, {"line", step.source->line}} : Json()},
         {"made_by", step.stack ? *step.stack : CallStack()}});
  }
  return out;
}

} // namespace mirscope::report
