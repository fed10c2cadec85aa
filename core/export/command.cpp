#include "export/command.h"

#include "support/shell.h"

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

} // namespace mirscope::exports
