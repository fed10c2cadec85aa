/// The part of `LogReader` that says what was read, and how far it can be trusted.
#include "import/log_reader.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {

bool LogReader::everyPassIsDumped() const {
  // The pipeline at -O0 has more machine passes than this, and nobody names so many by hand.
  constexpr std::size_t manyPasses = 30;
  return options_.everyPassIsDumped || sawOmission_ || machinePasses_.size() >= manyPasses;
}

Run LogReader::run() const {
  Run run;
  if (!strangeLines_.empty() && scanner_.hasFixedWidth())
    return run;
  for (const auto &function : functions_)
    if (function->timeline.code() != Code{} && isAmdgpuTriple(function->info.subtarget.triple) &&
        options_.function.value_or(function->info.name) == function->info.name)
      run.functions.push_back({function->info, function->timeline.passes(everyPassIsDumped())});
  // Functions that were inlined away have only IR, and should not be the first that is shown.
  std::ranges::stable_partition(
      run.functions, [](const FunctionTrace &it) { return it.passes.back()->mir != nullptr; });
  if (finished_) {
    addNotes(run);
    run.outcome = outcome();
  }
  return run;
}

std::string LogReader::describeStrangeLines() const {
  if (strangeLines_.empty())
    return {};
  if (scanner_.hasFixedWidth())
    return fmt::format("{}:{}: the log's lines are wrapped or cut at a fixed width, so its code "
                       "cannot be trusted; save it again with 2>FILE.",
                       options_.name, strangeLines_.front());
  return fmt::format(
      "{}:{}: this line does not parse, so its dump is left out{}. If the log's lines "
      "were wrapped or cut, save it again with 2>FILE.",
      options_.name, strangeLines_.front(),
      strangeLines_.size() > 1 ? fmt::format(", as are {} more", strangeLines_.size() - 1) : "");
}

void LogReader::addNotes(Run &run) const {
  if (!strangeLines_.empty())
    run.addGap(describeStrangeLines());
  if (brokenDumps_.size() > (endsInDump_ ? 1 : 0))
    run.addGap(fmt::format(
        "{}:{}: this dump breaks off and is left out{}. If several compilers wrote to the log at "
        "once, build with -j1.",
        options_.name, brokenDumps_.front(),
        brokenDumps_.size() > 1 ? fmt::format(", as are {} more", brokenDumps_.size() - 1) : ""));
  if (endsInDump_)
    run.addGap(fmt::format("{}: the log is cut off inside a dump; what comes before that "
                           "point is shown.",
                           options_.name));
  if (!otherTarget_.empty())
    run.notes.push_back(
        fmt::format("Code for {} is left out, as it is not AMDGPU's.", otherTarget_));
  if (options_.everyPassIsDumped)
    return;
  const auto hasRunning = [](const auto &it) {
    return it->timeline.code().mir && it->timeline.running();
  };
  if (const auto found = std::ranges::find_if(functions_, hasRunning);
      found != functions_.end() && !crash())
    run.notes.push_back(fmt::format("The log has no dump after {}, so that pass is not listed.",
                                    (*found)->timeline.running()->argument));
  if (sawChangeReport_ && !sawOmission_)
    run.notes.emplace_back(
        "The log leaves out the passes that changed nothing, so the N of "
        "PASS,N counts only the runs that are shown, and may differ from llc's.");
  else if (!lastMachinePass_.empty() && !sawSelection_)
    run.notes.emplace_back("The log does not show where the pipeline began, so the N of PASS,N "
                           "counts from its first dump, and differs from llc's after a -start-*.");
}

Outcome LogReader::outcome() const {
  Outcome outcome{.status = Outcome::Status::Done, .diagnostics = messages_.diagnostics()};
  if (!crash())
    return outcome;
  outcome.status = Outcome::Status::Failed;
  outcome.function = crash()->function;
  std::string pass = crash()->pass;
  if (const Compiles *compiles = lookUp(compiles_, outcome.function)) {
    const Timeline &timeline = compiles->current->timeline;
    const std::string *seen = lookUp(machinePasses_, pass);
    const KnownPass *known = findKnownPass(pass);
    const std::string_view listed = known != nullptr ? known->name : "";
    const std::string argument(seen != nullptr ? *seen : listed);
    const auto running = timeline.running();
    if (running && (argument == running->argument || contains(pass, running->argument)))
      outcome.pass = running;
    else if (!argument.empty())
      outcome.pass = timeline.next(argument);
  }
  if (outcome.pass)
    pass = outcome.pass->argument;
  outcome.message = crash()->cause.empty() ? "the compiler crashed" : "the compiler failed";
  if (!pass.empty())
    outcome.message += fmt::format(" in '{}' on {}", pass, outcome.function);
  if (!crash()->cause.empty())
    outcome.message += ": " + crash()->cause;
  return outcome;
}

} // namespace mirscope
