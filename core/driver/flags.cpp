#include "driver/flags.h"

#include "driver/flag_safety.h"
#include "driver/legacy_passes.h"
#include "driver/subarch.h"
#include "mir/file.h"
#include "passes/passes.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

using Flags = std::vector<std::string>;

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

void dropFlags(LlcFlags &result, const std::function<bool(const std::string &)> &unwanted,
               std::string_view reason) {
  std::erase_if(result.flags, [&](const std::string &word) {
    const bool drops = unwanted(word);
    if (drops)
      result.notes.push_back(fmt::format("Ignored {}: {}.", word, reason));
    return drops;
  });
}

/// `prolog-epilog,1` gives `prologepilog,1`.
std::string withLegacyNames(std::string_view list) {
  std::vector<std::string_view> names = split(list, ',');
  for (std::string_view &name : names)
    if (const KnownPass *known = findKnownPass(name))
      name = known->name;
  return fmt::to_string(fmt::join(names, ","));
}

void translatePasses(std::string &word, std::vector<std::string> &notes) {
  const std::string given = word;
  const auto [name, value] = splitFlag(given);
  if (name == "passes" || name == "p") {
    word = "-run-pass=" + legacyPassList(value.value_or(""));
    notes.push_back(fmt::format("Ran {} with the legacy pass manager, as {}.", given, word));
  } else if (value && namesPasses({given}) && withLegacyNames(*value) != *value) {
    word = fmt::format("-{}={}", name, withLegacyNames(*value));
    notes.push_back(fmt::format("Ran {} as {}, which is LLVM 22's name.", given, word));
  }
}

void translateTarget(const Input &input, LlcFlags &result) {
  Flags &flags = result.flags;
  const std::optional<std::string> named = flagValue(flags, "mtriple");
  const std::string triple = named || input.kind == InputKind::Bitcode
                                 ? named.value_or("")
                                 : std::string(tripleOfModule(input.content));
  const std::optional<LinkedTarget> target = translateTriple(triple);
  if (!target)
    return;
  std::erase_if(flags, [](const std::string &word) { return splitFlag(word).name == "mtriple"; });
  Flags added{"-mtriple=" + target->triple};
  if (!target->cpu.empty() && !flagValue(flags, "mcpu"))
    added.push_back("-mcpu=" + target->cpu);
  flags.insert(flags.begin(), added.begin(), added.end());
  result.notes.push_back(fmt::format("The triple {} is of a later release, so LLVM 22 ran with {}.",
                                     triple, fmt::join(added, " ")));
}

void translateForLinked(const Input &input, LlcFlags &result) {
  std::erase_if(result.flags, [](const std::string &word) {
    const auto [name, value] = splitFlag(word);
    return name == "enable-new-pm" && (value == "0" || value == "false");
  });
  dropFlags(
      result, [](const std::string &word) { return splitFlag(word).name == "enable-new-pm"; },
      "the legacy pass manager ran");
  for (std::string &word : result.flags)
    translatePasses(word, result.notes);
  translateTarget(input, result);
}

} // namespace

std::vector<RunLine> runLinesOf(const Input &input) {
  if (input.kind != InputKind::Mir && input.kind != InputKind::Ir)
    return {};
  return readRunLines(input.unedited.empty() ? input.content : input.unedited);
}

std::optional<RunLine> chosenRunLine(const Request &request, const Input &input) {
  if (request.flags)
    return std::nullopt;
  const std::vector<RunLine> lines = runLinesOf(input);
  const unsigned number = request.runLine.value_or(1);
  if (number >= 1 && number <= lines.size())
    return lines[number - 1];
  if (!request.runLine)
    return std::nullopt;
  std::string message =
      fmt::format("{}: there is no llc RUN line {}; ", input.name, number) +
      (lines.empty() ? "the file has none, so give llc's flags after --" : "the file has:");
  for (const RunLine &line : lines)
    message += fmt::format("\n  {}: {}", &line - lines.data() + 1, line.text);
  throw UserError(message);
}

Input asRunLineFeedsIt(const Request &request, Input input) {
  const std::optional<RunLine> line = chosenRunLine(request, input);
  if (line && !input.unedited.empty())
    input.content = std::exchange(input.unedited, {});
  if (line && !line->edits.empty())
    input.unedited = std::exchange(input.content, applyEdits(input.content, line->edits));
  return input;
}

