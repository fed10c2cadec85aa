/// Each of these declares one command's options, in the file of that name.
#pragma once

#include "cli/options.h"

namespace mirscope::cli {

Action declareOpen(Options &options);
Action declareRecord(Options &options);
Action declareFix(Options &options);
Action declareShow(Options &options);
Action declareCheck(Options &options);
Action declareCompare(Options &options);
Action declareReduce(Options &options);
/// For `llvm-reduce` to call.
Action declareReduceStep(Options &options);
Action declareExport(Options &options);
Action declareScreenshot(Options &options);

} // namespace mirscope::cli
