#include "gui/panels/walkthrough_draft.h"

#include "support/error.h"

#include <fmt/format.h>

namespace mirscope::gui {

void Draft::edit(const std::function<void(StopEditor &)> &change) {
  change(editor_);
  app_.document.setStops(editor_.stops());
  writeJournal();
}

/// What the user will open after a crash.
std::string Draft::subject() const {
  const Document &document = app_.document;
  const RunHeader &header = document.trace().run().header;
  std::error_code ignored;
  if (!document.tracePath().empty())
    return std::filesystem::weakly_canonical(document.tracePath(), ignored);
  const std::string fix = header.fix ? header.fix->name + '\n' : "";
  if (document.fromFile())
    return fix + std::filesystem::weakly_canonical(document.request().input, ignored).string();
  return fix + header.input.name + '\n' + header.input.content;
}

void Draft::recover() {
  if (app_.host.stateFolder().empty())
    return;
  journalledTrace_ = app_.document.tracePath();
  const Recovery found = journal_.emplace(app_.host.stateFolder(), subject()).recover();
  for (const std::string &problem : found.problems)
    app_.messages.fail(problem);
  if (!found.stops)
    return;
  std::vector<Stop> stops;
  for (const AnchoredStop &anchored : *found.stops)
    stops.push_back(locateStop(app_.trace(), anchored));
  journalled_ = stops;
  edit([&](StopEditor &editor) { editor.replaceAll(stops); });
  app_.messages.inform(fmt::format("Recovered {} unsaved stop{}; Ctrl+S saves, Ctrl+Z goes back",
                                   stops.size(), stops.size() == 1 ? "" : "s"));
  app_.host.showPanel("walkthrough");
}

void Draft::writeJournal() {
  if (!journal_)
    return;
  if (journalledTrace_ != app_.document.tracePath()) {
    journal_->clear();
    journalled_.reset();
    journalledTrace_ = app_.document.tracePath();
    journal_.emplace(app_.host.stateFolder(), subject());
  }
  const auto wanted = app_.document.dirty() ? std::optional(editor_.stops()) : std::nullopt;
  if (wanted == journalled_)
    return;
  journalled_ = wanted;
  if (!wanted)
    return journal_->clear();
  std::vector<AnchoredStop> anchored;
  for (const Stop &stop : *wanted)
    anchored.push_back(anchorStop(app_.trace(), stop));
  try {
    journal_->write(anchored);
  } catch (const UserError &error) {
    app_.messages.fail(error.what());
  }
}

bool Draft::update() {
  const Document &document = app_.document;
  const bool opened = opening_ != document.opening();
  if (opened) {
    opening_ = document.opening();
    journal_.reset();
    journalled_.reset();
    awaitingLoad_ = true;
  } else if (generation_ != document.generation() && ready()) {
    const auto relocate = [&](const Stop &stop) {
      return locateStop(document.trace(), anchorStop(*trace_, stop));
    };
    edit([&](StopEditor &editor) { editor.rewrite(relocate); });
  }
  generation_ = document.generation();
  trace_ = document.share();
  if (opened || editor_.stops() != document.stops())
    editor_ = StopEditor(document.stops());
  if (awaitingLoad_ && !document.loading() && app_.hasPass()) {
    awaitingLoad_ = false;
    try {
      recover();
    } catch (const std::runtime_error &error) {
      app_.messages.fail(error.what());
    }
  }
  writeJournal();
  return opened;
}

void Draft::discard() {
  if (journal_)
    journal_->clear();
}

} // namespace mirscope::gui
