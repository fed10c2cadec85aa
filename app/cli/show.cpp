#include "analysis/figures/occupancy.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "load/load.h"
#include "report/rows.h"
#include "report/view.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::cli {
namespace {

struct ShowOptions {
  Request request;
  std::string view;
  std::optional<std::string> pass;
  std::optional<unsigned> step;
  std::optional<std::string> instruction;
  std::optional<std::string> reg;
  std::string side = "after";
  bool debugInstrs = false;
  bool json = false;
};

void checkSubject(const report::View &view, const report::Subject &subject) {
  const std::string label = subject.function().label(subject.passIndex);
  if (view.input != report::ViewInput::Any && !subject.view.pass().mir)
    throw UserError(fmt::format("there is no MIR yet after {}, so no {} view; try --view diff, or "
                                "a pass from instruction selection on",
                                label, view.name));
  if (const std::string fault = findLaunchFault(subject.function(), subject.launch); !fault.empty())
    throw UserError("--lds: " + fault);
  const auto step = subject.view.step();
  if (step && indexOf(*step) > subject.view.steps().size())
    throw UserError(fmt::format("{} has {} steps; --view steps lists them", label,
                                subject.view.steps().size()));
}

ExitStatus show(const ShowOptions &options) {
  const Trace trace = load(options.request);
  const Run &run = trace.run();
  const ExitStatus status = reportOutcome(run);
  if (status != ExitStatus::Done && run.functions.empty())
    return status;
  const report::View &view = *std::ranges::find(report::views(), options.view, &report::View::name);
  const FunctionIndex function = findFunction(run, options.request.function);
  const std::optional<PassIndex> own = view.ownPass != nullptr && !options.pass
                                           ? view.ownPass(run.function(function))
                                           : std::nullopt;
  const PassIndex pass = own ? *own : findPass(run.function(function), options.pass);
  const bool earlier = options.side == "before";
  if (earlier && (!view.isOfOneSide || options.step))
    throw UserError("--side before takes no --step, and a view of one state: mir, intervals, "
                    "pressure, exec, copies, waits, peak, loops or cfg");
  const PassIndex state =
      earlier && pass != PassIndex{} ? idAt<PassIndex>(indexOf(pass) - 1) : pass;
  const PassView passView(run, function, state,
                          options.step ? std::optional(StepCount{*options.step}) : std::nullopt,
                          nullptr, options.debugInstrs ? DebugInstrs::Shown : DebugInstrs::Hidden);
  const report::Subject subject{run,
                                options.request.function.has_value(),
                                function,
                                state,
                                passView,
                                options.instruction,
                                options.pass || options.step || earlier,
                                options.request.launch,
                                earlier ? std::optional(pass) : std::nullopt,
                                options.reg ? std::optional(registerNamed(*options.reg))
                                            : std::nullopt};
  checkSubject(view, subject);
  const report::View &shown =
      view.input == report::ViewInput::WholeMir && !passView.halfDone().empty()
          ? report::halfDoneView()
          : view;
  if (options.json)
    printJson(report::printed(shown.json(subject)));
  else
    print(shown.text(subject));
  if (const std::string lack = options.json && view.lack != nullptr ? view.lack(subject) : "";
      !lack.empty())
    tell(lack);
  if (const std::size_t hidden = passView.hiddenInstrs(); hidden > 0 &&
                                                          isOneOf(view.name, {"mir", "diff"}) &&
                                                          passView.pass().details->assembly.empty())
    tell(counted(hidden, "debug instruction") + " hidden; --debug-instrs shows them.");
  return status;
}

} // namespace

Action declareShow(Options &options) {
  auto values = std::make_shared<ShowOptions>();
  addInput(options, values->request);
  std::vector<std::string> names;
  std::string help = "What to print:";
  for (const report::View &view : report::views()) {
    names.emplace_back(view.name);
    help += fmt::format("\n  {:<10} {}", view.name, view.summary);
  }
  options.add("--view", values->view, help).required().oneOf(names);
  addPassOption(options, values->pass);
  addLaunchOptions(options, values->request.launch);
  options.add("--step", values->step, "Show the function after this many steps of the pass");
  options
      .add("--instruction", values->instruction,
           "For the history view: an instruction's id, or a piece of its text")
      .valueName("TEXT");
  options
      .add("--register", values->reg,
           "For the decisions and history views: the register whose story is told")
      .valueName("REG");
  options.add("--side", values->side, "Show what the pass was given, or its result (the default)")
      .oneOf({"before", "after"});
  options.flag("--debug-instrs", values->debugInstrs, "Show DBG_VALUE and the like");
  options.flag("--json", values->json, "Print JSON");
  options.examples("  mirscope show k.ll --view passes -- -mcpu=gfx908\n"
                   "  mirscope show k.mirtrace --view inserted --pass greedy,2");
  return [values] { return show(*values); };
}

} // namespace mirscope::cli
