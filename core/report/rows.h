/// How the views name a row, so that they all agree.
#pragma once

#include "analysis/figures/costs.h"
#include "analysis/figures/sources.h"
#include "analysis/tokens.h"
#include "report/view.h"

namespace mirscope::report {

/// Indented under its label, and further inside a bundle.
std::string indentedText(const Listing &listing, Row row, TextStyle style = TextStyle::Compact);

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
