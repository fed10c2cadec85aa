#include "review/review.h"

#include <algorithm>

namespace mirscope {
namespace {

auto gravityOf(const ReviewEntry &entry) {
  const ReviewedFunction &function = *entry.function;
  std::array<std::int64_t, costTable.size()> costs{};
  for (const CostRow &row : costTable)
    costs.at(indexOf(row.cost)) = function.worsening(row.cost);
  const bool isWrong = std::ranges::any_of(function.newFindings, [](const LoneFinding &it) {
    return it.finding.severity == Severity::Wrong;
  });
  return std::tuple(isWrong, !function.newFindings.empty(), function.differs, costs);
}

} // namespace

const std::string &failureOf(const Run &run) {
  return run.outcome.message.empty() ? run.gap : run.outcome.message;
}

bool ReviewedCompile::differs() const {
  return output == Agreement::Different || failureOf(a).empty() != failureOf(b).empty() ||
         std::ranges::any_of(functions, &ReviewedFunction::differs);
}

bool Review::differs() const {
  return hasTwoSides && std::ranges::any_of(compiles, &ReviewedCompile::differs);
}

std::vector<ReviewEntry> Review::worstFirst() const {
  std::vector<ReviewEntry> entries;
  for (const auto &compile : compiles)
    for (const ReviewedFunction &function : compile->functions)
      entries.push_back({compile.get(), &function});
  std::ranges::stable_sort(entries, std::greater(), gravityOf);
  return entries;
}

} // namespace mirscope
