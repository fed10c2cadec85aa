#include "fix_catalog/catalog.h"
#include "gui/commands/command_table.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

#include <fmt/format.h>
#include <imgui.h>

namespace mirscope::gui {
namespace {

void open(App &app, const Request &request) {
  app.host.afterClosing([&app, request] { app.document.open(request); });
}

void openPasted(App &app) {
  const char *clipboard = ImGui::GetClipboardText();
  const std::string text = clipboard != nullptr ? clipboard : "";
  if (trim(text).empty())
    throw UserError("the clipboard holds no text; copy some MIR, IR or a compiler log first");
  std::error_code notAPath;
  if (std::filesystem::is_regular_file(trim(text), notAPath))
    return openFile(app, trim(text));
  open(app, {.content = Input{.name = "pasted text", .content = text}});
}

void runFixHere(App &app, std::string_view name) {
  Request request = app.document.requestFor(app.position().run);
  // Flags that were chosen to reach one fix would not reach another.
  if (app.document.fromFile() && !request.content)
    request.flags = app.document.request().flags;
  else if (request.fix)
    request.flags.reset();
  request.runLine = app.document.request().runLine;
  request.fix = FixChoice{std::string(name), FixMode::Off};
  request.withOtherModes = true;
  request.llc.reset();
  request.function = app.function().info.name;
  open(app, request);
}

bool canRerun(const App &app) {
  const Request &request = app.document.request();
  return app.document.refused() || app.document.fromFile() || request.content ||
         (request.fix && request.input.empty());
}

} // namespace

void openFile(App &app, const std::filesystem::path &file) {
  if (std::filesystem::is_directory(file))
    return app.host.afterClosing([&app, file] {
      app.document.close();
      app.overview.open(app.jobs, app.document,
                        {{.input = file}, {}, {}, {.threads = coreCount()}});
    });
  // With an llc, a trace would be compiled again and a log refused.
  const bool compiled =
      file.extension() == ".mir" || file.extension() == ".ll" || file.extension() == ".bc";
  open(app, {.input = file, .llc = compiled ? app.document.request().llc : std::nullopt});
}

void openFix(App &app, std::string_view name) {
  open(app, {.fix = FixChoice{std::string(name), FixMode::Off}, .withOtherModes = true});
}

void addFileCommands(App &app) {
  Commands &commands = app.commands;
  commands.add({.id = "open.file",
                .title = "Open…",
                .menu = Menu::File,
                .keys = {"Ctrl+O"},
                .run =
                    [&app] {
                      app.host.pickFile("Open MIR, IR, a log or a trace",
                                        [&app](const auto &file) { openFile(app, file); });
                    },
                .needsPass = false});
  commands.add({.id = "open.paste",
                .title = "Open pasted text",
                .menu = Menu::File,
                .keys = {"Ctrl+V"},
                .run = [&app] { openPasted(app); },
                .needsPass = false});
  commands.add({"open.gallery", "Close, and show the gallery", Menu::File, {"Ctrl+W"}, [&app] {
                  app.host.afterClosing([&app] { app.document.close(); });
                }});
  commands.add({.id = "run.again",
                .title = "Rerun",
                .menu = Menu::Run,
                .keys = {"Ctrl+R"},
                .run =
                    [&app] {
                      const auto &refused = app.document.refused();
                      if (refused &&
                          (!app.hasPass() || refused->input != app.document.request().input))
                        open(app, *refused);
                      else
                        app.document.rerun(app.document.request());
                    },
                .enabled = [&app] { return canRerun(app); },
                .needsPass = false});
  commands.add({.id = "run.on-change",
                .title = "Rerun when the input changes",
                .menu = Menu::Run,
                .run = [&app] { app.settings.reloadOnChange = !app.settings.reloadOnChange; },
                .checked = [&app] { return app.settings.reloadOnChange; },
                .needsPass = false});
  commands.add({.id = "job.cancel",
                .title = "Cancel the running job",
                .menu = Menu::Run,
                .keys = {"Shift+Escape"},
                .run = [&app] { app.jobs.cancelOldest(); },
                .enabled = [&app] { return !app.jobs.activities().empty(); },
                .needsPass = false});
  commands.add({"job.check", "Check again for miscompiles", Menu::Run, {}, [&app] {
                  app.findings.restart();
                }});
  for (const FixInfo &fix : fixCatalog()) {
    commands.add({.id = fmt::format("fix.{}", fix.name),
                  .title = fmt::format("Run the {} fix on this function", fix.name),
                  .menu = Menu::Run,
                  .run = [&app, &fix] { runFixHere(app, fix.name); },
                  .enabled = [&app] { return app.run().header.input.kind != InputKind::Log; }});
    commands.add({.id = fmt::format("sample.{}", fix.name),
                  .title = fmt::format("Open the sample of the {} fix", fix.name),
                  .run = [&app, &fix] { openFix(app, fix.name); },
                  .needsPass = false});
  }
}

} // namespace mirscope::gui
