/// Writing a walkthrough, recording one and presenting one.
#include "gui/panels/panel.h"
#include "gui/panels/walkthrough_saving.h"
#include "gui/widgets/widgets.h"
#include "support/error.h"
#include "walkthrough/generate.h"

#include <fmt/format.h>

#include <utility>

namespace mirscope::gui {
namespace {

class WalkthroughPanel : public Panel {
public:
  explicit WalkthroughPanel(App &app) : app_(app), draft_(app), saving_(app, draft_) {
    addEditing();
    addModes();
  }

  std::string title() const override {
    return stops().empty() ? "Walkthrough" : fmt::format("Walkthrough ({})", stops().size());
  }
  void update() override;
  void draw() override;
  void drawBanner() override;
  void drawOverlay() override { saving_.drawDialog(); }
  bool allowClose(const std::function<void()> &proceed) override {
    stopPresenting();
    return saving_.allowClose(proceed);
  }

private:
  const StopEditor &editor() const { return draft_.editor(); }
  const std::vector<Stop> &stops() const { return editor().stops(); }
  std::size_t current() const { return editor().current(); }
  bool presenting() const { return columnsBefore_.has_value(); }
  Stop here() const;

  void add(const char *id, const char *title, std::vector<std::string> keys,
           std::function<void()> run, std::function<bool()> enabled = {});
  void addEditing();
  void addModes();
  void insert(const std::vector<Stop> &added);
  void generate();
  void goTo(std::size_t index);
  void stopPresenting();
  void commandButton(std::string_view text, std::string_view id);
  void drawList();
  void drawNote(std::string note);
  void drawFields();

