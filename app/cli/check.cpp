#include "check/check.h"
#include "check/file_pair.h"
#include "check/summary.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "driver/flags.h"
#include "load/load.h"
#include "load/source.h"
#include "support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <thread>
#include <unistd.h>
#include <utility>

namespace mirscope::cli {
namespace {

using Path = std::filesystem::path;

struct CheckSettings {
  Request request;
  std::vector<Path> inputs;
  std::optional<Path> before;
  std::optional<Path> after;
  bool json = false;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
};

std::vector<Path> expandFolders(const std::vector<Path> &inputs) {
  const std::set<Path> extensions{".ll", ".mir", ".bc", ".mirtrace", ".log"};
  std::vector<Path> files;
  for (const Path &input : inputs) {
    if (!std::filesystem::is_directory(input)) {
      files.push_back(input);
      continue;
    }
    std::set<Path> found;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(
             input, std::filesystem::directory_options::skip_permission_denied))
      if (extensions.contains(entry.path().extension()) && !entry.is_directory())
        found.insert(entry.path());
    if (found.empty())
      throw UserError(input.string() +
                      ": this folder has no .ll, .mir, .bc, .mirtrace or .log file");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

/// Of two statuses, the one to exit with. A miscompile matters most, then a slip of the user's.
ExitStatus graver(ExitStatus a, ExitStatus b) {
  if (a == ExitStatus::Done || b == ExitStatus::Done)
    return std::max(a, b);
  return std::min(a, b);
}

/// Checks inputs on several threads, and prints their findings in the order of the inputs.
class Batch {
public:
  Batch(const CheckSettings &settings, std::size_t inputs)
      : settings_(settings), results_(inputs), isDone_(inputs) {}

  void checkFiles(const std::vector<Path> &files) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> threads(std::min<std::size_t>(settings_.jobs, files.size()));
    for (std::jthread &thread : threads)
      thread = std::jthread([&] {
        for (std::size_t index = next++; index < files.size(); index = next++)
          checkFile(index, files[index]);
      });
  }

  void check(std::size_t index, const std::string &name, const Run &run) {
    CheckObserver observer;
    if (results_.size() == 1)
      observer.checked = [&](const PassCheck &, std::size_t done, std::size_t total) {
        showProgress(done, total, "pass runs");
      };
    CheckedInput result(name, run, checkRun(run, {}, observer));
    const auto findings = result.report.findings();
    const bool isWrong = !findings.empty() && findings.front()->severity == Severity::Wrong;

    const std::scoped_lock lock(mutex_);
    clearProgress();
    const ExitStatus outcome = results_.size() == 1 ? reportOutcome(run) : reportBriefly(name, run);
    if (outcome != ExitStatus::Done)
      result.error = run.outcome.message;
    finish(index, std::move(result), isWrong ? ExitStatus::Found : outcome);
  }

  ExitStatus conclude() {
    clearProgress();
    fmt::print("{}", settings_.json ? summaryJson(results_) : summaryText(results_));
    return status_;
  }

private:
  void checkFile(std::size_t index, const Path &file) {
    Request request = settings_.request;
    request.input = file;
    try {
      check(index, file.string(), load(request).run());
    } catch (const std::exception &error) {
      CheckedInput result;
      result.name = file.string();
      result.error = error.what();
      const std::scoped_lock lock(mutex_);
      clearProgress();
      fmt::print(stderr, "mirscope: {}\n", result.error);
      finish(index, std::move(result), ExitStatus::BadInput);
    }
  }

  static ExitStatus reportBriefly(const std::string &name, const Run &run) {
    const Outcome::Status status = run.outcome.status;
    if (status == Outcome::Status::Done || status == Outcome::Status::Unfinished ||
        run.header.compiler.origin == Compiler::Origin::Unknown)
      return ExitStatus::Done;
    fmt::print(stderr, "mirscope: {}: {}\n", name, run.outcome.message);
    return ExitStatus::CompilerFailed;
  }

  void finish(std::size_t index, CheckedInput result, ExitStatus status) {
    results_[index] = std::move(result);
    isDone_[index] = true;
    status_ = graver(status_, status);
    for (; printed_ < results_.size() && isDone_[printed_]; ++printed_)
      if (!settings_.json)
        fmt::print("{}", findingsText(results_[printed_]));
    std::fflush(stdout);
    if (results_.size() > 1)
      showProgress(++finished_, results_.size(), "inputs");
  }

  /// One line that is rewritten on a terminal; in a log, a line every ten seconds.
  void showProgress(std::size_t done, std::size_t total, std::string_view unit) {
    const auto now = std::chrono::steady_clock::now();
    if (now - lastProgress_ < std::chrono::milliseconds(isTerminal_ ? 100 : 10000))
      return;
    lastProgress_ = now;
    fmt::print(stderr, "{}checked {} of {} {}{}", isTerminal_ ? "\r" : "", done, total, unit,
               isTerminal_ ? "" : "\n");
    showsProgress_ = isTerminal_;
  }

  void clearProgress() {
    if (std::exchange(showsProgress_, false))
      fmt::print(stderr, "\r\033[K");
  }

  const CheckSettings &settings_;
  std::mutex mutex_;
  std::vector<CheckedInput> results_;
  std::vector<bool> isDone_;
  std::size_t printed_ = 0;
  std::size_t finished_ = 0;
  ExitStatus status_ = ExitStatus::Done;
  bool isTerminal_ = isatty(STDERR_FILENO) != 0;
  bool showsProgress_ = false;
  std::chrono::steady_clock::time_point lastProgress_ = std::chrono::steady_clock::now();
};

/// A request to read one file of a pair, with the flags that name its target and no others.
Request pairRequest(Request request, const Path &file) {
  request.input = file;
  Source source(request);
  if (source.kind() == FileKind::Trace || source.kind() == FileKind::Log)
    throw UserError(file.string() +
                    ": --before and --after take MIR files; give a trace or a log as INPUT");
  request.content = source.readInput();
  if (request.content->kind != InputKind::Mir)
    throw UserError(file.string() + ": --before and --after take MIR files; give IR as INPUT");
  const LlcFlags given = resolveFlags(request, *request.content);
  request.runLine.reset();
  request.flags.emplace();
  for (const char *name : {"mtriple", "march", "mcpu", "mattr"})
    if (const auto value = flagValue(given.flags, name))
      request.flags->push_back(fmt::format("-{}={}", name, *value));
  return request;
}

Run loadPair(const CheckSettings &settings) {
  std::array requests{pairRequest(settings.request, *settings.before),
                      pairRequest(settings.request, *settings.after)};
  // What llc writes has no RUN line.
  const auto shared = requests[requests[0].flags->empty() ? 1 : 0].flags;
  std::vector<Run> runs;
  for (Request &request : requests) {
    request.flags = request.flags->empty() ? shared : request.flags;
    request.flags->emplace_back("-run-pass=none");
    runs.push_back(load(request).run());
  }
  Run joined = joinPair(runs[0], runs[1]);
  for (const Run &run : runs) {
    joined.notes.insert(joined.notes.end(), run.notes.begin(), run.notes.end());
    if (run.outcome.status != Outcome::Status::Done)
      joined.outcome = run.outcome;
  }
  return joined;
}

ExitStatus checkPair(const CheckSettings &settings) {
  if (!settings.before || !settings.after || !settings.inputs.empty())
    throw UserError("--before and --after go together, and take the place of INPUT");
  const Run run = loadPair(settings);
  Batch batch(settings, 1);
  batch.check(0, settings.after->string(), run);
  return batch.conclude();
}

ExitStatus runCheck(const CheckSettings &settings) {
  if (settings.jobs == 0)
    throw UserError("-j needs at least 1");
  if (settings.before || settings.after)
    return checkPair(settings);
  if (settings.inputs.empty())
    throw UserError(
        "name an INPUT, or a pair with --before and --after; see mirscope check --help");
  const std::vector<Path> files = expandFolders(settings.inputs);
  Batch batch(settings, files.size());
  if (files.size() == 1) {
    Request request = settings.request;
    request.input = files.front();
    batch.check(0, request.input.string(), load(request).run());
  } else {
    batch.checkFiles(files);
  }
  return batch.conclude();
}

} // namespace

Action declareCheck(Options &options) {
  const auto settings = std::make_shared<CheckSettings>();
  options.add("INPUT", settings->inputs, std::string(inputHelp) + "; or a folder of them");
  options.add("--before", settings->before, "The first of two MIR files to compare")
      .valueName("A.mir");
  options.add("--after", settings->after, "The second, which should do the same")
      .valueName("B.mir");
  options.flag("--json", settings->json, "Print JSON");
  options.add("-j,--jobs", settings->jobs, "Inputs to check at once (default: one for each core)");
  addRequestOptions(options, settings->request);
  options.examples("  mirscope check kernel.ll -- -mcpu=gfx942\n"
                   "  mirscope check --before a.mir --after b.mir\n"
                   "  mirscope check llvm/test/CodeGen/AMDGPU -j 8 --llc build/bin/llc");
  return [settings] { return runCheck(*settings); };
}

} // namespace mirscope::cli
