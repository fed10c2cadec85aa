#include "analysis/steps/parting.h"
#include "gui/commands/command_table.h"
#include "gui/shell/arrival.h"
#include "gui/widgets/mir_text.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

std::optional<PassIndex> neighbourPass(const App &app, bool forward, bool notableOnly) {
  const auto &passes = app.function().passes;
  // Going back past the first wraps to a number that is too large, which ends the loop.
  const std::size_t stride = forward ? 1 : SIZE_MAX;
  for (std::size_t i = indexOf(app.position().pass) + stride; i < passes.size(); i += stride)
    if (!notableOnly || isNotable(*passes[i]))
      return idAt<PassIndex>(i);
  return std::nullopt;
}

std::size_t stepsIn(const App &app, PassIndex pass) {
  const PassViewRef &view = app.scene.listed();
  const PassRef &run = app.function().passes[indexOf(pass)];
  if (view && &view->pass() == run.get() && !app.navigation.baseline())
    return view->steps().size();
  const bool hasSteps = run->mir && run->kind != PassKind::Input;
  return hasSteps ? PassSteps(app.function().mirBefore(pass), run, app.run().target).size() : 0;
}

void goToStep(App &app, PassIndex pass, std::size_t step) {
  Position position = app.at(pass);
  position.step = idAt<StepCount>(step);
  app.navigation.go(position);
}

void stepPass(App &app, bool forward) {
  if (const auto pass = neighbourPass(app, forward, app.settings.changedPassesOnly))
    app.navigation.go(app.at(*pass));
  else
    app.messages.inform(forward ? "This is the last pass" : "This is the input");
}

/// Runs on into the neighbouring pass at either end.
void stepEdit(App &app, bool forward) {
  const Position &here = app.position();
  const std::size_t steps = stepsIn(app, here.pass);
  const std::size_t done = here.step ? indexOf(*here.step) : (forward ? 0 : steps + 1);
  if (steps != 0 && (forward ? done < steps : done > 0))
    return goToStep(app, here.pass, forward ? done + 1 : done - 1);
  const auto pass = neighbourPass(app, forward, true);
  if (!pass)
    return app.messages.inform(forward ? "This is the last step" : "This is the input");
  if (const std::size_t theirs = stepsIn(app, *pass); theirs != 0)
    goToStep(app, *pass, forward ? 1 : theirs);
  else
    app.navigation.go(app.at(*pass));
}

std::optional<RunIndex> otherRun(const App &app) {
  return app.navigation.beside() ? app.navigation.beside()
                                 : partnerOf(app.trace(), app.position().run);
}

void runToDifference(App &app) {
  const RunIndex other = *otherRun(app);
  const std::size_t functions = app.run().functions.size();
  app.navigation.setBeside(other);
  for (std::size_t i = 0; i < functions; ++i) {
    const auto function = idAt<FunctionIndex>((indexOf(app.position().function) + i) % functions);
    if (const auto found = findParting(app.trace(), {app.position().run, function, {}, {}}, other))
      return app.navigation.go(*found);
  }
  app.messages.inform(fmt::format("Modes {} and {} do the same on this input",
                                  runName(app.trace(), app.position().run),
                                  runName(app.trace(), other)));
}

void stepFinding(App &app, bool forward) {
  const auto beside = app.navigation.beside();
  const bool own = !app.findings.of(app.position().run).list.empty() || !beside;
  const Findings::OfRun &findings = app.findings.of(own ? app.position().run : *beside);
  const auto &list = findings.list;
  if (list.empty()) {
    app.host.showPanel("findings");
    return app.messages.inform(findings.complete ? "The check found nothing"
                                                 : "No finding so far; the check has not finished");
  }
  const auto current = std::ranges::find(list, app.findings.current());
  const bool there = current != list.end() && (*current)->position == app.position();
  const auto index = static_cast<std::size_t>(current - list.begin());
  goToFinding(app, *list[there ? (index + (forward ? 1 : list.size() - 1)) % list.size() : 0]);
}

void stepFunction(App &app, bool forward) {
  const std::size_t count = app.run().functions.size();
  const std::size_t index = (indexOf(app.position().function) + (forward ? 1 : count - 1)) % count;
  goToFunction(app, idAt<FunctionIndex>(index));
}

