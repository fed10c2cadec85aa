// `mirscope fix`: runs one of the historical fixes and prints what it decided, step by step.

#include "cli/commands.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "fix_catalog/catalog.h"
#include "load/load.h"
#include "load/load_to_file.h"
#include "support/files.h"
#include "support/text.h"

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

std::string catalogText() {
  std::string out;
  for (const FixInfo &fix : fixCatalog())
    out += fmt::format("{:<13} {} ({})\n{:<13} Off: {}.\n", fix.name, fix.title, fix.change, "",
                       fix.offShows);
  return out + "\nRun one with: mirscope fix NAME [INPUT] --mode off|on|review\n";
}

void addSteps(const FunctionTrace &function, const PassRun &pass, std::string &out) {
  out += fmt::format("\n{}: {}\n", function.info.name, *pass.title);
  for (const std::string &note : pass.details->notes)
    out += fmt::format("  {}\n", note);
  std::size_t number = 0;
  for (const Decision &decision : pass.details->decisions)
    out += fmt::format("{:>5}  {}\n", ++number, decision.sentence);
}

/// `known` holds what the verifier had already said of the function.
void addNewComplaints(const FunctionTrace &function, const PassRun &pass,
                      const std::vector<Complaint> &known, std::string &out) {
  std::string_view headline;
  for (const Complaint &complaint : *pass.details->complaints) {
    if (std::ranges::count(known, complaint.message, &Complaint::message) > 0)
      continue;
    if (std::exchange(headline, complaint.message) != complaint.message)
      out += fmt::format("  The verifier rejects {} after {}: {}\n", function.info.name,
                         pass.name.argument, complaint.message);
    for (const std::string_view line : split(complaint.detail, '\n'))
      out += fmt::format("      {}\n", trim(line));
  }
}

/// Returns whether any of the fix's passes ran.
bool addFunction(const FunctionTrace &function, std::string &out) {
  bool reached = false;
  std::vector<Complaint> known;
  for (const PassRef &pass : function.passes) {
    if (pass->kind == PassKind::Fix) {
      addSteps(function, *pass, out);
      reached = true;
    }
    if (!pass->details->complaints)
      continue;
    if (reached)
      addNewComplaints(function, *pass, known, out);
    known = *pass->details->complaints;
  }
  return reached;
}

std::string runText(const Run &run, const FixInfo &fix, const FixModeInfo &mode) {
  std::string out = fmt::format("{}: {} ({})\nMode {}, {}: {}\n", fix.name, fix.title, fix.change,
                                fixModeName(mode.mode), mode.release, mode.rule);
  bool reached = false;
  for (const FunctionTrace &function : run.functions)
    reached |= addFunction(function, out);
  if (!reached && run.outcome.status == Outcome::Status::Done)
    out += fmt::format("\n{} does not apply, as {}.\n", fix.name,
                       run.functions.empty()
                           ? "the input defines no function"
                           : fmt::format("the passes that ran do not include {}", fix.stockPass));
  return out;
}

ExitStatus runFix(FixArguments &arguments) {
  if (arguments.name.empty()) {
    print(catalogText());
    return ExitStatus::Done;
  }
  Request &request = arguments.request;
  request.fix = FixChoice{arguments.name, *parseFixMode(arguments.mode)};
  const FixInfo &fix = findFix(*request.fix);
  request.withOtherModes = arguments.output.has_value();
  checkOutputs(request, arguments.output);
  const Run run = arguments.output ? loadToFile(request, *arguments.output) : load(request).run();
  const std::string steps = runText(run, fix, *fix.find(request.fix->mode));
  if (isStandardOutput(arguments.output.value_or("")) ||
      isStandardOutput(request.emit.value_or("")))
    printToStandardError(steps);
  else
    print(steps);
  return reportOutcome(run);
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
  options.add("--emit", request.emit, "Write the resulting MIR; - is standard output")
      .valueName("OUT");
  options.flag("--to-end", request.fixToTheEnd, "Carry on past the fix, through to assembly");
  addRequestOptions(options, request);
  options.examples(
      "  mirscope fix agpr-copy --mode off\n"
      "  mirscope fix phi-copies k.ll -o k.mirtrace -- -mtriple=amdgcn -mcpu=gfx90a\n"
      "  mirscope fix phi-copies k.mir --emit out.mir -- -stop-after=si-lower-control-flow");
  return [arguments] { return runFix(*arguments); };
}

} // namespace mirscope::cli
