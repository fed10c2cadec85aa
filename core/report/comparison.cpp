#include "report/comparison.h"

#include "analysis/figures/metrics.h"
#include "report/view.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace mirscope::report {
namespace {

constexpr std::size_t mostDiffLines = 40;

std::string runLine(std::string_view side, const Run &run) {
  return fmt::format("{}: {} {} ({})\n", side, run.header.input.name,
                     fmt::join(run.header.flags, " "), run.header.compiler.describe());
}

Json runJson(const Run &run) {
  return {{"input", run.header.input.name},
          {"flags", run.header.flags},
          {"compiler", run.header.compiler.describe()}};
}

std::string dump(const Json &json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<PassComparison> diffAtParting(const Run &a, const Run &b,
                                            const FunctionComparison &function) {
  if (!function.parting)
    return std::nullopt;
  const PassPair &row = function.passes[*function.parting];
  const Moment left{a, *function.a, row.a};
  const Moment right{b, *function.b, row.b};
  if (!commonForm(left.passRun(), right.passRun()))
    return std::nullopt;
  return comparePasses(left, right);
}

Json changedLines(const TextDiff &diff) {
  Json lines = Json::array();
  for (const TextPair &line : diff.lines)
    if (line.change != Change::Same)
      lines.push_back({{"change", changeName(line.change)},
                       {"a", line.before ? Json(trim(diff.before[*line.before])) : Json()},
                       {"b", line.after ? Json(trim(diff.after[*line.after])) : Json()}});
  return lines;
}

Json diffJson(const PassComparison &comparison) {
  return {{"form", formName(comparison.form)},
          {"pairing", provenanceName(comparison.pairing)},
          {"lines", changedLines(comparison.diff)}};
}

std::string excerpt(const TextDiff &diff, const std::string &subject) {
  const std::string whole = diff.print();
  const std::vector<std::string_view> lines = split(whole, '\n');
  const std::size_t shown = std::min(lines.size(), mostDiffLines);
  std::string text =
      fmt::format("\nThe {}, from A to B ({}):\n{}\n", subject, diff.counts.summary(),
                  fmt::join(lines.begin(), lines.begin() + shown, "\n"));
  if (shown < lines.size())
    text += fmt::format("... {} more lines; --json has them all\n", lines.size() - shown);
  return text;
}

/// Where a function differs, its own diff says more than that of the output.
std::optional<TextDiff> outputDiff(std::span<const FunctionComparison> functions,
                                   const OutputComparison &output) {
  if (output.agreement != Agreement::Different ||
      std::ranges::any_of(functions, &FunctionComparison::differs))
    return std::nullopt;
  return findTextDiff(output.a, output.b, pairLines(output.a, output.b));
}

std::string finalFigures(const Run &a, const Run &b, const FunctionComparison &function) {
  const PassMetrics left = findFinalMetrics(a, *function.a);
  const PassMetrics right = findFinalMetrics(b, *function.b);
  const auto cell = [](std::optional<unsigned> value) {
    return value ? std::to_string(*value) : "-";
  };
  std::string text = fmt::format("\n{:<30}{:>8}{:>8}\n{:<30}{:>8}{:>8}\n", "At the end", "A", "B",
                                 "instructions", left.instrs, right.instrs);
  for (const Metric metric : allMetrics)
    if (metric == Metric::Avs ? left[metric] > 0U || right[metric] > 0U
                              : left[metric] || right[metric])
      text += fmt::format("{:<30}{:>8}{:>8}\n", metricName(metric), cell(left[metric]),
                          cell(right[metric]));
  return text;
}

Json functionJson(const Run &a, const Run &b, const FunctionComparison &function) {
  Json json{{"function", function.name},
            {"in_a", function.a.has_value()},
            {"in_b", function.b.has_value()},
            {"differs", function.differs()},
            {"verdict", function.verdict},
            {"parts_at", nullptr},
            {"diff", nullptr},
            {"passes", Json::array()}};
  for (const PassPair &row : function.passes) {
    const PassRun &pass =
        row.inA ? a.function(*function.a).pass(row.a) : b.function(*function.b).pass(row.b);
    json["passes"].push_back({{"pass", pass.name.argument},
                              {"instance", pass.name.instance},
                              {"kind", passKindName(pass.kind)},
                              {"in_a", row.inA},
                              {"in_b", row.inB},
                              {"agreement", agreementName(row.agreement)}});
  }
  if (function.parting)
    json["parts_at"] = json["passes"][*function.parting];
  if (const std::optional<PassComparison> diff = diffAtParting(a, b, function))
    json["diff"] = diffJson(*diff);
  return json;
}

} // namespace

std::string comparisonText(const Run &a, const Run &b,
                           std::span<const FunctionComparison> functions,
                           const OutputComparison &output) {
  std::string text = runLine("A", a) + runLine("B", b) + '\n';
  const std::optional<TextDiff> written = outputDiff(functions, output);
  for (const FunctionComparison &function : functions)
    text += fmt::format("{}: {}\n", function.name,
                        written && function.compared() ? "The instructions are the same."
                                                       : function.verdict);
  if (written)
    return text + "But what the two runs write differs.\n" + excerpt(*written, "output");
  if (output.agreement == Agreement::Unknown)
    text += "Constants and metadata were not compared, as the runs do not both hold assembly or "
            "both MIR as their output.\n";
  const auto first = std::ranges::find_if(
      functions, [](const FunctionComparison &function) { return function.parting.has_value(); });
  if (first == functions.end())
    return text;
  if (functions.size() > 1)
    text += fmt::format("\nOf {}; --function picks another.\n", first->name);
  text += finalFigures(a, b, *first);
  if (const std::optional<PassComparison> diff = diffAtParting(a, b, *first))
    text +=
        excerpt(diff->diff, fmt::format("{} after {}", formName(diff->form), first->partingPass));
  return text;
}

std::string comparisonJson(const Run &a, const Run &b,
                           std::span<const FunctionComparison> functions,
                           const OutputComparison &output) {
  Json list = Json::array();
  for (const FunctionComparison &function : functions)
    list.push_back(functionJson(a, b, function));
  const std::optional<TextDiff> written = outputDiff(functions, output);
  return dump({{"a", runJson(a)},
               {"b", runJson(b)},
               {"differs", written || std::ranges::any_of(functions, &FunctionComparison::differs)},
               {"output",
                {{"agreement", agreementName(output.agreement)},
                 {"lines", written ? changedLines(*written) : Json()}}},
               {"functions", std::move(list)}});
}

std::string comparisonText(const Moment &a, const Moment &b, const PassComparison &comparison) {
  const std::string heading =
      fmt::format("A: {} after {}\nB: {} after {}\n\n", a.trace().info.name,
                  a.trace().label(a.pass), b.trace().info.name, b.trace().label(b.pass));
  if (comparison.same)
    return fmt::format("{}The {} is the same, numbering aside.\n", heading,
                       formName(comparison.form));
  return fmt::format("{}The {} differs ({}; the pairing of lines is {}):\n{}", heading,
                     formName(comparison.form), comparison.diff.counts.summary(),
                     provenanceName(comparison.pairing), comparison.diff.print());
}

std::string comparisonJson(const Moment &a, const Moment &b, const PassComparison &comparison) {
  const auto side = [](const Moment &moment) {
    Json json = runJson(moment.run);
    json["function"] = moment.trace().info.name;
    json["pass"] = moment.passRun().name.argument;
    json["instance"] = moment.passRun().name.instance;
    return json;
  };
  return dump({{"a", side(a)},
               {"b", side(b)},
               {"differs", !comparison.same},
               {"diff", diffJson(comparison)}});
}

} // namespace mirscope::report
