#include "export/scope.h"

#include "check/check.h"
#include "fix_catalog/catalog.h"
#include "support/error.h"
#include "support/parallel.h"
#include "trace/lookup.h"
#include "trace/other_runs.h"
#include "walkthrough/generate.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

PassRange passesOf(const Trace &trace, Position start, const Scope &scope) {
  const FunctionTrace &function = functionAt(trace, start);
  if (scope.function && function.info.name != *scope.function)
    return {};
  if (!scope.pass)
    return {start, function.passes.size()};
  try {
    start.pass = findPass(function, scope.pass);
    return {start, 1};
  } catch (const UserError &) {
    // Another function or run may have it.
    return {};
  }
}

bool holds(const std::vector<PassRange> &passes, const Position &at) {
  const auto next = std::ranges::upper_bound(passes, at, {}, &PassRange::first);
  if (next == passes.begin())
    return false;
  const auto &[first, count] = *std::prev(next);
  return first.run == at.run && first.function == at.function &&
         indexOf(at.pass) < indexOf(first.pass) + count;
}

std::vector<Stop> keepStopsIn(const std::vector<PassRange> &passes, std::vector<Stop> stops) {
  std::erase_if(stops, [&](const Stop &stop) { return !holds(passes, wholePass(stop.position)); });
  return stops;
}

/// A mode of a fix brings the pass that it stands beside.
void addPass(const Trace &trace, const std::vector<PassRange> &allowed, const Position &at,
             std::set<Position> &shown) {
  shown.insert(at);
  const std::optional<RunIndex> partner =
      trace.run(at.run).header.fix ? partnerOf(trace, at.run) : std::nullopt;
  if (const auto other = partner ? counterpart(trace, at, *partner) : std::nullopt;
      other && holds(allowed, *other))
    shown.insert(*other);
}

void addChecks(const Subject &subject, const std::vector<PassRange> &passes,
               const CheckObserver &observer, Story &story) {
  for (std::size_t i = 0; i < subject.trace.runs.size(); ++i) {
    const Run &run = subject.trace.runs[i];
    CheckReport all = subject.checks ? subject.checks->at(i)
                                     : checkRun(run, idAt<RunIndex>(i), observer, coreCount());
    subject.throwIfStopped();
    CheckReport &inside = story.checks.emplace_back();
    CheckReport &outside = story.outside.emplace_back();
    for (PassCheck &check : all.passes) {
      const std::string &name = run.function(check.position.function).info.name;
      CheckReport &report = holds(passes, check.position) ? inside : outside;
      if (subject.scope.function.value_or(name) == name)
        report.passes.push_back(std::move(check));
    }
  }
}

} // namespace

void Subject::throwIfStopped() const {
  if (stop.stop_requested())
    throw UserError("the export was cancelled, and nothing was written");
}

Position wholePass(Position position) {
  position.step.reset();
  return position;
}

const FunctionTrace &functionAt(const Trace &trace, const Position &position) {
  return trace.run(position.run).function(position.function);
}

Position chosenPass(const Subject &subject) {
  const Run &run = subject.trace.run(subject.scope.run);
  const FunctionIndex function = findFunction(run, subject.scope.function);
  return {subject.scope.run, function, findPass(run.function(function), subject.scope.pass)};
}

std::vector<Position> PassRange::positions() const {
  std::vector<Position> all(count, first);
  for (std::size_t i = 0; i < count; ++i)
    all[i].pass = idAt<PassIndex>(indexOf(first.pass) + i);
  return all;
}

std::vector<PassRange> passesInScope(const Subject &subject) {
  const Trace &trace = subject.trace;
  std::vector<PassRange> passes;
  for (std::size_t run = 0; run < trace.runs.size(); ++run)
    for (std::size_t function = 0; function < trace.runs[run].functions.size(); ++function)
      if (const PassRange range =
              passesOf(trace, {idAt<RunIndex>(run), idAt<FunctionIndex>(function)}, subject.scope);
          range.count > 0)
        passes.push_back(range);
  // Where there is nothing, looking it up says why.
  return passes.empty() ? std::vector{PassRange{chosenPass(subject), 1}} : passes;
}

Story findStory(const Subject &subject, const std::function<void(const PassCheck &)> &checked) {
  const Trace &trace = subject.trace;
  const std::vector<PassRange> passes = passesInScope(subject);
  Story story{.stops = keepStopsIn(passes, trace.walkthrough)};
  const auto tell = [&](const PassCheck &check, std::size_t, std::size_t) {
    if (checked)
      checked(check);
  };
  addChecks(subject, passes, {subject.stop, tell}, story);
  if (!story.stops.empty())
    return story;
  // A fix's story rests on verdicts of other passes than the one that is asked for.
  if (!subject.scope.pass || !trace.run().header.fix)
    story.stops = keepStopsIn(passes, generateWalkthrough(trace, story.checks));
  story.generated = !story.stops.empty();
  return story;
}

std::set<Position> passesToShow(const Subject &subject) {
  const Trace &trace = subject.trace;
  const std::vector<PassRange> passes = passesInScope(subject);
  std::set<Position> shown;
  for (const Stop &stop : keepStopsIn(passes, trace.walkthrough))
    addPass(trace, passes, wholePass(stop.position), shown);
  if (!shown.empty())
    return shown;
  for (const PassRange &range : passes)
    for (const Position &at : range.positions()) {
      const PassRun &pass = functionAt(trace, at).pass(at.pass);
      if (subject.scope.pass || pass.changed || pass.kind == PassKind::Input ||
          pass.kind == PassKind::Fix || pass.kind == PassKind::Assembly)
        addPass(trace, passes, at, shown);
    }
  return shown;
}

std::vector<Unchecked> findUnchecked(const CheckReport &report) {
  std::vector<Unchecked> groups;
  for (const PassCheck &check : report.passes) {
    if (check.isIr || check.verdict == Verdict::Differs || check.verdict == Verdict::NoDifference)
      continue;
    auto group = std::ranges::find_if(groups, [&](const Unchecked &it) {
      return it.verdict == check.verdict && it.reason == check.reason;
    });
    if (group == groups.end())
      group = groups.insert(group, {check.verdict, check.reason});
    group->passes.push_back(check.position);
  }
  return groups;
}

std::string describeCounts(const Scope &scope, const CheckCounts &counts) {
  std::string covered = scope.pass ? "the pass " + *scope.pass : "";
  if (scope.function)
    covered += (scope.pass ? " on " : "the function ") + *scope.function;
  return fmt::format("{}Pass runs that changed machine code: {} checked, {} partly checked, {} not "
                     "checked. IR passes are counted apart, and no verdict is a proof.",
                     covered.empty() ? "" : "This export covers only " + covered + ". ",
                     counts.checked, counts.partlyChecked, counts.notChecked);
}

std::string titleOf(const Trace &trace) {
  const RunHeader &header = trace.run().header;
  if (const FixInfo *fix = fixOf(header))
    return fmt::format("{} ({})", fix->title, fix->change);
  return header.input.name;
}

} // namespace mirscope::exports
