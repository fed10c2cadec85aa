#include "driver/flag_safety.h"

#include "trace/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace mirscope {
namespace {

using namespace std::string_view_literals;

/// A flag that has one of these among the words of its name is dropped.
constexpr std::array outwardWords{
    "binary"sv,    "callback"sv, "cmd"sv,    "command"sv, "config"sv,   "db"sv,     "dir"sv,
    "directory"sv, "dot"sv,      "dotcfg"sv, "dotfile"sv, "dump"sv,     "exe"sv,    "file"sv,
    "filename"sv,  "files"sv,    "folder"sv, "graph"sv,   "graphviz"sv, "help"sv,   "lib"sv,
    "library"sv,   "log"sv,      "model"sv,  "out"sv,     "outfile"sv,  "output"sv, "path"sv,
    "plugin"sv,    "plugins"sv,  "prefix"sv, "profile"sv, "program"sv,  "replay"sv, "save"sv,
    "script"sv,    "summary"sv,  "temps"sv,  "tool"sv,    "view"sv,     "viewer"sv, "write"sv};

/// Whole names that reach outside without saying so.
constexpr std::array outwardNames{"h"sv,
                                  "version"sv,
                                  "exec-on-ir-change"sv,
                                  "time-trace"sv,
                                  "codegen-data-generate"sv,
                                  "debugify-export"sv,
                                  "use-ctx-profile"sv,
                                  "wholeprogramdevirt-skip"sv};

/// Names that only sound as if they did.
constexpr std::array harmlessNames{"code-model"sv, "relocation-model"sv, "exception-model"sv,
                                   "thread-model"sv, "float-abi"sv};

/// Their values may hold any character, as they are lists or patterns and never paths.
constexpr std::array patternNames{
    "pass-remarks"sv,  "pass-remarks-missed"sv, "pass-remarks-analysis"sv, "passes"sv, "p"sv,
    "debug-counter"sv, "filter-print-funcs"sv};

constexpr std::array passListNames{"run-pass"sv, "passes"sv, "p"sv};

template <std::size_t Size>
bool among(const std::array<std::string_view, Size> &names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool hasOutwardWord(std::string_view text) {
  std::string words(text);
  for (char &c : words)
    c = isWordCharacter(c) ? static_cast<char>(std::tolower(c)) : '-';
  return std::ranges::any_of(split(words, '-'),
                             [](std::string_view word) { return among(outwardWords, word); });
}

bool isPlain(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(
      text, [&](char c) { return isWordCharacter(c) || contains(punctuation, {&c, 1}); });
}

bool isHarmlessName(std::string_view name) {
  if (among(harmlessNames, name))
    return true;
  // `-I` takes its folder with no `=`, and `-o` has been seen to.
  return !name.empty() && isPlain(name, "-_.") && name != "o" && !name.starts_with('I') &&
         name != "load" && !name.starts_with("load-pass") && !among(outwardNames, name) &&
         !hasOutwardWord(name);
}

bool isHarmlessValue(std::string_view name, std::string_view value) {
  if (name == "print-changed")
    return value.empty() || value == "quiet";
  if (among(passListNames, name) && hasOutwardWord(value))
    return false;
  return among(patternNames, name) || (isPlain(value, "-_+,.:=") && !contains(value, ".."));
}

} // namespace

Flag splitFlag(std::string_view word) {
  if (!consume(word, "--") && !consume(word, "-"))
    return {};
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos)
    return {word};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

bool isHarmless(std::string_view word) {
  const auto [name, value] = splitFlag(word);
  return !name.starts_with('-') && isHarmlessName(name) &&
         isHarmlessValue(name, value.value_or(""));
}

} // namespace mirscope
