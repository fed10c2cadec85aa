/// What of a trace may leave the machine in an export.
///
///   /home/me/llvm/build/bin/llc                  llc
///   source_filename = "/home/me/k.hip"           source_filename = "k.hip"
///
/// A string that the program itself holds, such as the `__FILE__` of an assertion, stays.
#pragma once

#include "review/review.h"

namespace mirscope::exports {

/// Without the folders of the compiler and the source. With `function`, the input and the messages
/// also lose what that function does not refer to. Positions stay as they are.
Trace publicPart(Trace trace, const std::optional<std::string> &function);

/// Inputs are named from the folder that was reviewed.
Review publicPart(Review review);

/// In a message, a path that ends in one of `names` may hold spaces. Any other ends at one.
std::string withoutFolders(std::string_view text, const std::vector<std::string> &names = {});

/// For IR or MIR: drops the folders of the module's name and of its debug information.
std::string withoutSourceFolders(std::string_view code);

} // namespace mirscope::exports
