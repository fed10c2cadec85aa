/// What of a trace may leave the machine in an export.
///
///   /home/me/llvm/build/bin/llc                  llc
///   source_filename = "/home/me/k.hip"           source_filename = "k.hip"
///
/// A string that the program itself holds, such as the `__FILE__` of an assertion, stays.
#pragma once

#include "trace/trace.h"

namespace mirscope::exports {

/// Without the folders of the compiler and the source. With `function`, the input and the messages
/// also lose what that function does not refer to. Positions stay as they are.
Trace publicPart(Trace trace, const std::optional<std::string> &function);

/// For IR or MIR: drops the folders of the module's name and of its debug information.
std::string withoutSourceFolders(std::string_view code);

} // namespace mirscope::exports