void addRunPairCommands(App &app) {
  const auto hasOther = [&app] { return app.trace().runs.size() > 1; };
  app.commands.add({"pair.difference",
                    "Run to the first differing decision",
                    Menu::Step,
                    {"F6"},
                    [&app] { runToDifference(app); },
                    [&app, hasOther] { return hasOther() && app.run().header.fix; }});
  app.commands.add({"pair.switch",
                    "Switch to the other run",
                    Menu::Step,
                    {"F8"},
                    [&app] { goToRun(app, *otherRun(app)); },
                    hasOther});
  app.commands.add(
      {"pair.beside",
       "Show two runs together",
       Menu::View,
       {"F9"},
       [&app] { app.navigation.setBeside(app.navigation.beside() ? std::nullopt : otherRun(app)); },
       hasOther,
       [&app] { return app.navigation.beside().has_value(); }});
  app.commands.add({"pair.stack",
                    "Stack the two runs",
                    Menu::View,
                    {"Shift+F9"},
                    [&app] { app.settings.stackRuns = !app.settings.stackRuns; },
                    hasOther,
                    [&app] { return app.settings.stackRuns; }});
}

} // namespace

bool isNotable(const PassRun &pass) {
  return pass.changed || pass.kind == PassKind::Input || pass.kind == PassKind::Fix ||
         pass.kind == PassKind::Assembly ||
         (pass.details->allocation && !pass.details->allocation->empty());
}

void goToFunction(App &app, FunctionIndex function) {
  const FunctionTrace &target = app.run().function(function);
  if (target.passes.empty())
    return;
  const auto same = std::ranges::find(target.passes, app.pass().name, &PassRun::name);
  app.navigation.go({app.position().run,
                     function,
                     same != target.passes.end() ? idAt<PassIndex>(same - target.passes.begin())
                                                 : findPass(target, std::nullopt),
                     {}});
}

void goToRun(App &app, RunIndex run) {
  app.navigation.go(counterpart(app.trace(), app.position(), run).value_or(Position{.run = run}));
}

void addStepCommands(App &app) {
  Commands &commands = app.commands;
  commands.add(
      {"pass.next", "Next pass", Menu::Step, {"F10", "Right"}, [&app] { stepPass(app, true); }});
  commands.add({"pass.previous", "Previous pass", Menu::Step, {"Shift+F10", "Left"}, [&app] {
                  stepPass(app, false);
                }});
  commands.add({"step.next", "Step in the pass", Menu::Step, {"F11", "Shift+Right"}, [&app] {
                  stepEdit(app, true);
                }});
  commands.add(
      {"step.previous", "Step back in the pass", Menu::Step, {"Shift+F11", "Shift+Left"}, [&app] {
         stepEdit(app, false);
       }});
  commands.add({"step.out",
                "Show the whole pass",
                Menu::Step,
                {"F12"},
                [&app] { app.navigation.go(app.at(app.position().pass)); },
                [&app] { return app.position().step.has_value(); }});
  commands.add({"finding.next", "First or next finding", Menu::Step, {"F5"}, [&app] {
                  stepFinding(app, true);
                }});
  commands.add({"finding.previous", "Previous finding", Menu::Step, {"Shift+F5"}, [&app] {
                  stepFinding(app, false);
                }});
  addRunPairCommands(app);
  commands.add({"history.back",
                "Back",
                Menu::Go,
                {"Alt+Left"},
                [&app] { app.navigation.back(); },
                [&app] { return app.navigation.canGoBack(); }});
  commands.add({"history.forward",
                "Forward",
                Menu::Go,
                {"Alt+Right"},
                [&app] { app.navigation.forward(); },
                [&app] { return app.navigation.canGoForward(); }});
  const auto hasOthers = [&app] { return app.run().functions.size() > 1; };
  commands.add({"function.next",
                "Next function",
                Menu::Go,
                {"Alt+Down"},
                [&app] { stepFunction(app, true); },
                hasOthers});
  commands.add({"function.previous",
                "Previous function",
                Menu::Go,
                {"Alt+Up"},
                [&app] { stepFunction(app, false); },
                hasOthers});
}

} // namespace mirscope::gui
