/// A comment for a pull request: the stops, or else the changed passes, each with a short diff.
#include "analysis/pass_view.h"
#include "export/command.h"
#include "export/excerpt.h"
#include "export/formats.h"
#include "fix_catalog/marked_source.h"
#include "support/escape.h"
#include "support/text.h"
#include "walkthrough/anchor.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

/// GitHub refuses a comment of more characters. Bytes are counted here, which is never less.
constexpr std::size_t commentLimit = 65'536;
/// No one title, note or command may take more, so that every section fits by itself.
constexpr std::size_t longestField = 8'000;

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

enum class CodeSpans : std::uint8_t { Escaped, Kept };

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

/// Renders as the same words on the same lines.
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

struct Section {
  std::string words;
  Excerpt excerpt;

  std::string print(std::size_t room) const {
    const std::string diff = room > 0 ? excerpt.print(room) : "";
    return diff.empty() ? words : words + fenced("diff", shortened(diff));
  }
};

/// Empty for a whole pass, and before its first step.
Step stepAt(const Trace &trace, const Position &at) {
  if (indexOf(at.step.value_or(StepCount{})) == 0)
    return {};
  const PassView view(trace.run(at.run), at.function, at.pass);
  return indexOf(*at.step) <= view.steps().size() ? view.steps().step(*at.step) : Step();
}

/// The line of the fix that made a decision, among its neighbours.
std::string decidingCode(const Run &run, const CodeLine &where) {
  constexpr unsigned reach = 3;
  const auto file = run.sources.find(where.file);
  if (file == run.sources.end())
    return {};
  std::string code = fmt::format("@@ {}:{} @@\n", where.file, where.line);
  for (const MarkedLine &line : markSource(file->second))
    if (line.number + reach >= where.line && line.number <= where.line + reach)
      code += fmt::format("{}{}{}\n", line.sign(), line.text,
                          line.number == where.line ? "   // <- here" : "");
  return fenced("diff", shortened(code));
}

std::vector<Section> sectionsOf(const Subject &subject, const Story &story) {
  const Trace &trace = subject.trace;
  std::vector<Section> sections;
  for (const Stop &stop : story.stops) {
    subject.throwIfStopped();
    const Run &run = trace.run(stop.position.run);
    const Step step = stepAt(trace, stop.position);
    std::string words =
        fmt::format("### {}. {}\n\n*{}*\n\n", sections.size() + 1, oneLine(stop.title),
                    oneLine(describePosition(trace, stop.position)));
    if (!contains(stop.note, step.sentence))
      words += fmt::format("> {}\n\n", oneLine(step.sentence));
    if (!trim(stop.note).empty())
      words += prose(stop.note, "  \n", CodeSpans::Kept) + "\n\n";
    if (step.source)
      words += decidingCode(run, *step.source);
    const bool looks = !stop.selection.instr && !step.looksAt.empty();
    sections.push_back(
        {std::move(words),
         {trace, stop.position, looks ? step.looksAt.front() : stop.selection.instr}});
  }
  for (const Position &at : story.stops.empty() ? story.passes : std::set<Position>()) {
    subject.throwIfStopped();
    const PassRun &pass = functionAt(trace, at).pass(at.pass);
    if (subject.scope.pass || (pass.kind != PassKind::Input && pass.kind != PassKind::Assembly))
      sections.push_back(
          {fmt::format("### {}\n\n", oneLine(describePosition(trace, at))), {trace, at, {}}});
  }
  return sections;
}

std::string checkerReport(const Subject &subject, const Story &story, std::size_t run) {
  const Trace &trace = subject.trace;
  const CheckReport &report = story.checks[run];
  std::string list;
  const auto add = [&](const std::string &item) {
    const std::string_view more = "- and more; see `mirscope check`\n";
    if (!list.ends_with(more))
      list += list.size() + item.size() < longestField / 2 ? item : more;
  };
  for (const Finding *finding : report.findings())
    add(fmt::format("- **{}** after {}: {}\n", severityName(finding->severity),
                    oneLine(describePosition(trace, finding->position)),
                    oneLine(finding->message)));
  for (const Finding *finding : story.outside[run].findings())
    add(fmt::format("- outside this export, **{}** after {}: {}\n", severityName(finding->severity),
                    oneLine(describePosition(trace, finding->position)),
                    oneLine(finding->message)));
  for (const Unchecked &group : findUnchecked(report))
    add(fmt::format("- {} ({}): {}\n", verdictName(group.verdict), group.passes.size(),
                    oneLine(group.reason)));
  return fmt::format("{}\n\n{}{}", oneLine(describeCounts(subject.scope, report.counts())), list,
                     list.empty() ? "" : "\n");
}

std::string provenanceOf(const Subject &subject, const Story &story) {
  const Trace &trace = subject.trace;
  std::string out = "### How this was made\n\n";
  for (std::size_t i = 0; i < trace.runs.size(); ++i) {
    const Run &run = trace.runs[i];
    std::string part = fmt::format(
        "{}{}\n\n",
        trace.runs.size() > 1 ? fmt::format("**{}**: ", describeRun(trace, idAt<RunIndex>(i))) : "",
        oneLine(run.header.compiler.describe()));
    if (const std::string command = commandOf(run.header); !command.empty())
      part += fenced("sh", shortened(command));
    if (!run.gap.empty())
      part += oneLine(run.gap) + "\n\n";
    if (!run.outcome.message.empty())
      part += oneLine(run.outcome.message) + "\n\n";
    part += checkerReport(subject, story, i);
    if (out.size() + part.size() > commentLimit / 4)
      return out + "The other runs are left out.\n";
    out += part;
  }
  return out;
}

} // namespace

Exported writeMarkdown(const Subject &subject) {
  const Story story = findStory(subject);
  const std::vector<Section> sections = sectionsOf(subject, story);
  const std::string head = fmt::format("## {}\n\n", oneLine(titleOf(subject.trace).substr(0, 255)));
  const std::string tail = provenanceOf(subject, story);
  constexpr std::size_t roomForApology = 200;
  const std::size_t budget = commentLimit - head.size() - tail.size() - roomForApology;
  std::string body;
  std::size_t printed = 0;
  for (const std::size_t room : {30, 16, 9, 5}) {
    body.clear();
    for (printed = 0; printed < sections.size(); ++printed) {
      const std::string section = sections[printed].print(room);
      if (body.size() + section.size() > budget)
        break;
      body += section;
    }
    if (printed == sections.size())
      return {head + body + tail};
  }
  const std::string apology = fmt::format("The last {} of {} {} are left out, to fit a comment on "
                                          "GitHub; the HTML export has them all.",
                                          sections.size() - printed, sections.size(),
                                          story.stops.empty() ? "passes" : "stops");
  return {head + body + apology + "\n\n" + tail, {apology}};
}

} // namespace mirscope::exports
