#include "driver/flag_safety.h"

#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace mirscope {
namespace {

/// A flag that has one of these among the words of its name is dropped, with or without a value:
/// without one, it would take the next flag for its file.
constexpr std::string_view outwardWords =
    "abilist assembler binary channel cmd command config db def dir directory dot dotcfg dotfile "
    "dump exe exec export file filename files folder graph graphviz help lib library list log "
    "model "
    "out outfile output path plugin plugins prefix profile program replay save script summaries "
    "summary temps tool view viewer write";

/// Whole names that reach outside without saying so.
constexpr std::string_view outwardNames = "I h load o time-trace version";

/// Names that only sound as if they did.
constexpr std::string_view harmlessNames =
    "amdgpu-any-address-space-out-arguments amdgpu-dump-hsa-metadata call-graph-section code-model "
    "dwarf-directory exception-model no-phi-elim-live-out-early-exit output-asm-variant "
    "relocation-model save-temp-labels sched-model-force-enable-intervals thread-model "
    "disable-sched-critical-path vector-library";

/// Their values may hold any character, as they are lists or patterns and never paths.
constexpr std::string_view patternNames = "debug-counter filter-print-funcs p pass-remarks "
                                          "pass-remarks-analysis pass-remarks-missed passes";

constexpr std::string_view passListNames = "p passes run-pass";

/// Passes that draw graphs into files, or start a viewer.
constexpr std::string_view outwardPassWords = "dot dump view";

bool among(std::string_view names, std::string_view name) {
  const std::vector<std::string_view> list = split(names, ' ');
  return std::ranges::find(list, name) != list.end();
}

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool hasWordOf(std::string_view list, std::string_view text) {
  std::string words(text);
  for (char &c : words)
    c = isWordCharacter(c) ? static_cast<char>(std::tolower(c)) : '-';
  return std::ranges::any_of(split(words, '-'),
                             [&](std::string_view word) { return among(list, word); });
}

bool isPlain(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(
      text, [&](char c) { return isWordCharacter(c) || contains(punctuation, {&c, 1}); });
}

bool isHarmlessName(std::string_view name) {
  if (among(harmlessNames, name))
    return true;
  return !name.empty() && isPlain(name, "-_.") && !among(outwardNames, name) &&
         !hasWordOf(outwardWords, name);
}

bool isHarmlessValue(std::string_view name, std::string_view value) {
  if (name == "print-changed")
    return value.empty() || value == "quiet";
  if (among(passListNames, name) && hasWordOf(outwardPassWords, value))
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
