#include "report/rows.h"

#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string indentedText(const Listing &listing, Row row, TextStyle style) {
  const Instr *instr = listing.instr(row);
  if (instr == nullptr)
    return rowText(listing, row, style);
  return (instr->insideBundle() ? "    " : "  ") + rowText(listing, row, style);
}

Json rowJson(const Listing &listing, Row row) {
  const Instr *instr = listing.instr(row);
  Json json{{"row", row},
            {"block", listing.block(listing.blockOf(row)).name()},
            {"id", instr != nullptr ? Json(instr->id()) : Json()},
            {"text", rowText(listing, row, TextStyle::Exact)}};
  if (instr != nullptr && !instr->variable().empty())
    json["variable"] = instr->variable();
  return json;
}

Json optionalRowJson(const Listing &listing, std::optional<Row> row) {
  return row ? rowJson(listing, *row) : Json();
}

Json placeJson(const Subject &subject) {
  const PassName &name =
      subject.function().pass(subject.beforePass.value_or(subject.passIndex)).name;
  return {{"function", subject.function().info.name},
          {"pass", name.argument},
          {"instance", name.instance},
          {"side", subject.beforePass ? "before" : "after"}};
}

Json banksJson(const PerBank<unsigned> &dwords) {
  return {{"sgpr", dwords.sgpr}, {"vgpr", dwords.vgpr}, {"agpr", dwords.agpr}, {"av", dwords.av}};
}

Json sourceJson(const SourceName &name) {
  return {{"file", name.line != 0 ? Json(name.file) : Json()},
          {"line", name.line != 0 ? Json(name.line) : Json()},
          {"variable", name.variable.empty() ? Json() : Json(name.variable)}};
}

Json costsJson(const Costs &costs) {
  Json json{{"kernel", costs.isKernel ? Json(*costs.isKernel) : Json()}};
  for (const CostRow &row : costTable)
    json[std::string(row.key)] = costs[row.cost] ? Json(*costs[row.cost]) : Json();
  json["printed"] = costs.arePrinted;
  return json;
}

std::string printed(const Json &json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace mirscope::report
