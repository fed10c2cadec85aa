#include "walkthrough/anchor.h"

#include "analysis/steps/steps.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

std::optional<FixMode> modeOf(const Run &run) {
  return run.header.fix ? std::optional(run.header.fix->mode) : std::nullopt;
}

PassSteps stepsAt(const Trace &trace, const Position &at) {
  const Run &run = trace.run(at.run);
  const FunctionTrace &function = run.function(at.function);
  return {function.mirBefore(at.pass), function.passes[indexOf(at.pass)], run.target};
}

/// Searches the code after the pass, and then that before it.
template <class Matches>
std::vector<const Instr *> findInstrs(const Trace &trace, const Position &at, Matches matches) {
  const FunctionTrace &function = trace.run(at.run).function(at.function);
  std::vector<const Instr *> found;
  for (const SnapshotRef &snapshot : {function.pass(at.pass).mir, function.mirBefore(at.pass)})
    if (snapshot && found.empty())
      for (const BlockRef &block : snapshot->blocks)
        std::ranges::copy_if(block->instrs, std::back_inserter(found), matches);
  return found;
}

/// The first that matches, unless the one at `preferred` does.
template <class Id, class Range, class Matches>
std::optional<Id> findPreferring(Id preferred, const Range &range, Matches matches) {
  if (indexOf(preferred) < range.size() && matches(range[indexOf(preferred)]))
    return preferred;
  const auto found = std::ranges::find_if(range, matches);
  if (found == range.end())
    return std::nullopt;
  return idAt<Id>(static_cast<std::size_t>(found - range.begin()));
}

std::optional<InstrId> locateInstr(const Trace &trace, const Position &at,
                                   const AnchoredStop &anchored) {
  const auto old = anchored.stop.selection.instr;
  // An instruction that lives only inside the pass has no text to go by.
  if (!old || anchored.instruction.empty())
    return at.step ? old : std::nullopt;
  const auto alike = findInstrs(
      trace, at, [&](const Instr *instr) { return instr->text() == anchored.instruction; });
  if (std::ranges::find(alike, *old, &Instr::id) != alike.end())
    return old;
  return alike.size() == 1 ? std::optional(alike.front()->id()) : std::nullopt;
}

} // namespace

AnchoredStop anchorStop(const Trace &trace, const Stop &stop) {
  const Position &at = stop.position;
  if (!trace.contains(at))
    return {stop};
  const FunctionTrace &function = trace.run(at.run).function(at.function);
  AnchoredStop anchored{stop, modeOf(trace.run(at.run)), function.info.name,
                        function.pass(at.pass).name};
  if (stop.selection.instr)
    for (const Instr *instr :
         findInstrs(trace, at, [&](const Instr *it) { return it->id() == stop.selection.instr; }))
      anchored.instruction = instr->text();
  return anchored;
}

Stop locateStop(const Trace &trace, const AnchoredStop &anchored) {
  const Position &old = anchored.stop.position;
  Stop stop{{}, {}, anchored.stop.columns, anchored.stop.title, anchored.stop.note};
  const RunIndex run = findPreferring(old.run, trace.runs, [&](const Run &it) {
                         return modeOf(it) == anchored.mode;
                       }).value_or(RunIndex{});
  const auto function =
      findPreferring(old.function, trace.run(run).functions, [&](const FunctionTrace &it) {
        return it.info.name == anchored.function && !it.passes.empty();
      });
  if (!function)
    return stop;
  stop.position = {run, *function};
  const auto pass = findPreferring(old.pass, trace.run(run).function(*function).passes,
                                   [&](const PassRef &it) { return it->name == anchored.pass; });
  if (!pass)
    return stop;
  stop.position.pass = *pass;
  if (old.step && indexOf(*old.step) <= stepsAt(trace, stop.position).size())
    stop.position.step = old.step;
  stop.selection = {locateInstr(trace, stop.position, anchored), anchored.stop.selection.reg};
  return stop;
}

std::string describeRun(const Trace &trace, RunIndex run) {
  const auto mode = modeOf(trace.run(run));
  return mode ? std::string(fixModeName(*mode)) : fmt::format("run {}", indexOf(run) + 1);
}

std::string describePosition(const Trace &trace, const Position &position) {
  if (!trace.contains(position))
    return "not in this trace";
  const Run &run = trace.run(position.run);
  const FunctionTrace &function = run.function(position.function);
  std::string text;
  if (trace.runs.size() > 1)
    text += describeRun(trace, position.run) + " · ";
  if (run.functions.size() > 1)
    text += function.info.name + " · ";
  text += function.label(position.pass);
  if (position.step == StepCount{})
    return text + " · start";
  return position.step ? fmt::format("{} · step {}", text, indexOf(*position.step)) : text;
}

} // namespace mirscope
