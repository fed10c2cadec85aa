#include "report/diagnosis_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

std::string cell(const PassMetrics &figures, Metric metric) {
  if (!figures[metric])
    return "-";
  std::string_view hedge;
  if (metric == Metric::Waves && figures.occupancy && figures.occupancy->estimated)
    hedge = "~";
  if (metric == Metric::Waves && figures.isUpperBound())
    hedge = "<=";
  return fmt::format("{}{}", hedge, *figures[metric]);
}

Json jumpJson(const FunctionTrace &function, const std::optional<Jump> &jump) {
  if (!jump)
    return nullptr;
  const PassName &name = function.pass(jump->pass).name;
  return {{"metric", metricKey(jump->metric)},
          {"pass", name.argument},
          {"instance", name.instance},
          {"from", jump->from},
          {"to", jump->to}};
}

} // namespace

std::string metricsText(const Subject &subject) {
  const FunctionTrace &function = subject.function();
  const Metrics metrics = findMetrics(subject.run, subject.functionIndex, subject.launch);
  const Diagnosis diagnosis = diagnose(subject.run, subject.functionIndex, metrics);
  std::string text = fmt::format("{}: after each pass that changed it\n\n{:<34}{:>8}{:>7}",
                                 function.info.name, "pass", "instrs", "PHIs");
  for (const char *title : {"SGPRs", "VGPRs", "AGPRs", "AV", "waves", "copies", "spills", "cross"})
    text += fmt::format("{:>7}", title);
  text += '\n';
  for (std::size_t i = 0; i < metrics.passes.size(); ++i) {
    const auto pass = idAt<PassIndex>(i);
    const PassMetrics &figures = metrics.passes[i];
    const PassRun &run = function.pass(pass);
    if ((!run.mir && !run.ir) || (i > 0 && !run.changed && run.kind != PassKind::Assembly &&
                                  figures.values == metrics.passes[i - 1].values))
      continue;
    text += fmt::format("{:<34}{:>8}{:>7}", function.label(pass), figures.instrs, figures.phis);
    for (const Metric metric : allMetrics)
      text += fmt::format("{:>7}", cell(figures, metric));
    text += diagnosis.since == pass ? fmt::format("  <- over {}\n", *diagnosis.limit) : "\n";
  }
  text += "\nSGPRs, VGPRs, AGPRs and AV (either vector bank) are peak pressure. These, copies,\n"
          "spills and cross (between banks, in loops) are in dwords.\n"
          "~ is estimated from pressure, <= is an upper bound, - is unknown.\n";
  std::string jumps;
  for (const Metric metric : allMetrics)
    if (const std::optional<Jump> jump = metrics.biggestJump(metric))
      jumps += fmt::format("  {:<32}{}\n", function.label(jump->pass), jump->describe());
  if (!jumps.empty())
    text += "\nThe greatest lasting change for the worse in each figure:\n" + jumps;
  return text + "\n" + diagnosis.sentence + "\n";
}

Json metricsJson(const Subject &subject) {
  const FunctionTrace &function = subject.function();
  const Metrics metrics = findMetrics(subject.run, subject.functionIndex, subject.launch);
  Json passes = Json::array();
  for (const PassMetrics &figures : metrics.passes) {
    const PassRun &run = *function.passes[passes.size()];
    Json entry{{"pass", run.name.argument},      {"instance", run.name.instance},
               {"kind", passKindName(run.kind)}, {"changed", run.changed},
               {"instructions", figures.instrs}, {"phis", figures.phis}};
    for (const Metric metric : allMetrics)
      entry[std::string(metricKey(metric))] = figures[metric] ? Json(*figures[metric]) : Json();
    entry["joint"] = figures.load ? Json(figures.load->av) : Json();
    entry["occupancy_estimated"] = figures.occupancy && figures.occupancy->estimated;
    entry["occupancy_upper_bound"] = figures.isUpperBound();
    passes.push_back(std::move(entry));
  }
  Json jumps = Json::array();
  for (const Metric metric : allMetrics)
    if (const std::optional<Jump> jump = metrics.biggestJump(metric))
      jumps.push_back(jumpJson(function, jump));
  return {
      {"function", function.info.name},
      {"answer", diagnosisJson(function, diagnose(subject.run, subject.functionIndex, metrics))},
      {"biggest_jump", jumpJson(function, metrics.biggestJump())},
      {"jumps", std::move(jumps)},
      {"passes", std::move(passes)}};
}

} // namespace mirscope::report
