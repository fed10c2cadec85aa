#include "export/command.h"

#include <algorithm>

namespace mirscope::exports {
namespace {

bool isPlain(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view("_-+=,./:@").find(static_cast<char>(letter)) != std::string_view::npos;
}

std::string quote(const std::string &word) {
  if (!word.empty() && std::ranges::all_of(word, isPlain))
    return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string(R"('"'"')") : std::string(1, letter);
  return quoted + "'";
}

} // namespace

std::string shellWords(const std::vector<std::string> &words) {
  std::string text;
  for (const std::string &word : words)
    text.append(text.empty() ? "" : " ").append(quote(word));
  return text;
}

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
