/// Each of these declares one command's options, in the file of that name.
#pragma once

#include "cli/options.h"

namespace mirscope::cli {

[[gnu::weak]] Action declareOpen(Options &options);
[[gnu::weak]] Action declareRecord(Options &options);
[[gnu::weak]] Action declareFix(Options &options);
[[gnu::weak]] Action declareShow(Options &options);
[[gnu::weak]] Action declareCheck(Options &options);
[[gnu::weak]] Action declareCompare(Options &options);
[[gnu::weak]] Action declareExport(Options &options);
[[gnu::weak]] Action declareScreenshot(Options &options);

} // namespace mirscope::cli
