#include "driver/flags.h"

#include "driver/flag_safety.h"
#include "driver/legacy_passes.h"
#include "driver/run_lines.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

using Flags = std::vector<std::string>;

std::optional<Flags> runLineFlags(const Request &request, const Input &input) {
  const bool isText = input.kind == InputKind::Mir || input.kind == InputKind::Ir;
  const std::vector<RunLine> lines = isText ? readRunLines(input.content) : std::vector<RunLine>();
  const unsigned number = request.runLine.value_or(1);
  if (number >= 1 && number <= lines.size())
    return lines[number - 1].flags;
  if (!request.runLine)
    return std::nullopt;
  std::string message =
      fmt::format("{}: there is no llc RUN line {}; ", input.name, number) +
      (lines.empty() ? "the file has none, so give llc's flags after --" : "the file has:");
  for (const RunLine &line : lines)
    message += fmt::format("\n  {}: {}", &line - lines.data() + 1, line.text);
  throw UserError(message);
}

/// Turns `-flag value` into `-flag=value`, so that each word can be judged alone.
Flags joinValues(const Flags &words) {
  Flags flags;
  for (const std::string &word : words) {
    const Flag last = flags.empty() ? Flag() : splitFlag(flags.back());
    const bool isValue = word == "-" ? last.name == "o"
                                     : !word.starts_with('@') &&
                                           (!word.starts_with('-') || parseNumber<long long>(word));
    if (isValue && !last.name.empty() && !last.value)
      flags.back() += "=" + word;
    else
      flags.push_back(word);
  }
  return flags;
}

void addFlag(const std::string &word, bool trusted, LlcFlags &result) {
  const auto [name, value] = splitFlag(word);
  if (name == "o") {
    if (value != "-" && value != "/dev/null")
      result.notes.push_back(fmt::format("Ignored {}: --emit names the output.", word));
  } else if (!trusted && !isHarmless(word)) {
    result.notes.push_back(fmt::format(
        "Ignored {}: flags from a file may not name files, run programs or load code. To use it, "
        "give the flags after --.",
        word));
  } else if (name == "passes" || name == "p") {
    result.flags.push_back("-run-pass=" + legacyPassList(value.value_or("")));
    result.notes.push_back(
        fmt::format("Ran {} with the legacy pass manager, as {}.", word, result.flags.back()));
  } else if (name == "enable-new-pm") {
    if (value != "0" && value != "false")
      result.notes.push_back(fmt::format("Ignored {}: the legacy pass manager ran.", word));
  } else if (word != "-") {
    result.flags.push_back(word);
  }
}

} // namespace

LlcFlags resolveFlags(const Request &request, const Input &input) {
  LlcFlags result;
  if (request.flags && request.runLine)
    result.notes.emplace_back("Ignored --run-line: the flags that were given replace it.");
  const std::optional<Flags> words = request.flags ? request.flags : runLineFlags(request, input);
  result.fromRunLine = words && !request.flags;
  for (const std::string &word : joinValues(words.value_or(Flags())))
    addFlag(word, !result.fromRunLine && !request.flagsFromFile, result);
  return result;
}

std::optional<std::string> flagValue(const Flags &flags, std::string_view name) {
  std::optional<std::string> value;
  for (const std::string &word : joinValues(flags))
    if (const Flag flag = splitFlag(word); flag.name == name && flag.value)
      value = *flag.value;
  return value;
}

bool namesPasses(const Flags &flags) {
  return std::ranges::any_of(flags, [](const std::string &word) {
    const std::string_view name = splitFlag(word).name;
    return name == "run-pass" || name == "start-before" || name == "start-after" ||
           name == "stop-before" || name == "stop-after";
  });
}

} // namespace mirscope
