#include "cli/commands.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "fix_catalog/catalog.h"
#include "gui/shell/desktop.h"
#include "load/load.h"
#include "report/view.h"
#include "support/error.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::cli {
namespace {

struct OpenOptions {
  Request request;
  std::optional<std::string> fix;
  SideChoice a;
  SideChoice b;
};

void printView(std::string_view name, const report::Subject &subject) {
  print("\n" + std::ranges::find(report::views(), name, &report::View::name)->text(subject));
}

ExitStatus printInstead(const Request &request) {
  const Trace trace = load(request);
  for (const Run &run : trace.runs) {
    if (run.functions.empty())
      continue;
    if (run.header.fix)
      print(
          fmt::format("\n== {} {} ==\n", run.header.fix->name, fixModeName(run.header.fix->mode)));
    const FunctionIndex function = findFunction(run, request.function);
    const PassIndex pass = findPass(run.function(function), std::nullopt);
    const PassView view(run, function, pass, {}, nullptr, DebugInstrs::Hidden);
    const report::Subject subject{run, request.function.has_value(), function, pass, view, {}};
    printView("passes", subject);
    printView("diff", subject);
  }
  return reportOutcome(trace.run());
}

ExitStatus openWindow(OpenOptions options) {
  Request &request = options.request;
  const bool named = options.fix || !request.input.empty();
  if (!named && request.flags)
    throw UserError("llc's flags need an input; name a file before --");
  // A missing file deserves an answer in the terminal, not an empty window.
  std::error_code error;
  if (!request.input.empty() && request.input != "-" &&
      !std::filesystem::exists(request.input, error))
    throw UserError(request.input.string() + ": there is no such file; see mirscope --help");
  if (options.fix || !named) {
    const FixInfo &fix = options.fix ? findFix(*options.fix) : fixCatalog().front();
    request.fix = FixChoice{std::string(fix.name), FixMode::Off};
    request.withOtherModes = true;
  }
  const std::optional<ReviewPlan> plan = planForWindow(request, options.a, options.b);
  const gui::Opening input = named ? gui::Opening(request) : gui::Opening();
  const auto fault = gui::runWindow(plan ? *plan : input);
  if (!fault)
    return ExitStatus::Done;
  if (plan)
    throw UserError(fmt::format("there is no display to open the window on ({}); mirscope compare "
                                "and mirscope check take a folder in the terminal",
                                *fault));
  print(fmt::format("There is no display to open the window on ({}).\n"
                    "Here are the passes and the diff; mirscope show prints the other views, and\n"
                    "mirscope screenshot draws the window to a file.\n",
                    *fault));
  return printInstead(request);
}

} // namespace

Action declareOpen(Options &options) {
  auto values = std::make_shared<OpenOptions>();
  options.add("INPUT", values->request.input, std::string(inputHelp) + "; or a folder of tests");
  addRequestOptions(options, values->request);
  addSideOptions(options, values->a, values->b);
  addLaunchOptions(options, values->request.launch);
  options.add("--fix", values->fix, "Open on this fix, off beside on; without INPUT, on its sample")
      .valueName("NAME");
  return [values] { return openWindow(*values); };
}

} // namespace mirscope::cli
