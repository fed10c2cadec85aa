#include "cli/check_batch.h"

#include "check/check.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace mirscope::cli {
namespace {

/// Of two statuses, the one to exit with. A miscompile matters most, then a slip of the user's.
ExitStatus graver(ExitStatus a, ExitStatus b) {
  if (a == ExitStatus::Done || b == ExitStatus::Done)
    return std::max(a, b);
  return std::min(a, b);
}

/// Why the checker did not see all that the run was meant to show.
struct Shortfall {
  ExitStatus status = ExitStatus::Done;
  std::string message;
};

Shortfall shortfallOf(const Run &run) {
  using Status = Outcome::Status;
  const Outcome &outcome = run.outcome;
  if (outcome.status == Status::Failed || outcome.status == Status::TimedOut)
    return {ExitStatus::CompilerFailed, outcome.message};
  if (!run.gap.empty())
    return {ExitStatus::BadInput, run.gap};
  if (outcome.status != Status::Done)
    return {ExitStatus::BadInput, "the trace ends before its run does; record it again"};
  // MIR that was only viewed has one note on why, and no pass but a pair's.
  const bool viewed = run.header.compiler.origin == Compiler::Origin::Unknown &&
                      run.header.input.kind == InputKind::Mir;
  for (const FunctionTrace &function : run.functions) {
    if (viewed && function.passes.size() == 1 && !run.notes.empty())
      return {ExitStatus::BadInput, run.notes.front()};
    for (const PassRef &pass : function.passes)
      if (!pass->details->error.empty())
        return {ExitStatus::CompilerFailed, pass->details->error};
  }
  return {};
}

/// Among several inputs, a line says which it is about.
std::string remark(std::string_view subject, std::string_view text) {
  const bool named = subject.empty() || text.starts_with(std::string(subject) + ':');
  return fmt::format("mirscope: {}{}{}\n", named ? "" : subject, named ? "" : ": ", text);
}

} // namespace

ExitStatus Batch::run(unsigned jobs) {
  jobs_ = jobs;
  const auto workOn = [this] {
    while (Task *task = take()) {
      work(*task);
      finish(*task);
    }
  };
  {
    constexpr std::size_t mostCasesAtOnce = 16;
    std::vector<std::jthread> others(std::min<std::size_t>(jobs, items_.size() * mostCasesAtOnce) -
                                     1);
    try {
      std::ranges::generate(others, [&] { return std::jthread(workOn); });
    } catch (const std::system_error &) {
      tell("there is no room for more threads, so fewer compiles are checked at once");
    }
    workOn();
  }
  progress_.clear();
  if (failure_)
    std::rethrow_exception(failure_);
  ExitStatus status = ExitStatus::Done;
  std::vector<CheckedInput> results;
  for (Task &task : tasks_) {
    status = graver(status, task.status);
    std::ranges::move(task.results, std::back_inserter(results));
  }
  if (json_)
    printJson(summaryJson(results));
  else
    print(summaryText(results));
  return status;
}

Batch::Task *Batch::take() {
  const std::scoped_lock lock(mutex_);
  if (taken_ == tasks_.size() && itemsOpened_ < items_.size()) {
    const std::size_t item = itemsOpened_++;
    try {
      for (Case &compile : items_[item].cases())
        tasks_.push_back({item, std::move(compile)});
    } catch (const std::exception &) {
      const auto failAgain = [error = std::current_exception()](const Observer &) -> Trace {
        std::rethrow_exception(error);
      };
      tasks_.push_back({item, {.load = failAgain}});
    }
  }
  return taken_ < tasks_.size() && !failure_ ? &tasks_[taken_++] : nullptr;
}

void Batch::work(Task &task) {
  CheckedInput::Origin origin{items_[task.item].name, task.compile.runLine,
                              task.compile.isOneOfSeveral};
  try {
    StreamedCheck check(isAlone(task) ? jobs_ : 1, [&](std::size_t done) {
      if (isAlone(task))
        progress_.show("checked " + counted(done, "function"));
    });
    const Trace trace = std::exchange(task.compile.load, {})({.taker = check.taker()});
    for (std::size_t i = 0; i < trace.runs.size(); ++i) {
      origin.run = idAt<RunIndex>(i);
      origin.isOneOfSeveral |= trace.runs.size() > 1;
      origin.fix = trace.runs[i].header.fix;
      checkRunOf(task, trace.runs[i], origin, check);
    }
  } catch (const std::exception &error) {
    CheckedInput &result = task.results.emplace_back();
    result.origin = origin;
    if (task.compile.isMeantToFail)
      return;
    result.error = error.what();
    task.remarks += remark(isAlone(task) ? "" : origin.describe(), result.error);
    task.status = graver(task.status, ExitStatus::BadInput);
  }
}

void Batch::checkRunOf(Task &task, const Run &run, CheckedInput::Origin origin,
                       StreamedCheck &check) {
  const std::string subject = isAlone(task) && !origin.isOneOfSeveral ? "" : origin.describe();
  CheckObserver observer;
  if (isAlone(task))
    observer.checked = [&](const PassCheck &, std::size_t done, std::size_t total) {
      showProgress(done, total, "pass runs");
    };
  CheckedInput result = check.finish(std::move(origin), run, observer);
  const Shortfall shortfall = task.compile.isMeantToFail ? Shortfall() : shortfallOf(run);
  result.error = shortfall.message;
  for (const std::string &note : run.notes)
    task.remarks += remark(subject, note);
  if (subject.empty() && shortfall.status == ExitStatus::CompilerFailed &&
      !run.outcome.diagnostics.empty())
    task.remarks += fmt::format("{}\n", trim(run.outcome.diagnostics));
  if (!result.error.empty() && std::ranges::count(run.notes, result.error) == 0)
    task.remarks += remark(subject, result.error);
  const auto findings = result.report.findings();
  const bool isWrong = !findings.empty() && findings.front()->severity == Severity::Wrong;
  task.status = graver(task.status, isWrong ? ExitStatus::Found : shortfall.status);
  task.results.push_back(std::move(result));
}

void Batch::finish(Task &task) {
  const std::scoped_lock lock(mutex_);
  task.isDone = true;
  progress_.clear();
  try {
    for (; printed_ < tasks_.size() && tasks_[printed_].isDone; ++printed_) {
      printToStandardError(tasks_[printed_].remarks);
      for (const CheckedInput &result : tasks_[printed_].results)
        print(json_ ? "" : findingsText(result));
    }
  } catch (const UserError &) {
    failure_ = std::current_exception();
  }
  if (items_.size() > 1)
    showProgress(printed_ < tasks_.size() ? tasks_[printed_].item : itemsOpened_, items_.size(),
                 "inputs");
}

void Batch::showProgress(std::size_t done, std::size_t total, std::string_view unit) {
  progress_.show(fmt::format("checked {} of {} {}", done, total, unit));
}

} // namespace mirscope::cli
