/// What `mirscope compare` prints for two passes, and the parts that it shares with two runs.
#pragma once

#include "analysis/compare/pass_compare.h"
#include "report/view.h"

namespace mirscope::report {

std::string comparisonText(const Moment &a, const Moment &b, const PassComparison &comparison);
std::string comparisonJson(const Moment &a, const Moment &b, const PassComparison &comparison);

/// `{"input", "flags", "compiler"}`
Json runJson(const Run &run);
/// `[{"change", "a", "b"}]`
Json changedLinesJson(const TextDiff &diff);
/// `{"form", "pairing", "lines"}`
Json diffJson(const PassComparison &comparison);

} // namespace mirscope::report
