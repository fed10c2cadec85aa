/// Names the functions of the running program, from its own symbol table.
///
///   0x55d0c1e04a17    SplitEditor::buildCopy
///
/// A function that was inlined has no name of its own, and a stripped program has no names at all.
#pragma once

#include <cstdint>
#include <string>

namespace mirscope::capture {

/// Without parameters, template arguments, and the namespaces of LLVM. Empty where unknown. The
/// result lives as long as the process.
const std::string &functionAt(std::uintptr_t address);

} // namespace mirscope::capture
