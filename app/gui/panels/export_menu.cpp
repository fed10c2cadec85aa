/// File, Export: a command for each row of the table of formats.
#include "export/formats.h"
#include "gui/panels/panel.h"
#include "gui/panels/walkthrough_saving.h"
#include "load/load.h"
#include "support/files.h"

#include <fmt/format.h>

namespace mirscope::gui {
namespace {

class ExportMenu : public Panel {
public:
  explicit ExportMenu(App &app) : app_(app) {
    for (const exports::Format &format : exports::formats())
      app.commands.add({.id = fmt::format("export.{}", format.name),
                        .title = fmt::format("{}…", format.title),
                        .menu = Menu::Export,
                        .run = [this, &format] { ask(format); },
                        .enabled = [this] { return !job_.running(); }});
  }

private:
  void ask(const exports::Format &format) {
    app_.host.pickNewFile(fmt::format("Export: {}", format.title),
                          suggestedStem(app_).append(format.extension),
                          [this, &format](const std::filesystem::path &path) {
                            auto inputs = filesRead(app_.document.request());
                            inputs.push_back(app_.document.tracePath());
                            checkOutputs({path}, inputs);
                            if (format.write == nullptr)
                              app_.host.savePicture(path);
                            else if (app_.hasPass())
                              start(format, path);
                          });
  }

  /// Empty unless the window's own check of every run is done.
  std::optional<std::vector<CheckReport>> finishedChecks() const {
    std::vector<CheckReport> checks;
    while (checks.size() < app_.trace().runs.size()) {
      const Findings::OfRun &run = app_.findings.of(idAt<RunIndex>(checks.size()));
      if (!run.complete)
        return std::nullopt;
      checks.push_back(run.report);
    }
    return checks;
  }

  exports::Scope thisPass() const {
    return {app_.function().info.name, app_.pass().name.numbered(), app_.position().run};
  }

  void start(const exports::Format &format, const std::filesystem::path &path) {
    job_ = app_.jobs.start(
        "Exporting " + path.filename().string(),
        [this, &format, path, trace = app_.document.withStops(), checks = finishedChecks(),
         scope = format.ofOnePass ? thisPass() : exports::Scope()](JobContext &job) {
          const exports::Subject subject{trace, scope, checks, job.stop()};
          const exports::Exported exported = exports::writeToFile(format, subject, path);
          std::string message =
              "Exported " + path.string() + ". " + describeEmbedded(subject, exported.embedded);
          for (const std::string &note : exported.notes)
            message += " " + note;
          job.post([this, message] { app_.messages.inform(message); });
        });
  }

  App &app_;
  Job job_;
};

} // namespace

std::unique_ptr<Panel> makeExportPanel(App &app) { return std::make_unique<ExportMenu>(app); }

} // namespace mirscope::gui
