#include "review/wording.h"

#include "support/demangle.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mirscope {
namespace {

using Kind = Headline::Kind;

Headline headlineOf(const ReviewEntry &entry, const LoneFinding &lone, bool isNew) {
  const Finding &finding = lone.finding;
  const Kind ifNew = finding.severity == Severity::Wrong ? Kind::NewWrong : Kind::NewSuspicious;
  const std::string_view sure = isNew ? "new in B" : "gone in B";
  const std::string_view unsure = isNew ? "in B, not checked in A" : "in A, not checked in B";
  return {isNew ? ifNew : Kind::Gone,
          entry.compile,
          entry.function,
          fmt::format("{}: {}: {} on {}", lone.otherSideChecked ? sure : unsure,
                      severityName(finding.severity), lone.pass, demangled(finding.function)),
          finding.message,
          detailsText(finding)};
}

/// What llc says of a refusal comes on the line after our own.
std::string briefly(const ReviewedCompile &compile, std::string_view message) {
  if (!consume(message, compile.origin.name + ": "))
    consume(message, std::filesystem::path(compile.origin.name).filename().string() + ": ");
  const std::vector<std::string_view> lines = split(message, '\n');
  if (lines.size() > 1 && lines[0].ends_with(':'))
    return fmt::format("{} {}", lines[0], lines[1]);
  return std::string(message.substr(0, message.find('\n')));
}

} // namespace

std::vector<Headline> findHeadlines(const Review &review) {
  std::vector<Headline> headlines;
  for (const ReviewEntry &entry : review.worstFirst()) {
    for (const LoneFinding &lone : entry.function->newFindings)
      headlines.push_back(headlineOf(entry, lone, true));
    for (const LoneFinding &lone : entry.function->goneFindings)
      headlines.push_back(headlineOf(entry, lone, false));
  }
  for (const auto &compile : review.compiles) {
    const bool isNew = failureOf(compile->a).empty();
    if (!review.hasTwoSides || isNew == failureOf(compile->b).empty())
      continue;
    const std::string sentence = briefly(*compile, failureOf(isNew ? compile->b : compile->a));
    headlines.push_back({isNew ? Kind::NewFailure : Kind::GoneFailure, compile.get(), nullptr,
                         isNew ? "fails only in B" : "fails only in A", sentence,
                         fmt::format("  {}\n", sentence)});
  }
  std::ranges::stable_sort(headlines, {}, &Headline::kind);
  return headlines;
}

std::vector<std::pair<const ReviewedCompile *, std::string>> findUncompared(const Review &review) {
  std::vector<std::pair<const ReviewedCompile *, std::string>> list;
  for (const auto &compile : review.compiles) {
    const std::string &failure = failureOf(compile->a);
    if (!compile->error.empty())
      list.emplace_back(compile.get(), briefly(*compile, compile->error));
    else if (!failure.empty() && (!review.hasTwoSides || !failureOf(compile->b).empty()) &&
             !compile->isMeantToFail)
      list.emplace_back(compile.get(),
                        (review.hasTwoSides ? "both fail: " : "") + briefly(*compile, failure));
  }
  return list;
}

std::vector<CostTotal> findTotals(const Review &review) {
  std::vector<CostTotal> totals;
  const std::vector<ReviewEntry> entries = review.worstFirst();
  for (const CostRow &row : costTable) {
    CostTotal total{&row};
    for (const auto &[compile, function] : entries)
      if (function->differsIn(row.cost)) {
        total.a += *(*function->a)[row.cost];
        total.b += *(*function->b)[row.cost];
        total.worse += function->worsening(row.cost) > 0 ? 1 : 0;
        total.better += function->gains(row.cost) ? 1 : 0;
      }
    if (total.a + total.b > 0)
      totals.push_back(total);
  }
  return totals;
}

std::string costCell(const ReviewedFunction &function, Cost cost, std::string_view arrow) {
  const std::optional<unsigned> a = function.a ? (*function.a)[cost] : std::nullopt;
  const std::optional<unsigned> b = function.b ? (*function.b)[cost] : std::nullopt;
  const auto text = [](std::optional<unsigned> value) {
    return value ? std::to_string(*value) : "?";
  };
  if (function.a && function.b && a != b)
    return fmt::format("{} {} {}", text(a), arrow, text(b));
  return a || b ? text(a ? a : b) : "";
}

std::string sinceText(const ReviewedFunction &function, Cost cost) {
  const std::optional<ReviewedPass> &pass = function.since.at(indexOf(cost));
  return pass ? "from " + pass->label : "only in the assembly";
}

std::string summaryOf(const Review &review) {
  std::size_t functions = 0;
  std::size_t differing = 0;
  std::size_t elsewhere = 0;
  std::size_t added = 0;
  std::size_t gone = 0;
  for (const auto &compile : review.compiles) {
    elsewhere += compile->outputDiff ? 1 : 0;
    for (const ReviewedFunction &function : compile->functions) {
      ++functions;
      differing += function.differs ? 1 : 0;
      added += function.newFindings.size();
      gone += function.goneFindings.size();
    }
  }
  const std::size_t compiles = review.compiles.size();
  std::string text = counted(functions, "function");
  if (compiles != 1)
    text += " in " + counted(compiles, "compile");
  const std::size_t left = findUncompared(review).size();
  if (review.hasTwoSides && !review.differs() && left < compiles)
    text += ", with no difference";
  else if (review.differs())
    text += fmt::format(", of which {} differ{}. Findings: {} new, {} gone", differing,
                        differing == 1 ? "s" : "", added, gone);
  const std::vector<Headline> headlines = findHeadlines(review);
  if (const auto failures = std::ranges::count(headlines, Kind::NewFailure, &Headline::kind))
    text += fmt::format(". Only B fails on {}", counted(failures, "compile"));
  if (elsewhere > 0 && compiles > 1)
    text += fmt::format(". In {}, only the output around the code differs",
                        counted(elsewhere, "compile"));
  if (left > 0)
    text += fmt::format(". {} gave no result", counted(left, "compile"));
  if (review.unreached > 0)
    text += fmt::format(". It was stopped with {} to go", counted(review.unreached, "compile"));
  return text + ".";
}

std::string describeSide(const Review &review, Run ReviewedCompile::*side) {
  for (const auto &compile : review.compiles) {
    const RunHeader &header = ((*compile).*side).header;
    if (review.isOfOneCompile())
      return fmt::format("{} {} ({})", header.input.name, fmt::join(header.flags, " "),
                         header.compiler.describe());
    if (const std::string &added = side == &ReviewedCompile::a ? review.addedToA : review.addedToB;
        !header.compiler.version.empty())
      return header.compiler.describe() + (added.empty() ? "" : " with " + added);
  }
  return "nothing was compiled";
}

} // namespace mirscope
