#include "driver/run_lines.h"

#include "driver/lit_script.h"
#include "support/shell.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

namespace mirscope {
namespace {

using Words = std::vector<std::string>;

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

/// What a stream or a temporary file holds, as against the test's own text.
struct Feed {
  std::vector<SedEdit> edits;
  std::string filter;
};

class LineReader {
public:
  std::optional<RunLine> read(const LitCommand &script) {
    std::optional<RunLine> found;
    Feed piped;
    for (const ShellCommand &command : splitCommands(script.text)) {
      const Words &words = command.words;
      const auto program = std::ranges::find_if_not(words, isPrefix);
      const Feed standardInput = command.isPiped ? piped : feedOf(command.input);
      if (!found && program != words.end() && isLlc(*program)) {
        const std::string file = fileOf(program + 1, words.end());
        Feed feed = file.empty() ? standardInput : feedOf(file);
        found = {script.line,
                 script.text,
                 flagsOf(program + 1, words.end()),
                 std::move(feed.edits),
                 std::move(feed.filter),
                 std::find(words.begin(), program, "not") != program};
      }
      piped = outputOf(words, standardInput);
      if (!command.output.empty())
        files_[command.output] = piped;
    }
    return found;
  }

private:
  /// The input among the arguments of `llc`; empty for standard input.
  static std::string fileOf(Words::const_iterator word, Words::const_iterator end) {
    if (std::find(word, end, "%s") != end)
      return "%s";
    for (; word != end; ++word)
      if (!word->starts_with('-') && isInput(*word) && word[-1] != "-o")
        return *word;
    return {};
  }

  /// A name with no `%` is taken for the test's own, as people type it in a report.
  Feed feedOf(const std::string &file) const {
    if (const auto made = files_.find(file); made != files_.end())
      return made->second;
    return {.filter = file == "%s" || !file.starts_with('%') ? "" : "the file " + file};
  }

  Feed outputOf(const Words &words, const Feed &standardInput) const {
    if (words.front() == "cat" && words.size() == 2)
      return feedOf(words[1]);
    const std::optional<SedCall> sed = readSedCall(words);
    if (!sed)
      return {.filter = fmt::format("the output of `{}`", fmt::join(words, " "))};
    Feed feed = sed->file.empty() ? standardInput : feedOf(sed->file);
    feed.edits.insert(feed.edits.end(), sed->edits.begin(), sed->edits.end());
    return feed;
  }

  std::map<std::string, Feed> files_;
};

} // namespace

std::vector<RunLine> readRunLines(std::string_view text) {
  std::vector<RunLine> found;
  LineReader reader;
  for (const LitCommand &command : readLitScript(text))
    if (auto line = reader.read(command))
      found.push_back(std::move(*line));
  return found;
}

} // namespace mirscope
