#include "report/rows.h"

#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

template <class Fill> Json objectOf(Fill fill) {
  JsonWriter out;
  out.object([&] { fill(out); });
  return Json::parse(out.text());
}

} // namespace

std::string indentedText(const Listing &listing, Row row, TextStyle style) {
  const Instr *instr = listing.instr(row);
  if (instr == nullptr)
    return rowText(listing, row, style);
  return (instr->insideBundle() ? "    " : "  ") + rowText(listing, row, style);
}

JsonWriter &writeRow(JsonWriter &out, const Listing &listing, Row row) {
  const Instr *instr = listing.instr(row);
  out.field("row", row)
      .field("block", listing.block(listing.blockOf(row)).name())
      .field("id", instr != nullptr ? std::optional(instr->id()) : std::nullopt)
      .field("text", rowText(listing, row, TextStyle::Exact));
  return instr != nullptr ? out.fieldUnlessEmpty("variable", instr->variable()) : out;
}

JsonWriter &writePlace(JsonWriter &out, const Subject &subject) {
  const PassName &name =
      subject.function().pass(subject.beforePass.value_or(subject.passIndex)).name;
  return out.field("function", subject.function().info.name)
      .field("pass", name.argument)
      .field("instance", name.instance)
      .field("side", subject.beforePass ? "before" : "after");
}

JsonWriter &writeSource(JsonWriter &out, const SourceName &name) {
  return out.field("file", name.line != 0 ? std::optional(name.file) : std::nullopt)
      .field("line", name.line != 0 ? std::optional(name.line) : std::nullopt)
      .field("variable", name.variable.empty() ? std::nullopt : std::optional(name.variable));
}

Json rowJson(const Listing &listing, Row row) {
  return objectOf([&](JsonWriter &out) { writeRow(out, listing, row); });
}

Json optionalRowJson(const Listing &listing, std::optional<Row> row) {
  return row ? rowJson(listing, *row) : Json();
}

Json placeJson(const Subject &subject) {
  return objectOf([&](JsonWriter &out) { writePlace(out, subject); });
}

Json banksJson(const PerBank<unsigned> &dwords) {
  return objectOf([&](JsonWriter &out) { writeBanks(out, dwords); });
}

Json sourceJson(const SourceName &name) {
  return objectOf([&](JsonWriter &out) { writeSource(out, name); });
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
