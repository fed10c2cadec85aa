#include "check/file_pair.h"
#include "cli/check_batch.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "driver/flags.h"
#include "load/load.h"
#include "load/source.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope::cli {
namespace {

using Path = std::filesystem::path;

struct CheckSettings {
  Request request;
  std::vector<Path> inputs;
  std::optional<Path> before;
  std::optional<Path> after;
  bool json = false;
  unsigned jobs = coreCount();
};

/// A request to read one file of a pair, with the flags that name its target and no others.
Request pairRequest(Request request, const Path &file) {
  request.input = file;
  Source source(request);
  if (source.kind() == FileKind::Trace || source.kind() == FileKind::Log)
    throw UserError(file.string() +
                    ": --before and --after take MIR files; give a trace or a log as INPUT");
  request.content = asRunLineFeedsIt(request, source.readInput());
  if (request.content->kind != InputKind::Mir)
    throw UserError(file.string() + ": --before and --after take MIR files; give IR as INPUT");
  const std::optional<RunLine> line = chosenRunLine(request, *request.content);
  const auto given = line ? line->flags : request.flags.value_or(std::vector<std::string>());
  request.runLine.reset();
  request.flags.emplace();
  for (const char *name : {"mtriple", "march", "mcpu", "mattr"})
    if (const auto value = flagValue(given, name))
      request.flags->push_back(fmt::format("-{}={}", name, *value));
  return request;
}

/// The passes that made the second file, as the flags say or else the RUN line of the first.
std::vector<std::string> passesOfPair(Request request, const Input &before) {
  if (request.flags && !namesPasses(*request.flags))
    request.flags.reset();
  const std::optional<RunLine> line = chosenRunLine(request, before);
  const auto flags = line ? line->flags : request.flags.value_or(std::vector<std::string>());
  const std::string names = flagValue(flags, "run-pass").value_or("");
  const std::vector<std::string_view> passes = split(names, ',');
  return {passes.begin(), passes.end()};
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
  Run joined = joinPair(runs[0], runs[1], passesOfPair(settings.request, *requests[0].content));
  for (const Run &run : runs) {
    joined.notes.insert(joined.notes.end(), run.notes.begin(), run.notes.end());
    if (run.outcome.status != Outcome::Status::Done)
      joined.outcome = run.outcome;
    if (!run.gap.empty())
      joined.gap = run.gap;
  }
  return joined;
}

std::vector<Batch::Item> itemsToCheck(const CheckSettings &settings) {
  if (settings.before || settings.after) {
    if (!settings.before || !settings.after || !settings.inputs.empty())
      throw UserError("--before and --after go together, and take the place of INPUT");
    const Case pair{.load = [&](const Observer &) { return Trace{.runs = {loadPair(settings)}}; }};
    return {{settings.after->string(), [pair] { return std::vector{pair}; }}};
  }
  if (settings.inputs.empty())
    throw UserError(
        "name an INPUT, or a pair with --before and --after; see mirscope check --help");
  std::vector<Batch::Item> items;
  Request request = settings.request;
  request.memo = std::make_shared<Memo>();
  for (const Path &input : settings.inputs)
    for (const Path &file : filesIn(input, {".ll", ".llir", ".mir", ".bc", ".mirtrace", ".log"})) {
      request.input = file;
      items.push_back({file.string(), [request] { return casesOf(request); }});
    }
  return items;
}

ExitStatus runCheck(const CheckSettings &settings) {
  if (settings.jobs == 0)
    throw UserError("-j needs at least 1");
  return Batch(itemsToCheck(settings), settings.json).run(settings.jobs);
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
  options.add(
      "-j,--jobs", settings->jobs,
      "Compiles, or functions of one compile, to check at once (default: one for each core)");
  addRequestOptions(options, settings->request);
  options.examples("  mirscope check kernel.ll -- -mcpu=gfx942\n"
                   "  mirscope check --before a.mir --after b.mir\n"
                   "  mirscope check llvm/test/CodeGen/AMDGPU -j 8 --llc build/bin/llc");
  return [settings] { return runCheck(*settings); };
}

} // namespace mirscope::cli
