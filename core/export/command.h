/// The command that makes a run again.
#pragma once

#include "trace/trace.h"

namespace mirscope::exports {

/// `llc -mcpu=gfx908 k.ll`, or `mirscope fix agpr-copy k.mir --mode off -- ...`. Empty where no
/// compiler was run.
std::string commandOf(const RunHeader &header);

} // namespace mirscope::exports
