/// One moment of a trace as the page draws it: the results of a `PassView`, moved from the rows of
/// a listing to the shared lines. `assets/page/types.d.ts` describes each field.
///
/// Long lists hold differences between neighbours, which compress far better than the values.
#pragma once

#include "analysis/pass_view.h"
#include "export/page_tables.h"

namespace mirscope::exports {

/// Before and after alone for IR and assembly, and every column for MIR.
Json frameJson(const FunctionTrace &function, PassIndex pass, const PassView &view,
               PageTables &tables);

} // namespace mirscope::exports
