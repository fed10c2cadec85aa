#include "cli/commands.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "export/review_formats.h"
#include "load/load.h"
#include "load/source.h"
#include "report/comparison.h"
#include "review/printing.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::cli {
namespace {

struct Arguments {
  Request both;
  SideChoice a;
  SideChoice b;
  std::optional<std::string> pass;
  std::optional<std::string> passA;
  std::optional<std::string> passB;
  bool json = false;
  std::optional<std::string> format;
  std::optional<std::filesystem::path> output;
  unsigned jobs = coreCount();

  bool namesPass() const { return pass || passA || passB; }
  bool hasTwoRuns() const { return b.input || a.changesRun() || b.changesRun(); }
};

[[noreturn]] void refuseOneSide() {
  throw UserError("there is nothing to compare it with; name a second input, or give --flags-b, "
                  "--llc-b, or --pass-a and --pass-b");
}

void present(const Review &review, const Arguments &arguments) {
  if (arguments.format) {
    const auto format = std::ranges::find(exports::reviewFormats(), *arguments.format,
                                          &exports::ReviewFormat::name);
    writeFile(arguments.output.value_or("-"), format->write(review));
  }
  if (arguments.format && isStandardOutput(arguments.output.value_or("-")))
    return;
  if (arguments.json)
    printJson(reviewJson(review));
  else
    print(reviewText(review));
}

ExitStatus statusOf(const Run &a, const Run &b, bool differs) {
  const ExitStatus outcomeA = reportOutcome(a);
  const ExitStatus outcome = &a == &b ? outcomeA : std::max(outcomeA, reportOutcome(b));
  if (!differs && (!a.gap.empty() || !b.gap.empty()))
    return std::max(outcome, ExitStatus::BadInput);
  return std::max(outcome, differs ? ExitStatus::Found : ExitStatus::Done);
}

/// Among many tests some always fail, so there only a failure of one side is news.
ExitStatus statusOf(const Review &review) {
  const auto &compiles = review.compiles;
  if (review.folder.empty()) {
    ExitStatus status = ExitStatus::Done;
    for (const auto &compile : compiles)
      if (!compile->isMeantToFail || compile->differs() || compiles.size() == 1)
        status = std::max(status, statusOf(compile->a, compile->b, review.differs()));
    return status;
  }
  if (review.differs())
    return ExitStatus::Found;
  if (std::ranges::any_of(compiles, [](const auto &it) { return !it->error.empty(); }))
    return ExitStatus::BadInput;
  return std::ranges::all_of(compiles, [](const auto &it) { return !failureOf(it->a).empty(); })
             ? ExitStatus::CompilerFailed
             : ExitStatus::Done;
}

ReviewDetail detailFor(const Arguments &arguments) {
  return {.keepsPasses = !std::filesystem::is_directory(arguments.both.input),
          .keepsFinalDiff = arguments.format.has_value(),
          .function = arguments.both.function,
          .threads = arguments.jobs};
}

ExitStatus compileTwice(const Arguments &arguments) {
  ProgressLine progress;
  const Review review = makeReview(
      {arguments.both, arguments.a, arguments.b, detailFor(arguments)},
      {.progress = [&](const Progress &it) { progress.show("compared " + it.activity); }});
  progress.clear();
  const ExitStatus status = statusOf(review);
  present(review, arguments);
  return status;
}

ExitStatus comparePassesOf(const Run &a, const Run &b, const Arguments &arguments) {
  const FunctionIndex inA = findFunction(a, arguments.both.function);
  const FunctionIndex inB =
      b.functions.size() == 1 ? FunctionIndex{} : findFunction(b, a.function(inA).info.name);
  const auto passOf = [&](const auto &own) { return own ? own : arguments.pass; };
  const Moment left{a, inA, findPass(a.function(inA), passOf(arguments.passA))};
  const Moment right{b, inB, findPass(b.function(inB), passOf(arguments.passB))};
  const PassComparison result = comparePasses(left, right);
  const ExitStatus status = statusOf(a, b, !result.same);
  if (arguments.json)
    printJson(report::comparisonJson(left, right, result));
  else
    print(report::comparisonText(left, right, result));
  return status;
}

ExitStatus compareRunsOf(const Run &a, const Run &b, const Arguments &arguments) {
  ReviewDetail detail = detailFor(arguments);
  detail.everyFunction = true;
  ReviewedCompile compile = reviewRuns(a, b, detail);
  compile.origin.name = arguments.both.input;
  const bool compared = std::ranges::any_of(compile.functions, [](const ReviewedFunction &it) {
    return std::ranges::count(it.passes, Agreement::Same, &ReviewedPass::agreement) > 0;
  });
  if (compile.output == Agreement::Unknown && !compile.differs() && !compared &&
      failureOf(a).empty() && failureOf(b).empty())
    throw UserError("the two runs have no function at a common stage; give both the same "
                    "-start-* and -stop-* flags");
  const Review review{.compiles = {std::make_shared<const ReviewedCompile>(std::move(compile))}};
  const ExitStatus status = statusOf(review);
  present(review, arguments);
  return status;
}

ExitStatus compareInputs(const Arguments &arguments) {
  Request both = arguments.both;
  both.verify = !arguments.namesPass();
  const bool twoRuns = arguments.hasTwoRuns();
  const bool twoPasses = arguments.passA || arguments.passB;
  const Trace first = load(requestOfSide(both, arguments.a));
  const Trace second = twoRuns ? load(requestOfSide(both, arguments.b)) : Trace();
  if (!twoRuns && !twoPasses && first.runs.size() < 2)
    refuseOneSide();
  const Run &a = first.run();
  const Run &b = twoRuns ? second.run() : first.runs[twoPasses ? 0 : 1];
  const auto hasFailed = [](const Run &run) { return !run.outcome.message.empty(); };
  if ((hasFailed(a) || hasFailed(b)) && (a.functions.empty() || b.functions.empty()))
    return std::max(statusOf(a, b, false), ExitStatus::BadInput);
  return arguments.namesPass() ? comparePassesOf(a, b, arguments) : compareRunsOf(a, b, arguments);
}

/// A trace or a log is not compiled again unless a side asks for that.
bool isCode(const Request &request) {
  if (request.content || !std::filesystem::is_regular_file(request.input))
    return request.content.has_value();
  const FileKind kind = Source(request).kind();
  return kind != FileKind::Log && kind != FileKind::Trace;
}

ExitStatus compare(Arguments arguments) {
  Request &both = arguments.both;
  both.input = *std::exchange(arguments.a.input, std::nullopt);
  if (arguments.jobs == 0)
    throw UserError("-j needs at least 1");
  if (arguments.output && !arguments.format)
    throw UserError("-o needs --format markdown or --format html");
  if (arguments.format && arguments.namesPass())
    throw UserError("--format is for whole runs; leave out --pass");
  if (arguments.output)
    mirscope::checkOutputs({*arguments.output},
                           {both.input, arguments.b.input.value_or(""), both.llc.value_or(""),
                            arguments.a.llc.value_or(""), arguments.b.llc.value_or("")});
  if (std::filesystem::is_directory(both.input)) {
    if (arguments.b.input || arguments.namesPass() || both.function)
      throw UserError(
          "a folder takes no second input, --pass or --function; name one of its files");
    if (!arguments.hasTwoRuns())
      refuseOneSide();
    return compileTwice(arguments);
  }
  // Standard input can be read only once.
  if (arguments.hasTwoRuns() && both.input == "-" && arguments.b.input.value_or("-") == "-")
    both.content = Source(both).readInput();
  return arguments.hasTwoRuns() && !arguments.b.input && !arguments.namesPass() && isCode(both)
             ? compileTwice(arguments)
             : compareInputs(arguments);
}

} // namespace

