/// What `mirscope compare` prints: where two runs part with the diff there, or two passes' diff.
#pragma once

#include "analysis/compare/output_compare.h"

#include <span>

namespace mirscope::report {

std::string comparisonText(const Run &a, const Run &b,
                           std::span<const FunctionComparison> functions,
                           const OutputComparison &output);
std::string comparisonJson(const Run &a, const Run &b,
                           std::span<const FunctionComparison> functions,
                           const OutputComparison &output);

std::string comparisonText(const Moment &a, const Moment &b, const PassComparison &comparison);
std::string comparisonJson(const Moment &a, const Moment &b, const PassComparison &comparison);

} // namespace mirscope::report
