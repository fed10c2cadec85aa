/// A comment for a pull request: the stops, or else the changed passes, each with a short diff.
#include "analysis/pass_view.h"
#include "export/command.h"
#include "export/excerpt.h"
#include "export/formats.h"
#include "export/markdown_text.h"
#include "fix_catalog/marked_source.h"
#include "support/text.h"
#include "walkthrough/anchor.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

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
  for (const Position &at : story.stops.empty() ? passesToShow(subject) : std::set<Position>()) {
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
