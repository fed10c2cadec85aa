#include "export/markdown_text.h"

#include "support/escape.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::exports {
namespace {

/// The code span that starts at `at`, with its backticks; else nothing. It must start a word, as a
/// link that GitHub finds in the text before it would swallow its opening.
std::string_view codeSpanAt(std::string_view line, std::size_t at) {
  const std::size_t before =
      at == 0 ? std::string_view::npos : line.find_last_not_of("(\"'", at - 1);
  if (line[at] != '`' || (before != std::string_view::npos && line[before] != ' '))
    return {};
  const auto runEnd = [&](std::size_t from) {
    return std::min(line.find_first_not_of('`', from), line.size());
  };
  const std::size_t ticks = runEnd(at) - at;
  for (std::size_t next = line.find('`', at + ticks); next != std::string_view::npos;
       next = line.find('`', runEnd(next)))
    if (runEnd(next) - next == ticks)
      return line.substr(at, next + ticks - at);
  return {};
}

std::string escapedLine(std::string_view line, CodeSpans spans) {
  constexpr std::string_view special = "\\`*_[]<>#|~&!$";
  const std::size_t number = line.find_first_not_of("0123456789");
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (const std::string_view span = spans == CodeSpans::Kept ? codeSpanAt(line, i) : "";
        !span.empty()) {
      out += span;
      i += span.size() - 1;
      continue;
    }
    const char letter = line[i];
    const bool startsList = (i == 0 && contains("-+=", {&letter, 1})) ||
                            (i > 0 && i == number && (letter == '.' || letter == ')'));
    if (startsList || contains(special, {&letter, 1}))
      out += '\\';
    out += letter;
    // GitHub would notify the user `@kernel`, and link `#0` to an issue.
    if ((letter == '@' || letter == '#') && i + 1 < line.size() && line[i + 1] != ' ')
      out += "&#8288;";
  }
  return out;
}

} // namespace

std::string shortened(std::string_view raw) {
  std::string text = escapeControls(raw);
  if (text.size() <= longestField)
    return text;
  std::size_t end = longestField;
  const auto continuesALetter = [&] { return (static_cast<unsigned char>(text[end]) >> 6U) == 2; };
  while (end > 0 && continuesALetter())
    --end;
  return text.substr(0, end) + " [cut short]";
}

std::string prose(std::string_view text, std::string_view lineEnd, CodeSpans spans) {
  const std::string kept = shortened(replaceAll(trim(text), "\r\n", "\n"));
  std::string out;
  for (const std::string_view line : split(kept, '\n'))
    out.append(out.empty() ? "" : lineEnd).append(escapedLine(trim(line), spans));
  return out;
}

std::string oneLine(std::string_view text) { return prose(text, " ", CodeSpans::Escaped); }

std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (contains(text, fence))
    fence += fence;
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, language,
                     text.ends_with('\n') ? text.substr(0, text.size() - 1) : text);
}

} // namespace mirscope::exports
