/// What MIR of another release needs before the linked LLVM can run passes on it.
#pragma once

#include "trace/trace.h"

namespace mirscope {

/// A clause for each kind of change that is known to be needed, such as `delete savePoint (line
/// 9)`.
std::vector<std::string> neededChanges(std::string_view mir);

/// What the line that LLVM quotes in `complaint` has of a release after 22, such as "a float
/// literal in the new form".
std::optional<std::string_view> laterSpelling(std::string_view complaint);

/// An INLINEASM operand gives its register class as a number that changes between releases, and as
/// a name in a comment. Where the linked LLVM would take a number for another class than the
/// comment names, a sentence that says so and gives the right number.
std::optional<std::string> checkInlineAsmClasses(const Input &mir);

} // namespace mirscope
