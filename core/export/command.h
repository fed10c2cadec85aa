/// The command that makes a run again.
#pragma once

#include "trace/trace.h"

namespace mirscope::exports {

/// `llc -mcpu=gfx908 k.ll`, or `mirscope fix agpr-copy k.mir --mode off -- ...`. Empty where no
/// compiler was run.
std::string commandOf(const RunHeader &header);

/// `RUN: llc -x mir FLAGS -o - %s`. The language is named, so that the file may have any name.
std::string runLineOf(InputKind kind, const std::vector<std::string> &flags);

} // namespace mirscope::exports
