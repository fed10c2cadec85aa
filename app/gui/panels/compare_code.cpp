#include "gui/panels/compare_code.h"

#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <utility>

namespace mirscope::gui {
namespace {

/// A line keeps its exact text where the compact one would hide the difference.
void compact(const Listing &a, const Listing &b, TextDiff &diff) {
  const auto textOf = [](const Listing &listing, std::size_t line) {
    const auto row = idAt<Row>(line);
    return (listing.instr(row) != nullptr ? "  " : "") + rowText(listing, row, TextStyle::Compact);
  };
  for (const TextPair &line : diff.lines) {
    const std::string before = line.before ? textOf(a, *line.before) : "";
    const std::string after = line.after ? textOf(b, *line.after) : "";
    if (line.change == Change::Changed && sameButForNumbering({before}, {after}) &&
        !sameButForNumbering({diff.before[*line.before]}, {diff.after[*line.after]}))
      continue;
    if (line.before)
      diff.before[*line.before] = before;
    if (line.after)
      diff.after[*line.after] = after;
  }
}

std::vector<std::optional<InstrId>> idsOf(const Listing &listing) {
  std::vector<std::optional<InstrId>> ids(listing.size());
  for (Row row{}; row != listing.end(); ++row)
    if (const Instr *instr = listing.instr(row))
      ids[indexOf(row)] = instr->id();
  return ids;
}

std::string sideTitle(const Trace &trace, std::string_view side, const Position &at) {
  return fmt::format("{} ({}) after {}", side, runName(trace, at.run),
                     trace.run(at.run).function(at.function).label(at.pass));
}

} // namespace

ComparedCode::Result ComparedCode::compute(const Trace &trace, const Position &a, const Position &b,
                                           bool exact) {
  const Moment left{trace.run(a.run), a.function, a.pass};
  const Moment right{trace.run(b.run), b.function, b.pass};
  Result result{comparePasses(left, right)};
  if (result.comparison.form != Form::Mir)
    return result;
  const Listing before(left.passRun().mir, left.run.target, left.trace().info.subtarget);
  const Listing after(right.passRun().mir, right.run.target, right.trace().info.subtarget);
  result.ids = {idsOf(before), idsOf(after)};
  if (!exact)
    compact(before, after, result.comparison.diff);
  return result;
}

void ComparedCode::draw(App &app, const Position &a, const Position &b) {
  const bool exact = app.settings.exactText;
  const Result *result = result_.get(app.jobs, {app.document.generation(), a, b, exact},
                                     [trace = app.document.share(), a, b, exact](const auto &) {
                                       return compute(*trace, a, b, exact);
                                     });
  if (result == nullptr)
    return pending(result_.error());
  const PassComparison &comparison = result->comparison;
  if (std::exchange(shown_, result_.latest()) != result_.latest())
    lines_.reset(comparison.diff);
  ImGui::AlignTextToFramePadding();
  if (comparison.same) {
    label(fmt::format("The {} is the same, numbering aside", formName(comparison.form)));
  } else {
    label(fmt::format("The {} differs: {}", formName(comparison.form),
                      comparison.diff.counts.summary()));
    ImGui::SameLine();
    label("lines paired:", palette().dim);
    ImGui::SameLine();
    provenanceBadge(comparison.pairing);
  }
  lines_.drawControls(comparison.diff);

  // The selection names an instruction of the run that the user is in.
  const bool inA = app.position().run == a.run;
  const auto idOn = [&](const TextPair &line) {
    const std::optional<std::size_t> own = inA ? line.before : line.after;
    return own && comparison.form == Form::Mir ? result->ids.at(inA ? 0 : 1)[*own] : std::nullopt;
  };
  const std::optional<std::size_t> clicked = lines_.draw(
      comparison.diff, sideTitle(app.trace(), "A", a), sideTitle(app.trace(), "B", b),
      [&](const TextPair &line) { return idOn(line) && idOn(line) == app.selection().instr; });
  if (clicked)
    if (const std::optional<InstrId> id = idOn(comparison.diff.lines[*clicked]))
      app.navigation.selectInPlace({.instr = id});
}

} // namespace mirscope::gui
