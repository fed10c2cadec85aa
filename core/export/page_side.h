/// One state of a function as the page draws it: the views of one side of a `Sides`, by row. Most
/// states are the later side of one frame and the earlier of the next, and are stored once.
///
/// Long lists hold differences between neighbours, which compress far better than the values.
#pragma once

#include "analysis/sides/sides.h"
#include "export/page_tables.h"

namespace mirscope::exports {

using Numbers = std::vector<int>;

Numbers differences(Numbers values);

/// Its fields.
void writeState(JsonWriter &out, const Sides &sides, Side side, PageTables &tables);

} // namespace mirscope::exports
