/// All that a page shows, for its script to draw. `assets/page/types.d.ts` describes each field.
#pragma once

#include "export/scope.h"
#include "support/json_writer.h"

namespace mirscope::exports {

/// As JSON.
void writePageData(JsonWriter &out, const Subject &subject);

} // namespace mirscope::exports
