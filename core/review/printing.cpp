#include "review/printing.h"

#include "analysis/compare/common_spelling.h"
#include "report/comparison.h"
#include "report/rows.h"
#include "report/table.h"
#include "review/wording.h"
#include "support/demangle.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope {
namespace {

using report::Json;

std::string functionText(const Review &review, const ReviewEntry &entry) {
  const ReviewedFunction &function = *entry.function;
  const bool isAlone = review.isOfOneCompile();
  if (!function.differs && (!isAlone || review.differs()))
    return {};
  std::string text =
      fmt::format("{}{}: {}\n", isAlone ? "" : entry.compile->origin.describe() + ": ",
                  demangled(function.name), function.verdict);
  if (!function.newFindings.empty())
    text += "  It has a new finding, above.\n";
  for (const CostRow &row : costTable)
    if (function.differsIn(row.cost))
      text += fmt::format("  {} {}, {}\n", costCell(function, row.cost, "->"), row.name,
                          sinceText(function, row.cost));
  return text;
}

std::string totalsText(const Review &review) {
  const std::vector<CostTotal> totals = findTotals(review);
  report::Table table({"Where it differs", ">A", ">B", ">worse", ">better"});
  for (const CostTotal &total : totals)
    table.add({std::string(total.row->name), std::to_string(total.a), std::to_string(total.b),
               std::to_string(total.worse), std::to_string(total.better)});
  return totals.empty() ? "" : table.text() + '\n';
}

std::string excerptText(const TextDiff &diff, std::string_view subject) {
  constexpr std::size_t mostLines = 40;
  return fmt::format("The {}, from A to B ({}):\n{}\n", subject, diff.counts.summary(),
                     diff.printAtMost(mostLines));
}

/// What is said of one input only.
std::string detailText(const Review &review, const std::vector<ReviewEntry> &entries) {
  for (const auto &[compile, function] : entries)
    if (function->diffAtParting)
      return excerptText(function->diffAtParting->diff,
                         fmt::format("{} of {} after {}", formName(function->diffAtParting->form),
                                     demangled(function->name), function->partsAt->label));
  for (const auto &compile : review.compiles)
    if (compile->outputDiff)
      return "The instructions are the same. But what the two runs write differs.\n" +
             excerptText(*compile->outputDiff, "output");
  if (!review.differs() && review.compiles.front()->output == Agreement::Unknown)
    return "Constants and metadata were not compared, as the runs do not both hold assembly or "
           "both MIR as their output.\n";
  return {};
}

Json passJson(const std::optional<ReviewedPass> &pass) {
  if (!pass)
    return nullptr;
  return {{"pass", pass->name.argument},
          {"instance", pass->name.instance},
          {"kind", passKindName(pass->kind)},
          {"in_a", pass->inA},
          {"in_b", pass->inB},
          {"agreement", agreementName(pass->agreement)}};
}

Json originJson(const ReviewedCompile &compile) {
  const std::optional<unsigned> &line = compile.origin.runLine;
  return {{"input", compile.origin.name}, {"run_line", line ? Json(*line) : Json()}};
}

Json loneFindingsJson(const ReviewedCompile &compile, const Run &side,
                      const std::vector<LoneFinding> &findings) {
  Json list = Json::array();
  for (const LoneFinding &lone : findings)
    list.emplace_back(findingJson(lone.finding, compile.origin, side.header.compiler.describe(),
                                  side.header.flags))["other_side_checked"] = lone.otherSideChecked;
  return list;
}

Json entryJson(const ReviewEntry &entry) {
  const ReviewedFunction &function = *entry.function;
  Json json = originJson(*entry.compile);
  json["function"] = function.name;
  json["in_a"] = function.a.has_value();
  json["in_b"] = function.b.has_value();
  json["differs"] = function.differs;
  json["verdict"] = function.verdict;
  json["new_findings"] = loneFindingsJson(*entry.compile, entry.compile->b, function.newFindings);
  json["gone_findings"] = loneFindingsJson(*entry.compile, entry.compile->a, function.goneFindings);
  json["a"] = function.a ? report::costsJson(*function.a) : Json();
  json["b"] = function.b ? report::costsJson(*function.b) : Json();
  json["differs_from"] = Json::object();
  for (const CostRow &row : costTable)
    if (function.differsIn(row.cost))
      json["differs_from"][std::string(row.key)] = passJson(function.since.at(indexOf(row.cost)));
  json["parts_at"] = passJson(function.partsAt);
  json["diff"] = function.diffAtParting ? report::diffJson(*function.diffAtParting) : Json();
  json["passes"] = Json::array();
  for (const ReviewedPass &pass : function.passes)
    json["passes"].push_back(passJson(pass));
  return json;
}

Json withMessage(const ReviewedCompile &compile, const std::string &message) {
  Json json = originJson(compile);
  json["message"] = message;
  return json;
}

Json outputJson(const Review &review) {
  Json json{{"agreement", agreementName(Agreement::Unknown)}, {"lines", nullptr}};
  for (const Agreement agreement : {Agreement::Same, Agreement::Different})
    if (std::ranges::count(review.compiles, agreement, &ReviewedCompile::output) > 0)
      json["agreement"] = agreementName(agreement);
  for (const auto &compile : review.compiles)
    if (compile->outputDiff && json["lines"].is_null())
      json["lines"] = report::changedLinesJson(*compile->outputDiff);
  return json;
}

Json sideJson(const Review &review, Run ReviewedCompile::*side) {
  const auto known = std::ranges::find_if(
      review.compiles, [&](const auto &it) { return !((*it).*side).header.input.name.empty(); });
  Json json = report::runJson(known != review.compiles.end() ? (**known).*side : Run());
  if (!review.folder.empty()) {
    json["input"] = review.folder.string();
    json["flags"] = nullptr;
  }
  return json;
}

} // namespace

