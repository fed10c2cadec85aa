#include "export/command.h"

#include "support/shell.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::exports {

std::string commandOf(const RunHeader &header) {
  if (header.compiler.origin == Compiler::Origin::Unknown)
    return {};
  const std::string input = (header.input.name.starts_with('-') ? "./" : "") + header.input.name;
  std::vector<std::string> words{header.compiler.path.empty() ? "llc" : header.compiler.path,
                                 input};
  if (header.fix)
    words = {"mirscope", "fix",    header.fix->name,
             input,      "--mode", std::string(fixModeName(header.fix->mode)),
             "--"};
  words.insert(words.end(), header.flags.begin(), header.flags.end());
  return shellWords(words);
}

std::string runLineOf(InputKind kind, const std::vector<std::string> &flags) {
  return fmt::format("RUN: llc -x {} {} -o - %s", kind == InputKind::Mir ? "mir" : "ir",
                     replaceAll(shellWords(flags), "%", "%%"));
}

} // namespace mirscope::exports
