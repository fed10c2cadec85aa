/// The one way in: any input that the user names becomes a trace here.
#pragma once

#include "driver/request.h"

namespace mirscope {

/// Reads a trace, imports a log, or runs the compiler, as the input needs. The result has at least
/// one run. Bad usage or input throws `UserError`; a compiler that fails does not, and leaves the
/// passes before the failure and its cause in `Run::outcome`.
Trace load(const Request &request, const Observer &observer = {});

/// The files that `load` would read or run.
std::vector<std::filesystem::path> filesRead(const Request &request);

} // namespace mirscope
