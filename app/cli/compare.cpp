#include "cli/commands.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "driver/flags.h"
#include "load/load.h"
#include "load/source.h"
#include "report/comparison.h"
#include "support/error.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace mirscope::cli {
namespace {

/// What is particular to A or to B.
struct Side {
  std::optional<std::filesystem::path> input;
  std::optional<std::string> flags;
  std::optional<std::filesystem::path> llc;
  std::optional<unsigned> runLine;
  std::optional<std::string> pass;

  bool changesRun() const { return flags || llc || runLine; }
};

struct Arguments {
  Request both;
  Side a;
  Side b;
  std::optional<std::string> pass;
  bool json = false;
};

/// Reads the input into the request, with the flags that it would be compiled with and then `more`.
void takeInput(Request &request, const std::vector<std::string> &more) {
  const Request plain{.input = request.input, .content = request.content};
  // The flags may pick one module of a bundle.
  Request picking = plain;
  picking.flags = request.flags.value_or(std::vector<std::string>());
  picking.flags->insert(picking.flags->end(), more.begin(), more.end());
  Source source(picking);
  if (source.kind() == FileKind::Log)
    throw UserError(source.name() +
                    ": a log cannot be compiled with other flags; name its IR or MIR");
  if (source.kind() != FileKind::Trace) {
    request.content = source.readInput();
  } else {
    const RunHeader header = load(plain).run().header;
    if (header.input.content.empty())
      throw UserError(source.name() + ": the trace holds no input to compile with other flags");
    request.content = header.input;
    if (!request.flags && !request.runLine) {
      request.flags = header.flags;
      request.flagsFromFile = true;
      request.fix = header.fix;
    }
  }
  request.content = asRunLineFeedsIt(request, *request.content);
  request.flags = resolveFlags(request, *request.content).flags;
  request.flags->insert(request.flags->end(), more.begin(), more.end());
  request.flagsFromFile = false;
  request.runLine.reset();
}

Trace loadSide(Request request, const Side &side) {
  request.input = side.input.value_or(request.input);
  request.llc = side.llc ? side.llc : request.llc;
  request.runLine = side.runLine ? side.runLine : request.runLine;
  if (side.flags) {
    std::istringstream words(*side.flags);
    takeInput(request, {std::istream_iterator<std::string>(words), {}});
  }
  return load(request);
}

bool comparePassesOf(const Run &a, const Run &b, const Arguments &arguments) {
  const FunctionIndex inA = findFunction(a, arguments.both.function);
  const FunctionIndex inB =
      b.functions.size() == 1 ? FunctionIndex{} : findFunction(b, a.function(inA).info.name);
  const auto passOf = [&](const Side &side) { return side.pass ? side.pass : arguments.pass; };
  const Moment left{a, inA, findPass(a.function(inA), passOf(arguments.a))};
  const Moment right{b, inB, findPass(b.function(inB), passOf(arguments.b))};
  const PassComparison result = comparePasses(left, right);
  if (arguments.json)
    printJson(report::comparisonJson(left, right, result));
  else
    print(report::comparisonText(left, right, result));
  return !result.same;
}

bool compareRunsOf(const Run &a, const Run &b, const Arguments &arguments) {
  const std::vector<FunctionComparison> functions = compareRuns(a, b);
  const OutputComparison output = compareOutputs(a, b, arguments.both.function);
  const bool differs = output.agreement == Agreement::Different ||
                       std::ranges::any_of(functions, &FunctionComparison::differs);
  if (output.agreement == Agreement::Unknown && !differs &&
      std::ranges::none_of(functions, &FunctionComparison::compared))
    throw UserError("the two runs have no function at a common stage; give both the same "
                    "-start-* and -stop-* flags");
  if (arguments.json)
    printJson(report::comparisonJson(a, b, functions, output));
  else
    print(report::comparisonText(a, b, functions, output));
  return differs;
}

ExitStatus compare(Arguments &arguments) {
  const bool twoRuns = arguments.b.input || arguments.a.changesRun() || arguments.b.changesRun();
  const bool twoPasses = arguments.a.pass || arguments.b.pass;
  Request both = arguments.both;
  both.input = *arguments.a.input;
  both.verify = false;
  // Standard input can be read only once.
  if (twoRuns && both.input == "-" && arguments.b.input.value_or("-") == "-")
    both.content = Source(both).readInput();
  const Trace first = loadSide(both, arguments.a);
  const Trace second = twoRuns ? loadSide(both, arguments.b) : Trace();
  if (!twoRuns && !twoPasses && first.runs.size() < 2)
    throw UserError("there is nothing to compare it with; name a second input, or give --flags-b, "
                    "--llc-b, or --pass-a and --pass-b");
  const Run &a = first.run();
  const Run &b = twoRuns ? second.run() : first.runs[twoPasses ? 0 : 1];
  const ExitStatus outcomeA = reportOutcome(a);
  const ExitStatus outcome = &a == &b ? outcomeA : std::max(outcomeA, reportOutcome(b));
  if (outcome != ExitStatus::Done && (a.functions.empty() || b.functions.empty()))
    return outcome;
  const bool differs = twoPasses || arguments.pass ? comparePassesOf(a, b, arguments)
                                                   : compareRunsOf(a, b, arguments);
  if (!differs && (!a.gap.empty() || !b.gap.empty()))
    return std::max(outcome, ExitStatus::BadInput);
  return std::max(outcome, differs ? ExitStatus::Found : ExitStatus::Done);
}

void addSide(Options &options, Side &side, char letter) {
  const auto add = [&](std::string_view name, auto &value, std::string_view help) {
    return options.add(fmt::format("--{}-{}", name, letter).c_str(), value,
                       fmt::format("For {} only: {}", letter == 'a' ? "A" : "B", help));
  };
  add("flags", side.flags, "add these llc flags, parted by spaces").valueName("FLAGS");
  add("llc", side.llc, "run this llc").valueName("PATH");
  add("run-line", side.runLine, "take the flags from this RUN line");
  add("pass", side.pass, "compare the code after this pass").valueName("NAME[,N]");
}

} // namespace

Action declareCompare(Options &options) {
  const auto arguments = std::make_shared<Arguments>();
  options.add("A", arguments->a.input, inputHelp).required();
  options.add("B", arguments->b.input, "The same (default: A again, or the second run of a trace)");
  addRequestOptions(options, arguments->both);
  options.add("--pass", arguments->pass, "Compare only the code after this pass")
      .valueName("NAME[,N]");
  addSide(options, arguments->a, 'a');
  addSide(options, arguments->b, 'b');
  options.flag("--json", arguments->json, "Print JSON");
  options.examples("  mirscope compare old.mirtrace new.mirtrace\n"
                   "  mirscope compare k.ll --flags-b=-disable-machine-sink -- -mcpu=gfx900\n"
                   "  mirscope compare k.ll --llc-b ~/llvm/build/bin/llc\n"
                   "  mirscope compare k.ll --pass-a machine-scheduler --pass-b greedy,2");
  return [arguments] { return compare(*arguments); };
}

} // namespace mirscope::cli
