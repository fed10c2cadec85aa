// `mirscope fix`: runs one of the historical fixes and prints what it decided, step by step.

#include "cli/commands.h"
#include "cli/input.h"
#include "fix_catalog/catalog.h"
#include "load/load.h"
#include "support/text.h"
#include "trace/format/trace_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mirscope::cli {
namespace {

struct FixArguments {
  std::string name;
  std::string mode = "on";
  Request request;
  std::optional<std::filesystem::path> output;
};

void printCatalog() {
  for (const FixInfo &fix : fixCatalog())
    fmt::print("{:<13} {} ({})\n{:<13} Off: {}.\n", fix.name, fix.title, fix.change, "",
               fix.offShows);
  fmt::print("\nRun one with: mirscope fix NAME [INPUT] --mode off|on|review\n");
}

void printSteps(const FunctionTrace &function, const PassRun &pass) {
  fmt::print("\n{}: {}\n", function.info.name, pass.title);
  for (const std::string &note : pass.notes)
    fmt::print("  {}\n", note);
  std::size_t number = 0;
  for (const Decision &decision : pass.decisions)
    fmt::print("{:>5}  {}\n", ++number, decision.sentence);
}

/// `known` holds what the verifier had already said of the function.
void printNewComplaints(const FunctionTrace &function, const PassRun &pass,
                        const std::vector<Complaint> &known) {
  std::string_view headline;
  for (const Complaint &complaint : *pass.complaints) {
    if (std::ranges::count(known, complaint.message, &Complaint::message) > 0)
      continue;
    if (std::exchange(headline, complaint.message) != complaint.message)
      fmt::print("  The verifier rejects {} after {}: {}\n", function.info.name, pass.name.argument,
                 complaint.message);
    for (const std::string_view line : split(complaint.detail, '\n'))
      fmt::print("      {}\n", trim(line));
  }
}

/// Returns whether any of the fix's passes ran.
bool printFunction(const FunctionTrace &function) {
  bool reached = false;
  std::vector<Complaint> known;
  for (const PassRef &pass : function.passes) {
    if (pass->kind == PassKind::Fix) {
      printSteps(function, *pass);
      reached = true;
    }
    if (!pass->complaints)
      continue;
    if (reached)
      printNewComplaints(function, *pass, known);
    known = *pass->complaints;
  }
  return reached;
}

void printRun(const Run &run, const FixInfo &fix, const FixModeInfo &mode) {
  fmt::print("{}: {} ({})\nMode {}, {}: {}\n", fix.name, fix.title, fix.change,
             fixModeName(mode.mode), mode.release, mode.rule);
  bool reached = false;
  for (const FunctionTrace &function : run.functions)
    reached |= printFunction(function);
  if (!reached && run.outcome.status == Outcome::Status::Done)
    fmt::print("\n{} does not apply, as {}.\n", fix.name,
               run.functions.empty()
                   ? "the input defines no function"
                   : fmt::format("the passes that ran do not include {}", fix.stockPass));
}

ExitStatus runFix(FixArguments &arguments) {
  if (arguments.name.empty()) {
    printCatalog();
    return ExitStatus::Done;
  }
  Request &request = arguments.request;
  request.fix = FixChoice{arguments.name, *parseFixMode(arguments.mode)};
  const FixInfo &fix = findFix(*request.fix);
  request.withOtherModes = arguments.output.has_value();
  const Trace trace = load(request);
  printRun(trace.run(), fix, *fix.find(request.fix->mode));
  if (arguments.output)
    saveTrace(trace, *arguments.output);
  std::fflush(stdout);
  return reportOutcome(trace.run());
}

} // namespace

Action declareFix(Options &options) {
  const auto arguments = std::make_shared<FixArguments>();
  Request &request = arguments->request;
  options.add("NAME", arguments->name, "The fix (without one, they are listed)");
  options.add("INPUT", request.input, "A .mir, .ll or .bc file (default: the fix's own sample)");
  options
      .add("--mode", arguments->mode, "Without the fix, with it (the default), or as first mailed")
      .oneOf({"off", "on", "review"});
  options
      .add("-o,--output", arguments->output, "Save a trace, with the other modes beside this one")
      .valueName("TRACE");
  options.add("--emit", request.emit, "Write the resulting MIR").valueName("OUT");
  options.flag("--to-end", request.fixToTheEnd, "Carry on past the fix, through to assembly");
  addRequestOptions(options, request);
  options.examples(
      "  mirscope fix agpr-copy --mode off\n"
      "  mirscope fix phi-copies k.ll -o k.mirtrace -- -mtriple=amdgcn -mcpu=gfx90a\n"
      "  mirscope fix phi-copies k.mir --emit out.mir -- -stop-after=si-lower-control-flow");
  return [arguments] { return runFix(*arguments); };
}

} // namespace mirscope::cli
