/// Adds to a stored trace what the release that saved it did not record.
#pragma once

#include "trace/trace.h"

namespace mirscope {

/// For a run whose operands have no roles: asks the linked LLVM for them, and marks the pass in
/// which the compiler first reported an error.
void upgrade(Trace &trace);

} // namespace mirscope
