/// How the views name a row, so that they all agree.
#pragma once

#include "analysis/figures/costs.h"
#include "analysis/figures/sources.h"
#include "analysis/tokens.h"
#include "report/view.h"
#include "support/json_writer.h"

namespace mirscope::report {

/// Indented under its label, and further inside a bundle.
std::string indentedText(const Listing &listing, Row row, TextStyle style = TextStyle::Compact);

/// These write the fields of an object that the functions below give whole.
JsonWriter &writeRow(JsonWriter &out, const Listing &listing, Row row);
JsonWriter &writePlace(JsonWriter &out, const Subject &subject);
JsonWriter &writeSource(JsonWriter &out, const SourceName &name);
template <class Dwords> void writeBanks(JsonWriter &out, const PerBank<Dwords> &dwords) {
  out.field("sgpr", dwords.sgpr)
      .field("vgpr", dwords.vgpr)
      .field("agpr", dwords.agpr)
      .field("av", dwords.av);
}

/// `{"row", "block", "id", "text"}`, with exact MIR. A label has a null id.
Json rowJson(const Listing &listing, Row row);

/// `{"function", "pass", "instance", "side"}`.
Json placeJson(const Subject &subject);

/// `{"row": ...}` or null.
Json optionalRowJson(const Listing &listing, std::optional<Row> row);

/// `{"sgpr", "vgpr", "agpr", "av"}`
Json banksJson(const PerBank<unsigned> &dwords);

/// `{"file", "line", "variable"}`, each null where unknown.
Json sourceJson(const SourceName &name);

/// `kernel`, and each cost under its key.
Json costsJson(const Costs &costs);

/// Indented, with a newline at the end.
std::string printed(const Json &json);

} // namespace mirscope::report
