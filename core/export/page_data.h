/// All that a page shows, for its script to draw. `assets/page/types.d.ts` describes each field.
///
/// The page holds the steps of a fix, those of a small pass that has a stop, and any that a stop
/// names. A fix with very many steps keeps those nearest to the first decision that differs.
#pragma once

#include "export/scope.h"
#include "support/json_writer.h"

namespace mirscope::exports {

/// As JSON.
void writePageData(JsonWriter &out, const Subject &subject);

} // namespace mirscope::exports
