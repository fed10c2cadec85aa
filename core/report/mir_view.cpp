#include "report/rows.h"

#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string mirText(const Subject &subject) {
  const PassRun &pass = subject.view.pass();
  std::string out;
  for (const AssemblyLine &line : pass.assembly)
    out += line.text + '\n';
  if (!out.empty())
    return out;
  return !pass.mir && pass.ir ? pass.ir->text : printBody(subject.view.after().snapshot(), true);
}

Json mirJson(const Subject &subject) {
  const Listing &listing = subject.view.after();
  Json out = placeJson(subject);
  out["text"] = mirText(subject);
  Json &rows = out["rows"] = Json::array();
  for (Row row{}; row < listing.end(); ++row)
    rows.push_back(rowJson(listing, row));
  return out;
}

} // namespace mirscope::report