Action declareCompare(Options &options) {
  const auto arguments = std::make_shared<Arguments>();
  options.add("A", arguments->a.input, std::string(inputHelp) + "; or a folder of tests")
      .required();
  options.add("B", arguments->b.input, "The same (default: A again, or the second run of a trace)");
  addRequestOptions(options, arguments->both);
  addSideOptions(options, arguments->a, arguments->b);
  options.add("--pass", arguments->pass, "Compare only the code after this pass")
      .valueName("NAME[,N]");
  options.add("--pass-a", arguments->passA, "The same, for A only").valueName("NAME[,N]");
  options.add("--pass-b", arguments->passB, "The same, for B only").valueName("NAME[,N]");
  options.add("-j,--jobs", arguments->jobs, "Compiles to run at once (default: one for each core)");
  options.flag("--json", arguments->json, "Print JSON");
  std::vector<std::string> formats;
  for (const exports::ReviewFormat &format : exports::reviewFormats())
    formats.emplace_back(format.name);
  options.add("--format", arguments->format, "Export the comparison").oneOf(formats);
  options.add("-o,--output", arguments->output, "The file for --format (default: standard output)")
      .valueName("OUT");
  options.examples("  mirscope compare llvm/test/CodeGen/AMDGPU --llc-a old/llc --llc-b new/llc\n"
                   "  mirscope compare old.mirtrace new.mirtrace\n"
                   "  mirscope compare k.ll --flags-b=-disable-machine-sink -- -mcpu=gfx900\n"
                   "  mirscope compare k.ll --pass-a machine-scheduler --pass-b greedy,2");
  return [arguments] { return compare(*arguments); };
}

} // namespace mirscope::cli