std::string reviewText(const Review &review) {
  std::string text;
  for (const Headline &headline : findHeadlines(review))
    text += fmt::format("{}: {}\n{}\n", headline.compile->origin.describe(), headline.title,
                        headline.details);
  const std::vector<ReviewEntry> entries = review.worstFirst();
  const std::size_t listed = text.size();
  for (const ReviewEntry &entry : entries)
    text += functionText(review, entry);
  for (const auto &compile : review.compiles)
    if (compile->outputDiff && !review.folder.empty() &&
        !mayDifferInSpelling(compile->a, compile->b))
      text += compile->origin.describe() + ": Only the output around the code differs.\n";
  for (const auto &[compile, reason] : findUncompared(review))
    text += fmt::format("{}: no result: {}\n", compile->origin.describe(), reason);
  text += text.size() > listed ? "\n" : "";
  text += review.folder.empty() ? detailText(review, entries) : "";
  if (std::ranges::count_if(entries, [](const auto &it) { return it.function->differs; }) > 1)
    text += totalsText(review);
  return fmt::format("{}{}\nA: {}\nB: {}\n", text, summaryOf(review),
                     describeSide(review, &ReviewedCompile::a),
                     describeSide(review, &ReviewedCompile::b));
}

std::string reviewJson(const Review &review) {
  Json json{{"a", sideJson(review, &ReviewedCompile::a)},
            {"b", sideJson(review, &ReviewedCompile::b)},
            {"differs", review.differs()},
            {"output", outputJson(review)}};
  for (const char *list :
       {"new_findings", "gone_findings", "new_failures", "gone_failures", "errors", "functions"})
    json[list] = Json::array();
  for (const ReviewEntry &entry : review.worstFirst()) {
    Json function = entryJson(entry);
    for (const char *list : {"new_findings", "gone_findings"})
      json[list].insert(json[list].end(), function[list].begin(), function[list].end());
    json["functions"].push_back(std::move(function));
  }
  for (const Headline &headline : findHeadlines(review))
    if (headline.function == nullptr)
      json[headline.kind == Headline::Kind::NewFailure ? "new_failures" : "gone_failures"]
          .push_back(withMessage(*headline.compile, headline.sentence));
  for (const auto &[compile, reason] : findUncompared(review))
    json["errors"].push_back(withMessage(*compile, reason));
  json["totals"] = Json::object();
  for (const CostTotal &total : findTotals(review))
    json["totals"][std::string(total.row->key)] = {
        {"a", total.a}, {"b", total.b}, {"worse", total.worse}, {"better", total.better}};
  return report::printed(json);
}

} // namespace mirscope
