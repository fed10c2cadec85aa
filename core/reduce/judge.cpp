#include "reduce/judge.h"

#include "export/command.h"
#include "export/narrow.h"
#include "export/public_part.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symptom, function, pass.argument, pass.instance, signature)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Goal, symptom, faultyPasses, doubts, kind, flags, llc,
                                   passTimeoutSeconds)

namespace {

constexpr std::string_view goalFile = "goal";
constexpr std::string_view keptExtension = ".kept";

/// `llc` gives a module its data layout.
std::string withoutClutter(std::string_view code) {
  const std::string bare = exports::withoutSourceFolders(exports::withoutCommentLines(code));
  std::string tidy;
  for (const std::string_view line : split(bare, '\n'))
    if (const std::string_view text = trim(line);
        !startsWithAny(text, {"source_filename", "target datalayout"}) &&
        (!text.empty() || (!tidy.empty() && !tidy.ends_with("\n\n") && !tidy.ends_with("|\n"))))
      tidy.append(text.empty() ? text : line).push_back('\n');
  return tidy.ends_with("\n\n") ? tidy.substr(0, tidy.size() - 1) : tidy;
}

/// lit takes a word in capitals before a colon for a command, wherever it stands.
std::string asComment(std::string_view sign, std::string_view text) {
  std::string line(sign);
  for (const char letter : text.substr(0, text.find_first_of("\r\n"))) {
    if (letter == ':' && std::isupper(static_cast<unsigned char>(line.back())) != 0)
      line += ' ';
    line += letter;
  }
  return line + '\n';
}

} // namespace

std::optional<std::string> Goal::testOf(std::string_view code, const std::stop_token &stop) const {
  const std::string body = withoutClutter(code);
  if (!std::ranges::includes(doubts, doubtsInText(body)))
    return std::nullopt;
  const std::string_view sign = kind == InputKind::Mir ? "# " : "; ";
  const std::string runLine = fmt::format("{}{}\n", sign, exports::runLineOf(kind, flags));
  Request request{.content =
                      Input{kind == InputKind::Mir ? "test.mir" : "test.ll", kind, runLine + body},
                  .passTimeoutSeconds = passTimeoutSeconds};
  if (!llc.empty())
    request.llc = llc;
  Trace trace;
  try {
    trace = load(request, {stop});
  } catch (const UserError &) {
    return std::nullopt;
  }
  const std::vector<Symptom> found = findSymptoms(trace.run(), stop);
  const auto same =
      std::ranges::find_if(found, [&](const Symptom &it) { return it.isSameAs(symptom); });
  const auto isAnother = [&](const Symptom &it) {
    return !faultyPasses.contains(it.pass.argument);
  };
  if (same == found.end() || std::ranges::any_of(found, isAnother) ||
      !std::ranges::includes(doubts, doubtsInRun(trace.run())))
    return std::nullopt;
  return fmt::format(
      "{}{}{}\n{}", runLine,
      asComment(sign, fmt::format("LLVM {}, {}", trace.run().header.compiler.version, same->title)),
      asComment(sign, exports::withoutFolders(same->sentence)), body);
}

void Goal::saveIn(const std::filesystem::path &folder) const {
  std::string bytes;
  nlohmann::json::to_cbor(*this, bytes);
  writeFile(folder / goalFile, bytes);
}

bool judgeCandidate(const std::filesystem::path &folder, const std::filesystem::path &candidate) {
  const Goal goal = nlohmann::json::from_cbor(readFile(folder / goalFile));
  const std::optional<std::string> test = goal.testOf(readFile(candidate));
  if (test)
    writeFile(folder / fmt::format("{:010}-{:010}{}", std::ranges::count(*test, '\n'), test->size(),
                                   keptExtension),
              *test);
  return test.has_value();
}

std::optional<std::string> smallestKept(const std::filesystem::path &folder) {
  std::set<std::filesystem::path> kept;
  for (const auto &entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == keptExtension)
      kept.insert(entry.path());
  if (kept.empty())
    return std::nullopt;
  std::for_each(std::next(kept.begin()), kept.end(),
                [](const std::filesystem::path &larger) { std::filesystem::remove(larger); });
  return readFile(*kept.begin());
}

} // namespace mirscope
