/// Cuts IR or MIR of any release down to one function and what it refers to, by its text.
///
/// Comments, `module asm`, the name of the source, and the compile unit's lists of globals and
/// types all go. Metadata keeps its numbers, as machine code refers to it by them.
#pragma once

#include <string>
#include <string_view>

namespace mirscope::exports {

/// Among them are a test's own RUN and CHECK lines.
std::string withoutCommentLines(std::string_view code);

std::string narrowIr(std::string_view module, std::string_view function);

std::string narrowMir(std::string_view file, std::string_view function);

} // namespace mirscope::exports
