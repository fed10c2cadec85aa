#include "analysis/compare/ir_diff.h"
#include "report/rows.h"

#include <algorithm>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

constexpr std::size_t contextLines = 3;

/// The changed lines, what lies near them, and the label above them. Renames count as changes only
/// where they are all that there is.
std::vector<bool> linesToShow(const PassView &view, bool onlyRenames) {
  const std::vector<DiffLine> &lines = view.diff().lines;
  std::vector<bool> shown(lines.size());
  std::size_t label = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].after && view.after().instr(*lines[i].after) == nullptr)
      label = i;
    if (lines[i].change == Change::Same || (lines[i].renamed && !onlyRenames))
      continue;
    shown[label] = true;
    for (std::size_t near = i - std::min(i, contextLines);
         near < std::min(lines.size(), i + contextLines + 1); ++near)
      shown[near] = true;
  }
  return shown;
}

std::string markedLine(char mark, const Listing &listing, Row row) {
  const Instr *instr = listing.instr(row);
  const std::string_view variable = instr != nullptr ? instr->variable() : std::string_view();
  return fmt::format("{} {}{}{}\n", mark, indentedText(listing, row, TextStyle::Exact),
                     variable.empty() ? "" : " ; ", variable);
}

std::string machineDiff(const PassView &view) {
  const std::vector<DiffLine> &lines = view.diff().lines;
  const bool onlyRenames = std::ranges::all_of(lines, &DiffLine::isQuiet);
  const std::vector<bool> shown = linesToShow(view, onlyRenames);
  std::string out;
  const auto add = [&](char mark, const Listing &listing, Row row) {
    out += markedLine(mark, listing, row);
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const DiffLine &line = lines[i];
    if (!shown[i]) {
      out += i == 0 || shown[i - 1] ? "    ...\n" : "";
    } else if (line.change == Change::Same || (line.renamed && !onlyRenames)) {
      add(line.renamed ? '~' : ' ', view.after(), *line.after);
    } else {
      if (line.before)
        add(line.change == Change::MovedAway ? '<' : '-', view.before(), *line.before);
      if (line.after)
        add(line.change == Change::MovedHere ? '>' : '+', view.after(), *line.after);
    }
  }
  return out;
}

Json changedOperandsJson(const PassView &view, const DiffLine &line) {
  Json operands = Json::array();
  const Instr *now = line.after ? view.after().instr(*line.after) : nullptr;
  const auto earlier = now != nullptr ? view.before().rowOf(now->id()) : std::nullopt;
  if (!earlier)
    return operands;
  const std::vector<bool> changed = changedOperands(*now, *view.before().instr(*earlier));
  for (std::size_t i = 0; i < changed.size(); ++i)
    if (changed[i])
      operands.push_back(i);
  return operands;
}

bool isIrPass(const PassRun &pass) { return !pass.mir && pass.ir; }

TextDiff irDiffOf(const Subject &subject) {
  return findIrDiff(subject.function().irBefore(subject.passIndex), subject.view.pass().ir);
}

Json irLinesJson(const TextDiff &diff) {
  const auto side = [](const Lines &lines, std::optional<std::size_t> index) {
    return index ? Json{{"row", *index}, {"text", lines[*index]}} : Json();
  };
  Json lines = Json::array();
  for (const TextPair &line : diff.lines)
    lines.push_back({{"change", changeName(line.change)},
                     {"before", side(diff.before, line.before)},
                     {"after", side(diff.after, line.after)}});
  return lines;
}

Json countsJson(const DiffCounts &counts) {
  return {{"inserted", counts.inserted}, {"removed", counts.removed}, {"moved", counts.moved},
          {"changed", counts.changed},   {"renamed", counts.renamed}, {"blocks", counts.blocks}};
}

} // namespace

std::string diffText(const Subject &subject) {
  const PassView &view = subject.view;
  if (isIrPass(view.pass()))
    return fmt::format(
        "{}: {}\n{}", subject.heading(),
        describeIrCounts(subject.function().irBefore(subject.passIndex), *view.pass().ir),
        irDiffOf(subject).print(contextLines));
  const std::string summary = view.diff().counts.summary();
  if (summary.empty())
    return subject.heading() + ": no instruction or block changed\n";
  return fmt::format("{}: {}{}{}\n{}", subject.heading(), summary,
                     view.diff().counts.moved > 0 ? " (from < to >)" : "",
                     view.pass().identity == Provenance::Inferred ? "; pairing is inferred" : "",
                     machineDiff(view));
}

Json diffJson(const Subject &subject) {
  const PassView &view = subject.view;
  Json out = placeJson(subject);
  if (isIrPass(view.pass())) {
    const TextDiff diff = irDiffOf(subject);
    out["identity"] = provenanceName(Provenance::Inferred);
    out["counts"] = countsJson(diff.counts);
    out["lines"] = irLinesJson(diff);
    return out;
  }
  out["identity"] = provenanceName(view.pass().identity);
  out["counts"] = countsJson(view.diff().counts);
  Json &lines = out["lines"] = Json::array();
  for (const DiffLine &line : view.diff().lines)
    lines.push_back({{"change", changeName(line.change)},
                     {"renamed", line.renamed},
                     {"before", optionalRowJson(view.before(), line.before)},
                     {"after", optionalRowJson(view.after(), line.after)},
                     {"changed_operands", changedOperandsJson(view, line)}});
  return out;
}

} // namespace mirscope::report