LlcFlags resolveFlags(const Request &request, const Input &input) {
  const std::optional<RunLine> line = chosenRunLine(request, input);
  LlcFlags result{.flags = joinValues(line ? line->flags : request.flags.value_or(Flags())),
                  .fromRunLine = line.has_value(),
                  .typed = joinValues(request.typedFlags)};
  if (request.flags && request.runLine)
    result.notes.emplace_back("Ignored --run-line: the flags that were given replace it.");
  if (line && !line->filter.empty())
    result.notes.push_back(fmt::format("The RUN line compiles {}. mirscope runs no such command, "
                                       "and compiled the file as it stands.",
                                       line->filter));
  std::erase_if(result.flags, [](const std::string &word) {
    const auto [name, value] = splitFlag(word);
    return word == "-" || (name == "o" && (value == "-" || value == "/dev/null"));
  });
  dropFlags(
      result, [](const std::string &word) { return splitFlag(word).name == "o"; },
      "--emit names the output");
  const bool fromFile = line || request.flagsFromFile;
  if (fromFile)
    dropUnsafeFlags(result, std::not_fn(isHarmless));
  if (fromFile || !request.llc)
    dropFlags(
        result,
        [](const std::string &word) {
          return isOneOf(splitFlag(word).name, {"debug", "debug-only"});
        },
        "it only prints, and only in a build of LLVM with assertions");
  if (!request.llc)
    translateForLinked(input, result);
  return result;
}

std::vector<unsigned> distinctRunLines(Request request, const Input &input) {
  std::vector<std::pair<Flags, std::vector<SedEdit>>> seen;
  std::vector<unsigned> numbers;
  request.runLine = 0;
  for (const RunLine &line : runLinesOf(input)) {
    ++*request.runLine;
    Flags flags;
    try {
      flags = resolveFlags(request, input).flags;
    } catch (const UserError &) {
      // Its compile will say why.
      flags = line.flags;
    }
    for (std::string &word : flags)
      word.erase(0, word.starts_with("--") ? 1 : 0);
    std::multimap<std::string_view, std::string> byName;
    for (const std::string &word : flags)
      byName.emplace(splitFlag(word).name, word);
    std::pair compile{Flags(), line.edits};
    for (const auto &entry : byName)
      compile.first.push_back(entry.second);
    if (std::ranges::find(seen, compile) == seen.end()) {
      seen.push_back(std::move(compile));
      numbers.push_back(*request.runLine);
    }
  }
  return numbers;
}

void dropUnsafeFlags(LlcFlags &flags, const std::function<bool(const std::string &)> &isUnsafe) {
  dropFlags(
      flags,
      [&](const std::string &word) {
        return std::ranges::count(flags.typed, word) == 0 && isUnsafe(word);
      },
      "flags from a file may not name files, run programs or load code. To use it, give the "
      "flags after --");
}

std::optional<std::string> flagValue(const Flags &flags, std::string_view name) {
  std::optional<std::string> value;
  for (const std::string &word : joinValues(flags))
    if (const Flag flag = splitFlag(word); flag.name == name && flag.value)
      value = *flag.value;
  return value;
}

Flags withFlags(Flags flags, const Flags &more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

Flags withoutFlags(const Flags &flags, FlagNames switches, FlagNames valued) {
  Flags kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    std::string_view name = std::string_view(flags[i]).substr(0, flags[i].find('='));
    const bool hasValue = name.size() < flags[i].size();
    const bool isFlag = consume(name, "--") || consume(name, "-");
    if (isFlag && std::ranges::find(valued, name) != valued.end())
      i += hasValue ? 0 : 1;
    else if (!isFlag || std::ranges::find(switches, name) == switches.end())
      kept.push_back(flags[i]);
  }
  return kept;
}

Flags withoutPassChoice(const Flags &flags) {
  return withoutFlags(
      flags, {},
      {"run-pass", "passes", "start-before", "start-after", "stop-before", "stop-after"});
}

bool namesPasses(const Flags &flags) {
  return std::ranges::any_of(flags, [](const std::string &word) {
    const std::string_view name = splitFlag(word).name;
    return name == "run-pass" || name == "start-before" || name == "start-after" ||
           name == "stop-before" || name == "stop-after";
  });
}

} // namespace mirscope