  App &app_;
  Draft draft_;
  Saving saving_;
  /// While recording: the view that was last seen.
  std::optional<Stop> recorded_;
  /// While presenting: the columns to go back to.
  std::optional<std::vector<std::string>> columnsBefore_;
  std::optional<std::size_t> scrolledTo_;
  bool typingNote_ = false;
  bool wantsTitle_ = false;
};

Stop WalkthroughPanel::here() const {
  return {app_.position(), app_.selection(), app_.settings.visibleColumns(),
          app_.pass().title->empty() ? app_.function().label(app_.position().pass)
                                     : *app_.pass().title};
}

void WalkthroughPanel::add(const char *id, const char *title, std::vector<std::string> keys,
                           std::function<void()> run, std::function<bool()> enabled) {
  app_.commands.add(
      {id, title, Menu::Walkthrough, std::move(keys), std::move(run),
       [this, enabled = std::move(enabled)] { return draft_.ready() && (!enabled || enabled()); }});
}

void WalkthroughPanel::addEditing() {
  const auto edit = [this](auto change) { return [this, change] { draft_.edit(change); }; };
  const auto any = [this] { return !stops().empty(); };
  add("stop.add", "Add a stop", {"Ctrl+B"}, [this] {
    insert({here()});
    wantsTitle_ = true;
  });
  add("stop.view", "Point the stop at this view", {"Ctrl+Shift+B"},
      edit([this](StopEditor &it) { it.setView(here()); }), any);
  add("stop.earlier", "Move the stop up", {},
      edit([](StopEditor &it) { it.moveTo(it.current() - 1); }), [this] { return current() > 0; });
  add("stop.later", "Move the stop down", {},
      edit([](StopEditor &it) { it.moveTo(it.current() + 1); }),
      [this] { return current() + 1 < stops().size(); });
  add("stop.delete", "Delete the stop", {}, edit(&StopEditor::remove), any);
  add("stop.generate", "Generate stops for the fix or finding", {}, [this] { generate(); });
  add("edit.undo", "Undo", {"Ctrl+Z"}, edit(&StopEditor::undo),
      [this] { return editor().canUndo(); });
  add("edit.redo", "Redo", {"Ctrl+Y", "Ctrl+Shift+Z"}, edit(&StopEditor::redo),
      [this] { return editor().canRedo(); });
}

void WalkthroughPanel::addModes() {
  add("walk.record", "Start or end recording", {"Ctrl+D"}, [this] {
    stopPresenting();
    recorded_ = recorded_ ? std::nullopt : std::optional(here());
    if (recorded_ && (stops().empty() || stops()[current()].position != app_.position()))
      insert({here()});
  });
  const auto present = [this] {
    recorded_.reset();
    columnsBefore_ = app_.settings.visibleColumns();
    goTo(0);
  };
  add("walk.present", "Present", {"F2"}, present,
      [this] { return !stops().empty() && !presenting(); });
  // These stay enabled at the ends, or the arrows would mean something else there.
  const auto shown = [this] { return presenting(); };
  add("walk.next", "Next stop", {"Right", "Space"}, [this] { goTo(current() + 1); }, shown);
  add("walk.previous", "Previous stop", {"Left"}, [this] { goTo(current() - 1); }, shown);
  add("walk.end", "End presenting", {"Escape", "F2"}, [this] { stopPresenting(); }, shown);
}

void WalkthroughPanel::insert(const std::vector<Stop> &added) {
  draft_.edit([&](StopEditor &it) { it.insert(added); });
  app_.host.showPanel("walkthrough");
}

void WalkthroughPanel::generate() {
  if (app_.findings.checking())
    throw UserError(
        "the checker is still at work, and the stops need its findings; try again soon");
  std::vector<CheckReport> checks;
  while (checks.size() < app_.trace().runs.size())
    checks.push_back(app_.findings.of(idAt<RunIndex>(checks.size())).report);
  const Finding *finding = app_.findings.current();
  const std::vector<Stop> made = finding != nullptr && !app_.run().header.fix
                                     ? walkThroughFinding(app_.trace(), *finding)
                                     : generateWalkthrough(app_.trace(), checks);
  if (made.empty())
    throw UserError("this trace has no fix and no finding to explain; add stops with Ctrl+B");
  insert(made);
  goTo(current());
}

void WalkthroughPanel::goTo(std::size_t index) {
  if (index >= stops().size())
    return;
  draft_.edit([&](StopEditor &it) { it.choose(index); });
  const Stop &stop = stops()[index];
  app_.navigation.go(stop.position, stop.selection);
  app_.settings.showColumns(stop.columns);
}

void WalkthroughPanel::stopPresenting() {
  if (presenting())
    app_.settings.showColumns(*columnsBefore_);
  columnsBefore_.reset();
}

void WalkthroughPanel::update() {
  if (draft_.update() || !app_.hasPass())
    recorded_.reset();
  if (stops().empty())
    stopPresenting();
  if (!recorded_ || *recorded_ == here())
    return;
  recorded_ = here();
  // A stop is a place; what is selected there before moving on belongs to it.
  const bool stayed = !stops().empty() && stops()[current()].position == app_.position();
  draft_.edit([&](StopEditor &it) { stayed ? it.setView(here()) : it.insert({here()}); });
}

void WalkthroughPanel::commandButton(std::string_view text, std::string_view id) {
  const Command &command = *app_.commands.find(id);
  if (button(text, app_.commands.enabled(command)))
    app_.commands.request(id);
  tooltip(command.keys.empty() ? command.title : command.title + "  " + command.keys.front());
  ImGui::SameLine();
}

void WalkthroughPanel::drawList() {
  for (std::size_t i = 0; i < stops().size(); ++i) {
    if (listRow(i == current()))
      app_.commands.defer([this, i] { goTo(i); });
    label(fmt::format("{:>2}", i + 1), palette().dim);
    ImGui::SameLine(px(28));
    const std::string &name = stops()[i].title;
    label(elide(name.substr(0, name.find('\n')), ImGui::GetContentRegionAvail().x));
    if (i == current() && std::exchange(scrolledTo_, i) != i && !ImGui::IsItemVisible())
      ImGui::SetScrollHereY();
  }
}

/// ImGui's field does not wrap, so until it is typed in, it is invisible over the wrapped text.
void WalkthroughPanel::drawNote(std::string note) {
  const ImVec2 size(ImGui::GetContentRegionAvail().x,
                    std::max(ImGui::GetContentRegionAvail().y, px(48)));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImDrawList &drawing = *ImGui::GetWindowDrawList();
  drawing.AddRectFilled(corner, plus(corner, size), palette().canvas, px(4));
  if (!typingNote_)
    drawing.AddText(ImGui::GetFont(), ImGui::GetFontSize(), plus(corner, padding),
                    note.empty() ? palette().faint : palette().text,
                    note.empty() ? "Note" : note.c_str(), nullptr, size.x - (2 * padding.x));
  ImGui::PushStyleColor(ImGuiCol_FrameBg, ImU32{0});
  ImGui::PushStyleColor(ImGuiCol_Text, typingNote_ ? palette().text : 0);
  const bool changed = textArea("##note", note, size);
  ImGui::PopStyleColor(2);
  typingNote_ = ImGui::IsItemActive();
  if (changed && typingNote_)
    draft_.edit([&](StopEditor &it) { it.setNote(note); });
}

void WalkthroughPanel::drawFields() {
  Stop stop = stops()[current()];
  label(describePosition(app_.trace(), stop.position), palette().dim);
  ImGui::PushID(static_cast<int>(current()));
  const auto mark = [](std::string_view name) {
    const ImVec2 corner = ImGui::GetItemRectMax();
    landmark(name, plus(corner, {-px(30), -px(8)}));
  };
  // Escape makes ImGui put back the text that a field began with, which would lose the typing.
  if (std::exchange(wantsTitle_, false))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  if (textField("##title", stop.title, "Title") && ImGui::IsItemActive())
    draft_.edit([&](StopEditor &it) { it.setTitle(stop.title); });
  mark("stop title");
  drawNote(stop.note);
  mark("stop note");
  ImGui::PopID();
}

void WalkthroughPanel::draw() {
  for (const auto &[text, id] : {std::pair("Add stop", "stop.add"),
                                 {recorded_ ? "End recording" : "Record", "walk.record"},
                                 {"Generate", "stop.generate"},
                                 {"Present", "walk.present"},
                                 {"Up", "stop.earlier"},
                                 {"Down", "stop.later"},
                                 {"Delete", "stop.delete"},
                                 {"Undo", "edit.undo"},
                                 {"Save", "save.trace"}})
    commandButton(text, id);
  label(app_.document.dirty() ? "unsaved" : "", palette().warning);
  if (stops().empty())
    return paragraph(
        "A stop remembers the function, pass, step, selection and columns, with a title "
        "and a note. Add one with Ctrl+B, then send them as one page with File, Export.",
        palette().dim);
  const ImVec2 room = plus(ImGui::GetContentRegionAvail(), {0, -px(8)});
  child("stops", {room.x * 0.36F, room.y}, [this] { drawList(); });
  ImGui::SameLine();
  child("fields", {0, room.y}, [this] { drawFields(); });
}

void WalkthroughPanel::drawBanner() {
  if (recorded_) {
    badge("RECORDING", palette().error);
    ImGui::SameLine();
    label("Each pass or step that you go to becomes a stop. Ctrl+D ends this.", palette().dim);
  }
  if (!presenting() || stops().empty())
    return;
  const Stop &stop = stops()[current()];
  badge(fmt::format("{} of {}", current() + 1, stops().size()), palette().accent);
  ImGui::SameLine();
  {
    const UseFont font(Font::Title);
    label(elide(stop.title, ImGui::GetContentRegionAvail().x - px(200)));
  }
  ImGui::SameLine();
  label("  ← → move, Escape ends", palette().faint);
  constexpr float mostOfTheHeight = 0.3F;
  const float height =
      ImGui::CalcTextSize(stop.note.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
  child("note", {0, std::min(height + px(4), ImGui::GetIO().DisplaySize.y * mostOfTheHeight)},
        [&] { paragraph(stop.note); });
}

} // namespace

std::unique_ptr<Panel> makeWalkthroughPanel(App &app) {
  return std::make_unique<WalkthroughPanel>(app);
}

} // namespace mirscope::gui
