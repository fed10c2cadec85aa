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

std::vector<PassIndex> passesOf(const FunctionTrace &function, const Scope &scope) {
  std::vector<PassIndex> passes;
  if (scope.function && function.info.name != *scope.function)
    return passes;
  if (scope.pass) {
    try {
      return {findPass(function, scope.pass)};
    } catch (const UserError &) {
      // Another function or run may have it.
      return passes;
    }
  }
  while (passes.size() < function.passes.size())
    passes.push_back(idAt<PassIndex>(passes.size()));
  return passes;
}

std::vector<Stop> keepStopsIn(const std::vector<Position> &passes, std::vector<Stop> stops) {
  std::erase_if(stops, [&](const Stop &stop) {
    return !std::ranges::binary_search(passes, wholePass(stop.position));
  });
  return stops;
}

/// A mode of a fix brings the pass that it stands beside.
void addPass(const Trace &trace, const std::vector<Position> &allowed, const Position &at,
             std::set<Position> &shown) {
  shown.insert(at);
  const std::optional<RunIndex> partner =
      trace.run(at.run).header.fix ? partnerOf(trace, at.run) : std::nullopt;
  if (const auto other = partner ? counterpart(trace, at, *partner) : std::nullopt;
      other && std::ranges::binary_search(allowed, *other))
    shown.insert(*other);
}

void addChecks(const Subject &subject, const std::vector<Position> &passes, Story &story) {
  for (std::size_t i = 0; i < subject.trace.runs.size(); ++i) {
    const Run &run = subject.trace.runs[i];
    const CheckReport all = subject.checks
                                ? subject.checks->at(i)
                                : checkRun(run, idAt<RunIndex>(i), {subject.stop}, coreCount());
    subject.throwIfStopped();
    CheckReport &inside = story.checks.emplace_back();
    CheckReport &outside = story.outside.emplace_back();
    for (const PassCheck &check : all.passes) {
      const std::string &name = run.function(check.position.function).info.name;
      if (subject.scope.function.value_or(name) == name)
        (std::ranges::binary_search(passes, check.position) ? inside : outside)
            .passes.push_back(check);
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

std::vector<Position> passesInScope(const Subject &subject) {
  std::vector<Position> passes;
  for (std::size_t run = 0; run < subject.trace.runs.size(); ++run) {
    const std::vector<FunctionTrace> &functions = subject.trace.runs[run].functions;
    for (std::size_t function = 0; function < functions.size(); ++function)
      for (const PassIndex pass : passesOf(functions[function], subject.scope))
        passes.push_back({idAt<RunIndex>(run), idAt<FunctionIndex>(function), pass});
  }
  // Where there is nothing, looking it up says why.
  return passes.empty() ? std::vector{chosenPass(subject)} : passes;
}

Story findStory(const Subject &subject) {
  const Trace &trace = subject.trace;
  const std::vector<Position> passes = passesInScope(subject);
  Story story{.stops = keepStopsIn(passes, trace.walkthrough)};
  addChecks(subject, passes, story);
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
  const std::vector<Position> passes = passesInScope(subject);
  std::set<Position> shown;
  for (const Stop &stop : keepStopsIn(passes, trace.walkthrough))
    addPass(trace, passes, wholePass(stop.position), shown);
  if (!shown.empty())
    return shown;
  for (const Position &at : passes) {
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
