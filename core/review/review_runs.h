/// Reviews runs that are in memory.
#pragma once

#include "review/review.h"

namespace mirscope {

struct ReviewDetail {
  /// Also goes through the passes of a function whose final code is the same.
  bool everyFunction = false;
  /// Keeps `ReviewedFunction::passes` and `diffAtParting`.
  bool keepsPasses = false;
  bool keepsFinalDiff = false;
  /// Only this function's part of the outputs counts.
  std::optional<std::string> function;
  unsigned threads = 1;
};

/// Which functions end otherwise, by the outputs alone. Empty unless both are whole, and name the
/// same functions.
std::optional<ReviewedCompile> reviewOutputs(const Run &a, const Run &b,
                                             const ReviewDetail &detail);

ReviewedCompile reviewRuns(const Run &a, const Run &b, const ReviewDetail &detail,
                           const std::stop_token &stop = {});

/// The costs of each function, as side A. A run without passes has those that its output shows.
ReviewedCompile surveyRun(const Run &run, const std::stop_token &stop = {});

} // namespace mirscope
