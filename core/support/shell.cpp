#include "support/shell.h"

#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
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

class CommandSplitter {
public:
  std::vector<ShellCommand> split(std::string_view line) {
    while (!line.empty()) {
      const char next = line.front();
      line.remove_prefix(1);
      if (next == '\'' || next == '"')
        line = takeQuoted(line, next);
      else if (next == '\\' && !line.empty())
        line = takeEscaped(line);
      else if (next == '<' || next == '>')
        line = takeRedirection(line, next);
      else if (next == '|' || next == ';' || next == '&')
        endCommand(next == '|' && !consume(line, "|"));
      else if (next == ' ' || next == '\t')
        endWord();
      else
        word_ += next;
    }
    endCommand(false);
    return std::move(commands_);
  }

private:
  std::string_view takeQuoted(std::string_view rest, char quote) {
    const std::string_view inside = rest.substr(0, rest.find(quote));
    word_ += inside;
    return rest.substr(std::min(rest.size(), inside.size() + 1));
  }

  std::string_view takeEscaped(std::string_view rest) {
    word_ += rest.front();
    return rest.substr(1);
  }

  std::string_view takeRedirection(std::string_view rest, char arrow) {
    const bool ofErrors = word_ == "2";
    if (word_ == "1" || ofErrors)
      word_.clear();
    endWord();
    consume(rest, ">");
    std::string *stream = arrow == '<' ? &command_.input : &command_.output;
    redirected_ = consume(rest, "&") || ofErrors ? &discarded_ : stream;
    return rest;
  }

  void endWord() {
    if (word_.empty())
      return;
    if (std::string *stream = std::exchange(redirected_, nullptr))
      *stream = word_;
    else
      command_.words.push_back(word_);
    word_.clear();
  }

  void endCommand(bool nextIsPiped) {
    endWord();
    if (!command_.words.empty())
      commands_.push_back(std::exchange(command_, {.isPiped = nextIsPiped}));
  }

  std::vector<ShellCommand> commands_;
  ShellCommand command_;
  std::string word_;
  std::string discarded_;
  /// Where the next word goes, if not among the words.
  std::string *redirected_ = nullptr;
};

} // namespace

std::string shellWords(const std::vector<std::string> &words) {
  std::string text;
  for (const std::string &word : words)
    text.append(text.empty() ? "" : " ").append(quote(word));
  return text;
}

std::vector<ShellCommand> splitCommands(std::string_view line) {
  return CommandSplitter().split(line);
}

} // namespace mirscope
