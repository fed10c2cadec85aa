/// Commands as a shell writes and reads them. Nothing is run or expanded.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mirscope {

/// Quotes only the words that need it.
std::string shellWords(const std::vector<std::string> &words);

struct ShellCommand {
  /// Without the redirections.
  std::vector<std::string> words;
  /// The files after `<` and `>`; empty where there is none.
  std::string input;
  std::string output;
  /// Whether it reads what the command before it writes.
  bool isPiped = false;
};

std::vector<ShellCommand> splitCommands(std::string_view line);

} // namespace mirscope
