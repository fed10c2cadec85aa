/// Adds to an imported run what the linked LLVM knows of its opcodes, classes and processors.
#pragma once

#include "import/vocabulary.h"
#include "trace/trace.h"

namespace mirscope {

/// Sets the target table and each function's subtarget, and adds a note for all that stays unknown.
/// Of `flags` it reads `-mtriple`, `-mcpu` and `-mattr`; attributes outweigh them, as in `llc`.
void addTargetFacts(Run &run, const Vocabulary &vocabulary, const std::vector<std::string> &flags);

} // namespace mirscope
