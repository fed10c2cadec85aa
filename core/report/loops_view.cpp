#include "analysis/figures/loops.h"
#include "report/rows.h"
#include "report/table.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string loopsText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const std::vector<LoopFigures> loops = findLoops(listing, subject.view.banks());
  if (loops.empty())
    return subject.heading() + ": no loops\n";
  std::vector<std::string> headings{"loop"};
  for (const LoopColumn &column : loopColumns)
    headings.push_back(fmt::format(">{}", column.title));
  Table table(std::move(headings));
  for (const LoopFigures &loop : loops) {
    std::vector<std::string> cells{listing.block(loop.header).name()};
    for (const LoopColumn &column : loopColumns)
      cells.push_back(std::to_string(loop.*column.figure));
    table.add(std::move(cells));
  }
  return fmt::format("{}: {}\n{}\n{}\n", subject.heading(), counted(loops.size(), "loop"),
                     table.text(), loopsLegend);
}

Json loopsJson(const Subject &subject) {
  const Listing &listing = subject.view.after();
  Json out = Json::array();
  for (const LoopFigures &loop : findLoops(listing, subject.view.banks())) {
    Json &entry = out.emplace_back(Json{{"header", listing.block(loop.header).name()}});
    for (const LoopColumn &column : loopColumns)
      entry[std::string(column.key)] = loop.*column.figure;
  }
  return out;
}

} // namespace mirscope::report
