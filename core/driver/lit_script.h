/// The commands of a lit test, as lit would hand them to a shell but for `%s` and `%t`.
///
///   ; DEFINE: %{llc} = llc -mcpu=gfx908
///   ; RUN: %if asserts %{ %{llc} < %s %}                llc -mcpu=gfx908 < %s
///
/// A backslash at its end continues a line, and `END.` ends the script. Every condition is taken to
/// hold, as a command that one build of LLVM runs is worth running.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mirscope {

struct LitCommand {
  /// Where it begins in the file, from 1.
  std::size_t line = 0;
  std::string text;
};

std::vector<LitCommand> readLitScript(std::string_view text);

} // namespace mirscope
