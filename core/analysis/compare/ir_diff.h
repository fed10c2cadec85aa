/// What an IR pass changed, as a diff of the function's text. A value or block that only got
/// another number is no change; see `text_diff.h`.
#pragma once

#include "analysis/compare/text_diff.h"
#include "trace/pass.h"

namespace mirscope {

/// None for null.
Lines irLines(const IrRef &ir);

/// With no `before`, as for the input, nothing counts as changed.
TextDiff findIrDiff(const IrRef &before, const IrRef &after);

/// `412 instructions (+96), 19 PHIs (+15)`. `before` may be null.
std::string describeIrCounts(const IrRef &before, const IrText &after);

} // namespace mirscope
