#include "analysis/figures/printed_costs.h"
#include "report/rows.h"
#include "report/table.h"
#include "support/demangle.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string functionsText(const Subject &subject) {
  std::vector<std::string> headings;
  headings.reserve(costTable.size() + 1);
  for (const CostRow &row : costTable)
    headings.push_back(fmt::format(">{}", row.title));
  headings.emplace_back("function");
  Table table(std::move(headings));
  const PrintedCosts inAssembly = readPrintedCosts(subject.run);
  for (const FunctionIndex function : emittedFunctions(subject.run)) {
    const Costs costs = findFinalCosts(subject.run, function, inAssembly);
    std::vector<std::string> cells;
    cells.reserve(costTable.size() + 1);
    for (const std::optional<unsigned> value : costs.values)
      cells.push_back(value ? std::to_string(*value) : "-");
    cells.push_back(demangled(subject.run.function(function).info.name) +
                    (costs.isKernel == true ? "  (kernel)" : ""));
    table.add(std::move(cells));
  }
  return table.text();
}

Json functionsJson(const Subject &subject) {
  const PrintedCosts inAssembly = readPrintedCosts(subject.run);
  Json list = Json::array();
  for (const FunctionIndex function : emittedFunctions(subject.run)) {
    const std::string &name = subject.run.function(function).info.name;
    list.emplace_back(Json{{"function", name}, {"demangled", demangled(name)}})
        .update(costsJson(findFinalCosts(subject.run, function, inAssembly)));
  }
  return list;
}

} // namespace mirscope::report
