#include "gui/shell/screenshot.h"

#include "analysis/tokens.h"
#include "gui/shell/headless.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <fmt/format.h>

namespace mirscope::gui {
namespace {

InstrId instrWithText(const PassView &view, const std::string &text) {
  for (const Listing *listing : {&view.after(), &view.before()})
    for (Row row{}; row != listing->end(); ++row)
      if (const Instr *instr = listing->instr(row);
          instr != nullptr && (contains(instr->text(), text) ||
                               contains(rowText(*listing, row, TextStyle::Compact), text)))
        return instr->id();
  throw UserError(fmt::format("--select: no instruction of this pass has the text '{}'", text));
}

void goToSubject(Headless &window, const Shot &shot) {
  App &app = window.app();
  if (shot.position)
    window.go(*shot.position);
  if (!app.scene.listed())
    throw UserError(app.scene.error());
  if (shot.step) {
    Position position = app.position();
    const std::size_t steps = app.pass().mir ? app.scene.listed()->steps().size() : 0;
    if (indexOf(*shot.step) > steps)
      throw UserError(
          fmt::format("--step: {} has {} steps", app.function().label(position.pass), steps));
    position.step = shot.step;
    window.go(position);
  }
  Selection selection;
  if (shot.select)
    selection.instr = instrWithText(*app.scene.listed(), *shot.select);
  if (shot.reg)
    selection.reg = registerNamed(*shot.reg);
  if (!shot.position && !shot.step && selection == Selection{})
    return;
  app.overview.hide();
  window.go(app.position(), selection);
}

void perform(Headless &window, std::string_view action) {
  if (consume(action, "press "))
    return window.press(action);
  if (consume(action, "type "))
    return window.type(action);
  const bool click = consume(action, "click ");
  if (!click && !consume(action, "hover "))
    throw UserError(fmt::format("--do '{}': begin with press, click, hover or type", action));
  const auto spot = window.shell().report().find(std::string(action));
  if (!spot)
    throw UserError(fmt::format("--do: the window does not show '{}'", action));
  if (!click)
    return window.moveTo(*spot);
  window.click(*spot);
  window.moveTo({-FLT_MAX, -FLT_MAX});
}

} // namespace

void saveScreenshot(Trace trace, const Shot &shot, const std::filesystem::path &path) {
  Headless window(shot.settings);
  App &app = window.app();
  app.settings.reloadOnChange = false;
  app.document.adopt(std::move(trace), shot.request);
  if (shot.plan)
    app.overview.open(app.jobs, app.document, *shot.plan);
  window.settle();
  if (app.hasPass())
    goToSubject(window, shot);
  if (shot.panel)
    app.host.showPanel(*shot.panel);
  window.settle();
  for (const std::string &action : shot.actions)
    perform(window, action);
  window.savePng(path);
}

} // namespace mirscope::gui
