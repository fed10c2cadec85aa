/// Runs the user's own `llc`, of any release from 15 on, and imports what it prints.
///
/// `-print-changed` gives the machine passes, the analyses among them, and `-print-after` the IR
/// passes. That `llc` is also asked for its version, for its pipeline, and to print MIR as it read
/// it. The linked LLVM only ever describes opcodes and processors here; it runs no pass.
#pragma once

#include "driver/request.h"

namespace mirscope {

/// Runs `Request::llc`. Throws a `UserError` where that cannot be started, or refuses the flags or
/// the input. A crash, a hang or a stop keeps the passes so far.
Trace runExternalLlc(const Request &request, const Input &input, const Observer &observer);

/// Asks `Request::llc` for its version. Throws a `UserError` where that is no `llc`.
Compiler identifyLlc(const Request &request);

} // namespace mirscope
