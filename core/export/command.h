/// Commands as text that a shell reads back as the same words.
#pragma once

#include "trace/trace.h"

namespace mirscope::exports {

/// Quotes only the words that need it.
std::string shellWords(const std::vector<std::string> &words);

/// `llc -mcpu=gfx908 k.ll`, or `mirscope fix agpr-copy k.mir --mode off -- ...`. Empty where no
/// compiler was run.
std::string commandOf(const RunHeader &header);

} // namespace mirscope::exports
