#include "cli/input.h"

#include "cli/terminal.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::cli {

void addRequestOptions(Options &options, Request &request) {
  options.add("--function", request.function, "Only this function").valueName("NAME");
  options.add("--run-line", request.runLine, "Take llc's flags from this RUN line, from 1");
  options.add("--llc", request.llc, "Run this llc instead of the linked LLVM").valueName("PATH");
  options.add("--timeout", request.passTimeoutSeconds,
              fmt::format("Seconds after which a pass counts as hung (default {})",
                          request.passTimeoutSeconds));
  request.flags = options.llcFlags();
}

void addInput(Options &options, Request &request) {
  options.add("INPUT", request.input, inputHelp).required();
  addRequestOptions(options, request);
}

void addSideOptions(Options &options, SideChoice &a, SideChoice &b) {
  for (SideChoice *side : {&a, &b}) {
    const auto add = [&](std::string_view name, auto &value, std::string_view help) {
      return options.add(fmt::format("--{}-{}", name, side == &a ? 'a' : 'b').c_str(), value,
                         fmt::format("For {} only: {}", side == &a ? 'A' : 'B', help));
    };
    add("flags", side->flags, "add these llc flags, parted by spaces").valueName("FLAGS");
    add("llc", side->llc, "run this llc").valueName("PATH");
    add("run-line", side->runLine, "take the flags from this RUN line");
  }
}

std::optional<ReviewPlan> planForWindow(const Request &request, const SideChoice &a,
                                        const SideChoice &b) {
  const bool hasTwoSides = a.changesRun() || b.changesRun();
  const bool isFolder = std::filesystem::is_directory(request.input);
  if (!hasTwoSides && !isFolder)
    return std::nullopt;
  if (request.fix || (!isFolder && !std::filesystem::is_regular_file(request.input)))
    throw UserError("the window compares A with B on a file or a folder, and with no --fix");
  return ReviewPlan{request,
                    a,
                    hasTwoSides ? std::optional(b) : std::nullopt,
                    {.keepsFinalDiff = true, .function = request.function, .threads = coreCount()}};
}

void addPassOption(Options &options, std::optional<std::string> &pass) {
  options.add("--pass", pass, "The pass, as llc names it (default: the last that changed anything)")
      .valueName("NAME[,N]");
}

void addLaunchOptions(Options &options, Launch &launch) {
  options
      .add("--lds", launch.ldsBytes,
           "For occupancy: the dynamic LDS that each work-group is launched with")
      .valueName("BYTES");
}

void checkOutputs(const Request &request, const std::optional<std::filesystem::path> &output) {
  std::vector<std::filesystem::path> outputs;
  for (const auto &named : {output, request.emit})
    if (named)
      outputs.push_back(*named);
  mirscope::checkOutputs(outputs, filesRead(request));
}

ExitStatus reportOutcome(const Run &run) {
  for (const std::string &note : run.notes)
    tell(note);
  const Outcome &outcome = run.outcome;
  if (outcome.status == Outcome::Status::Done || outcome.status == Outcome::Status::Unfinished)
    return ExitStatus::Done;
  // A log may end in a crash, but then no compiler failed here.
  const bool ranCompiler = run.header.compiler.origin != Compiler::Origin::Unknown;
  if (ranCompiler && !outcome.diagnostics.empty())
    printToStandardError(fmt::format("{}\n", trim(outcome.diagnostics)));
  tell(outcome.message);
  return ranCompiler ? ExitStatus::CompilerFailed : ExitStatus::Done;
}

} // namespace mirscope::cli
