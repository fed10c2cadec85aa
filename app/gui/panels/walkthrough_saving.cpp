#include "gui/panels/walkthrough_saving.h"

#include "gui/widgets/widgets.h"

namespace mirscope::gui {

std::string suggestedStem(const App &app) {
  const RunHeader &header = app.trace().run().header;
  if (!app.document.tracePath().empty())
    return app.document.tracePath().stem();
  return header.fix ? header.fix->name : std::filesystem::path(header.input.name).stem().string();
}

Saving::Saving(App &app, Draft &draft) : app_(app), draft_(draft) {
  const auto loaded = [this] { return draft_.ready(); };
  app.commands.add({"save.trace", "Save", Menu::File, {"Ctrl+S"}, [this] { save({}); }, loaded});
  app.commands.add(
      {"save.as", "Save as…", Menu::File, {"Ctrl+Shift+S"}, [this] { saveAs({}); }, loaded});
}

/// A trace that was narrowed, rerun or read in part holds less than its file does.
bool Saving::mayOverwrite() const {
  const Document &document = app_.document;
  const Request &request = document.request();
  const bool whole = !request.function && !request.flags && !request.runLine && !request.llc &&
                     !request.fix &&
                     app_.trace().run().outcome.status != Outcome::Status::Cancelled;
  return !document.tracePath().empty() && (whole || saved_ == document.opening());
}

void Saving::saveTo(const std::filesystem::path &path, const std::function<void()> &done) {
  if (app_.document.changedOnDisk(path)) {
    afterConflict_ = done;
    inConflict_ = true;
    return;
  }
  app_.document.save(path, [this, done, opening = app_.document.opening()] {
    saved_ = opening;
    draft_.update();
    if (done)
      done();
  });
}

void Saving::save(const std::function<void()> &done) {
  if (mayOverwrite())
    saveTo(app_.document.tracePath(), done);
  else
    saveAs(done);
}

void Saving::saveAs(const std::function<void()> &done) {
  app_.host.pickNewFile("Save the trace", suggestedStem(app_) + ".mirtrace",
                        [this, done](const std::filesystem::path &path) { saveTo(path, done); });
}

bool Saving::allowClose(const std::function<void()> &proceed) {
  asking_ = app_.document.dirty();
  proceed_ = proceed;
  return !asking_;
}

void Saving::choice(std::string_view text, std::function<void()> action) {
  if (button(text)) {
    asking_ = inConflict_ = false;
    app_.commands.defer(std::move(action));
  }
  ImGui::SameLine();
}

void Saving::drawDialog() {
  dialog("Unsaved walkthrough", asking_, px(440), [this] {
    paragraph("The walkthrough has changes that are not saved.");
    ImGui::Spacing();
    choice("Save first", [this] { save(proceed_); });
    choice("Discard", [this] {
      draft_.discard();
      proceed_();
    });
    choice("Cancel", [] {});
  });
  dialog("The trace has changed", inConflict_, px(440), [this] {
    Document &document = app_.document;
    paragraph(document.tracePath().filename().string() +
              " was written by another window or command since it was read here. Merging keeps the "
              "stops and runs of both.");
    ImGui::Spacing();
    choice("Merge and save", [this, &document] {
      document.mergeFromDisk([this, &document] { saveTo(document.tracePath(), afterConflict_); });
    });
    choice("Save as…", [this] { saveAs(afterConflict_); });
    choice("Cancel", [] {});
  });
}

} // namespace mirscope::gui
