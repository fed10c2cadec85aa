#include "driver/run_lines.h"

#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

using Words = std::vector<std::string>;

/// Splits a line into its commands, as a shell would, and drops their redirections.
class CommandSplitter {
public:
  std::vector<Words> split(std::string_view line) {
    while (!line.empty()) {
      const char next = line.front();
      line.remove_prefix(1);
      if (next == '\'' || next == '"')
        line = takeQuoted(line, next);
      else if (next == '\\' && !line.empty())
        line = takeEscaped(line);
      else if (next == '<' || next == '>')
        line = takeRedirection(line);
      else if (next == '|' || next == ';' || next == '&')
        endCommand();
      else if (next == ' ' || next == '\t')
        endWord();
      else
        word_ += next;
    }
    endCommand();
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

  std::string_view takeRedirection(std::string_view rest) {
    if (word_ == "1" || word_ == "2")
      word_.clear();
    endWord();
    consume(rest, "&");
    redirected_ = true;
    return rest;
  }

  void endWord() {
    if (word_.empty())
      return;
    if (!std::exchange(redirected_, false))
      words_.push_back(word_);
    word_.clear();
  }

  void endCommand() {
    endWord();
    if (!words_.empty())
      commands_.push_back(std::exchange(words_, {}));
  }

  std::vector<Words> commands_;
  Words words_;
  std::string word_;
  bool redirected_ = false;
};

/// `llc`, `%llc_dwarf`, `llc-16` or `build/bin/llc`.
bool isLlc(std::string_view word) {
  word.remove_prefix(word.rfind('/') + 1);
  consume(word, "%");
  return consume(word, "llc") && (word.empty() || word.front() == '-' || word.front() == '_');
}

/// What may stand before the program: `not --crash`, `env A=1`.
bool isPrefix(std::string_view word) {
  return word == "not" || word == "env" || word == "--crash" || contains(word, "=");
}

bool isInput(std::string_view word) {
  return word == "-" || (word.starts_with('%') && !word.starts_with("%{")) ||
         word.ends_with(".ll") || word.ends_with(".mir") || word.ends_with(".bc");
}

bool isNegativeNumber(std::string_view word) {
  return word.starts_with('-') && parseNumber<long long>(word).has_value();
}

Words flagsOf(Words::const_iterator word, Words::const_iterator end) {
  Words flags;
  bool mayTakeValue = false;
  for (; word != end; ++word) {
    const bool isFlag = word->starts_with('-') && *word != "-" && !isNegativeNumber(*word);
    const bool afterOutput = mayTakeValue && (flags.back() == "-o" || flags.back() == "--o");
    if (afterOutput || (mayTakeValue && !isFlag && !isInput(*word) && !word->starts_with('@') &&
                        !word->starts_with('%')))
      flags.back() += "=" + *word;
    else if (isFlag || !isInput(*word))
      flags.push_back(*word);
    mayTakeValue = isFlag && !afterOutput && !contains(*word, "=");
    // In `-flag %t %s`, the first is the flag's value and only the second is the input.
    if (mayTakeValue && word + 1 != end && word[1].starts_with("%t") &&
        std::find(word, end, "%s") != end) {
      flags.back() += "=" + *++word;
      mayTakeValue = false;
    }
  }
  std::erase_if(flags, [](std::string_view flag) {
    return flag.starts_with("-o=") || flag.starts_with("--o=");
  });
  return flags;
}

std::optional<Words> llcFlags(std::string_view command) {
  for (const Words &words : CommandSplitter().split(command)) {
    const auto program = std::ranges::find_if_not(words, isPrefix);
    if (program != words.end() && isLlc(*program))
      return flagsOf(program + 1, words.end());
  }
  return std::nullopt;
}

} // namespace

std::vector<RunLine> readRunLines(std::string_view text) {
  constexpr std::string_view keyword = "RUN:";
  // Real commands have some hundreds of bytes.
  constexpr std::size_t maxCommandBytes = 1 << 16;
  std::vector<RunLine> found;
  RunLine current;
  const auto finish = [&] {
    RunLine ended = std::exchange(current, {});
    if (auto flags = ended.text.size() <= maxCommandBytes ? llcFlags(ended.text) : std::nullopt)
      found.push_back({ended.line, std::string(trim(ended.text)), std::move(*flags)});
  };
  std::size_t number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t;#/")));
    if (!consume(line, keyword))
      continue;
    line = trim(line);
    const bool continued = line.ends_with('\\');
    current.line = current.line == 0 ? number : current.line;
    current.text.append(trim(line.substr(0, line.size() - (continued ? 1 : 0)))).push_back(' ');
    if (!continued)
      finish();
  }
  finish();
  return found;
}

} // namespace mirscope
