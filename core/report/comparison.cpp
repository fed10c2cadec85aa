#include "report/comparison.h"

#include "report/rows.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

Json runJson(const Run &run) {
  return {{"input", run.header.input.name},
          {"flags", run.header.flags},
          {"compiler", run.header.compiler.describe()}};
}

Json changedLinesJson(const TextDiff &diff) {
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
          {"lines", changedLinesJson(comparison.diff)}};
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
  return printed({{"a", side(a)},
                  {"b", side(b)},
                  {"differs", !comparison.same},
                  {"diff", diffJson(comparison)}});
}

} // namespace mirscope::report
