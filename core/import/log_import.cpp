#include "import/log_import.h"

#include "driver/flags.h"
#include "import/target_facts.h"
#include "support/error.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

constexpr std::chrono::milliseconds progressInterval(100);
constexpr std::chrono::milliseconds partialInterval(700);

/// The command line in a crash dump may name the processor where the user does not.
std::vector<std::string> withProcessorOf(const Crash &crash, std::vector<std::string> flags) {
  if (flagValue(flags, "mcpu"))
    return flags;
  for (const auto &[theirs, ours] :
       {std::pair{"mcpu", "mcpu"}, {"target-cpu", "mcpu"}, {"mattr", "mattr"}})
    if (const auto value = flagValue(crash.arguments, theirs))
      flags.insert(flags.begin(), fmt::format("-{}={}", ours, *value));
  return flags;
}

} // namespace

LogImport::LogImport(LogOptions options, RunHeader header, const Observer &observer)
    : name_(options.name), function_(options.function), reader_(std::move(options)),
      header_(std::move(header)), observer_(observer),
      nextPartial_(Clock::now() + partialInterval) {}

void LogImport::feed(std::string_view bytes, std::optional<float> fraction) {
  reader_.feed(bytes);
  const Clock::time_point now = Clock::now();
  if (observer_.progress && now >= nextProgress_) {
    const std::string &program = header_.compiler.path;
    observer_.progress({program.empty() ? "reading the log" : "running " + program, fraction});
    nextProgress_ = now + progressInterval;
  }
  if (observer_.partial && now >= nextPartial_) {
    if (const Trace partial = trace(); !partial.run().functions.empty())
      observer_.partial(partial);
    // However large the trace grows, copying it takes a tenth of the time at most.
    const Clock::time_point done = Clock::now();
    nextPartial_ = done + std::max<Clock::duration>(partialInterval, 10 * (done - now));
  }
}

Trace LogImport::trace() const {
  Run run = reader_.run();
  run.header = header_;
  if (!run.functions.empty())
    addTargetFacts(run, reader_.vocabulary(),
                   reader_.crash() ? withProcessorOf(*reader_.crash(), header_.flags)
                                   : header_.flags);
  return {.runs = {std::move(run)}};
}

Trace LogImport::finish() {
  const bool stopped = observer_.stop.stop_requested();
  // The dump that a stop cut short is no fault of the log.
  if (!stopped)
    reader_.finish();
  Trace result = trace();
  if (stopped)
    result.runs.front().outcome = {Outcome::Status::Cancelled, "the work was cancelled"};
  return result;
}

void LogImport::refuseIfEmpty(const Run &run) const {
  if (!run.functions.empty() || run.outcome.status == Outcome::Status::Cancelled)
    return;
  if (const std::string wrapped = reader_.describeStrangeLines(); !wrapped.empty())
    throw UserError(wrapped);
  Run named;
  for (const std::string &name : reader_.functionNames())
    named.functions.push_back({{.name = name}});
  std::ranges::sort(named.functions, {}, [](const FunctionTrace &it) { return it.info.name; });
  if (!named.functions.empty())
    findFunction(named, function_);
  if (!reader_.otherTarget().empty())
    throw UserError(fmt::format("{}: the code is for {}, and mirscope reads only AMDGPU's; compile "
                                "for the GPU, with -mtriple=amdgcn or --offload-device-only",
                                name_, reader_.otherTarget()));
  if (reader_.sawBanner() || !named.functions.empty())
    throw UserError(fmt::format("{}: the log has no whole dump of a function; it is cut off, or no "
                                "pass changed anything, so try -print-before-all -print-after-all",
                                name_));
  throw UserError(fmt::format("{}: this is not MIR or LLVM IR, and it holds no dump of either; a "
                              "log comes from llc -print-after-all 2>FILE, or from clang with "
                              "-mllvm -print-after-all",
                              name_));
}

} // namespace mirscope
