/// A test for LLVM's suite: a RUN line, a CHECK line for each line of the result, and the input.
#include "export/command.h"
#include "export/formats.h"
#include "export/mir_file.h"
#include "export/reproduce.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

/// FileCheck reads the whole file, so the prefix must be in no name and no string.
std::string unusedPrefix(const Reproduction &test) {
  std::string prefix = "CHECK";
  for (unsigned i = 2; contains(test.input.content, prefix) || contains(test.output, prefix); ++i)
    prefix = fmt::format("CHECK{}", i);
  return prefix;
}

std::string runLine(const Reproduction &test, const std::string &prefix) {
  return fmt::format("{} | FileCheck {}%s", runLineOf(test.input.kind, test.flags),
                     prefix == "CHECK" ? "" : "--check-prefix=" + prefix + " ");
}

/// lit stops reading at `END.`, but other tools and older releases look for these in every line.
bool startsWithLitKeyword(std::string_view text) {
  return startsWithAny(
      text, {"RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "ALLOW_RETRIES:", "DEFINE:", "END."});
}

/// A FileCheck pattern that matches `text` and nothing else.
std::string patternFor(std::string_view text) {
  std::string pattern;
  for (; !text.empty(); text.remove_prefix(1)) {
    // A bare brace before a pattern would be read as the start of it.
    const bool opens = text.starts_with("[[") || (text.starts_with('{') && text.size() > 1);
    const bool isKeyword = startsWithLitKeyword(text);
    if (opens || isKeyword)
      pattern += fmt::format("{{{{{}{}}}}}", isKeyword ? "" : "\\", text.front());
    else
      pattern += text.front();
  }
  return pattern;
}

/// Spells the first letter of a keyword in a string as LLVM's parsers allow: `\52UN:`.
std::string withoutKeywords(std::string_view code) {
  std::string plain;
  bool quoted = false;
  for (; !code.empty(); code.remove_prefix(1)) {
    quoted = code.front() != '\n' && quoted != (code.front() == '"');
    if (quoted && startsWithLitKeyword(code))
      plain += fmt::format("\\{:02X}", code.front());
    else
      plain += code.front();
  }
  return plain;
}

std::vector<std::string> checkLines(const PrintedFunction &function, const std::string &prefix) {
  const auto check = [&](std::string_view kind, std::string_view text) {
    return fmt::format("{}{}: {}", prefix, kind, patternFor(text));
  };
  std::vector<std::string> lines{
      prefix + "-LABEL: {{^}}name: " + patternFor(function.name) + "{{$}}", check("", "body: |")};
  const char *previous = nullptr;
  for (const std::string_view line : function.body) {
    const std::string_view between(previous != nullptr ? previous : line.begin(), line.begin());
    for (auto blanks = std::ranges::count(between, '\n'); blanks > 1; --blanks)
      lines.push_back(prefix + "-NEXT: {{^ +$}}");
    lines.push_back(check("-NEXT", line));
    previous = line.end();
  }
  return lines;
}

} // namespace

Exported writeLit(const Subject &subject) {
  const Position at = chosenPass(subject);
  const FunctionTrace &function = functionAt(subject.trace, at);
  const Reproduction test = reproduce(subject, at);
  const PrintedFunction result = *findPrinted(test.output, function.info.name);
  const std::string prefix = unusedPrefix(test);

  // lit looks for commands in every line up to END, and a name may hold one.
  std::vector<std::string> lines{runLine(test, prefix), "END.", "",
                                 "The checks pin what LLVM gives today, right or wrong."};
  if (!test.caveat.empty())
    lines.push_back(test.caveat);
  lines.emplace_back();
  std::ranges::move(checkLines(result, prefix), std::back_inserter(lines));
  const char *comment = test.input.kind == InputKind::Mir ? "# " : "; ";
  Input file{test.input.name, test.input.kind};
  for (const std::string &line : lines)
    file.content += (line.empty() ? "" : comment + line) + '\n';
  file.content += '\n' + withoutKeywords(test.input.content);

  const std::string output = runAsTest(subject, file).value_or("");
  const auto again = findPrinted(output, function.info.name);
  if (!again || again->body != result.body)
    throw UserError(fmt::format("the test of {} does not pass when it is run, so it was not "
                                "written; try another pass",
                                function.label(at.pass)));
  Exported exported{std::move(file.content)};
  exported.embedded = test.isWhole ? Embedded::Whole : Embedded::Function;
  if (!test.caveat.empty())
    exported.notes.push_back(test.caveat);
  return exported;
}

} // namespace mirscope::exports
