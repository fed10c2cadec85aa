#include "gui/shell/shell.h"

#include "gui/commands/command_table.h"
#include "gui/platform/imgui_version.h"
#include "gui/platform/picture.h"
#include "gui/widgets/frame_state.h"
#include "gui/widgets/mir_text.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

using namespace std::chrono_literals;

/// One to act, one for what that opened to find its size, and one to show it.
constexpr unsigned framesToSettle = 3;

App &withCommands(App &app) {
  addFileCommands(app);
  addStepCommands(app);
  addViewCommands(app);
  return app;
}

/// Whether a text field that has the caret should get this key rather than a command.
bool editsText(const KeyPress &press) {
  const bool functionKey = press.key.size() > 1 && press.key.front() == 'F';
  if (functionKey || press.modifiers.alt)
    return false;
  return !press.modifiers.ctrl || press.key.size() > 1 || contains("ACVXYZ", press.key);
}

std::map<std::string, std::string> stateOf(const App &app) {
  std::map<std::string, std::string> state{
      {"panel", app.settings.panel},
      {"columns", fmt::format("{}", fmt::join(app.settings.visibleColumns(), " "))},
      {"stops", std::to_string(app.document.stops().size())},
      {"overview", app.showsOverview() ? "yes" : ""},
      {"dirty", app.document.dirty() ? "yes" : ""},
      {"status", app.messages.status()},
      {"error", app.messages.error()}};
  if (!app.hasPass())
    return state;
  state["run"] = runName(app.trace(), app.position().run);
  state["function"] = app.function().info.name;
  state["pass"] = app.function().label(app.position().pass);
  if (app.position().step)
    state["step"] = std::to_string(indexOf(*app.position().step));
  if (app.selection().reg)
    state["register"] = compactName(*app.selection().reg);
  if (app.navigation.beside())
    state["beside"] = runName(app.trace(), *app.navigation.beside());
  if (app.navigation.baseline())
    state["baseline"] = app.function().label(*app.navigation.baseline());
  if (app.selection().instr && app.scene.listed())
    if (const auto line = app.scene.sides()->lineOf(Side::After, *app.selection().instr))
      state["instruction"] = app.scene.sides()->instrAt(*line)->text();
  return state;
}

} // namespace

Shell::Shell(Settings settings, Surroundings surroundings)
    : context_(ImGui::CreateContext(), ImGui::DestroyContext),
      surroundings_(std::move(surroundings)), app_(*this, std::move(settings), surroundings_.wake),
      arrival_(app_), workbench_(withCommands(app_)), picker_(app_) {
  ImGuiIO &io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  imgui::mapKeys();
  app_.commands.add({.id = "quit.now",
                     .title = "Quit",
                     .menu = Menu::File,
                     .keys = {"Ctrl+Q"},
                     .run = [this] { afterClosing([this] { closed_ = true; }); },
                     .needsPass = false});
  unsettle();
}

void Shell::drop(const std::filesystem::path &file) {
  app_.commands.defer([this, file] { openFile(app_, file); });
}

void Shell::resize(ImVec2 size, float density) {
  if (size.x == size_.x && size.y == size_.y && density == density_)
    return;
  size_ = size;
  density_ = density;
  app_.settings.windowWidth = static_cast<int>(size.x / density);
  app_.settings.windowHeight = static_cast<int>(size.y / density);
  unsettle();
}

void Shell::unsettle() { settling_ = framesToSettle; }

bool Shell::unsettled() const {
  return settling_ != 0 || !input_.empty() || app_.commands.hasDeferred();
}

bool Shell::wantsFrame() {
  const bool due = redrawAt_ && Clock::now() >= *redrawAt_;
  if (due)
    redrawAt_.reset();
  if (app_.jobs.deliver() || arrival_.watchInput() || due)
    unsettle();
  return unsettled();
}

std::chrono::milliseconds Shell::sleepLimit() const {
  const std::chrono::milliseconds untilRedraw =
      redrawAt_ ? std::chrono::ceil<std::chrono::milliseconds>(*redrawAt_ - Clock::now()) : 1h;
  return std::clamp(untilRedraw, 1ms, Arrival::watchInterval);
}

void Shell::advance() {
  const Clock::time_point limit = Clock::now() + 80ms;
  do {
    buildFrame();
    while (settling_ == 0 && app_.jobs.preparingView()) {
      app_.jobs.wait(5ms);
      if (app_.jobs.deliver())
        unsettle();
    }
  } while (unsettled() && !closed_ && Clock::now() < limit);
  ++frames_;
}

FrameInput Shell::takeInput() {
  FrameInput resting = input_.rest();
  if (settling_ != 0 || input_.empty())
    return resting;
  FrameInput input = input_.next();
  unsettle();
  presses_ += input.presses;
  if (input.moved)
    restedAt_ = Clock::now() + surroundings_.tooltipDelay;
  else
    restedAt_.reset();
  if (!input.key.empty() && runKey({input.key, input.modifiers}))
    return resting;
  return input;
}

bool Shell::runKey(const KeyPress &press) {
  if (imgui::dialogOpen())
    return false;
  if (imgui::popupOpen() && press.key == "Escape") {
    imgui::closeMenus();
    return true;
  }
  const Command *command = app_.commands.forKey(press.chord());
  if (command == nullptr || (ImGui::GetIO().WantTextInput && editsText(press)))
    return false;
  imgui::closeMenus();
  app_.commands.request(command->id);
  return true;
}

void Shell::guarded(const std::function<void()> &action) {
  try {
    action();
  } catch (const std::exception &error) {
    app_.messages.fail(error.what());
  }
}

void Shell::update() {
  arrival_.update();
  Navigation &navigation = app_.navigation;
  if (navigation.commit(app_.trace())) {
    app_.messages.inform({});
    unsettle();
  }
  for (const auto &action : app_.commands.takeDeferred()) {
    // The findings, the views and the panels must not be those of a trace that is gone.
    if (followed_ != app_.document.generation())
      follow();
    app_.messages.inform({});
    guarded(action);
    arrival_.update();
    navigation.commit(app_.trace());
    unsettle();
  }
  follow();
}

void Shell::follow() {
  followed_ = app_.document.generation();
  const Navigation &navigation = app_.navigation;
  arrival_.notePlace();
  const auto beside = navigation.beside();
  const DebugInstrs debug = app_.settings.debugInstrs ? DebugInstrs::Shown : DebugInstrs::Hidden;
  const auto requestFor = [&](std::optional<Position> at, std::optional<PassIndex> baseline) {
    return at ? std::optional(SidesRequest{*at, baseline, debug}) : std::nullopt;
  };
  app_.scene.update(app_.jobs, app_.document,
                    requestFor(app_.hasPass() ? std::optional(app_.position()) : std::nullopt,
                               navigation.baseline()));
  app_.besideScene.update(
      app_.jobs, app_.document,
      requestFor(beside ? counterpart(app_.trace(), app_.position(), *beside) : std::nullopt, {}));
  const bool ownFirst = app_.ownSide() == Side::Before;
  app_.pairScene.update(app_.jobs, ownFirst ? app_.scene : app_.besideScene,
                        ownFirst ? app_.besideScene : app_.scene);
  app_.findings.update(app_.jobs, app_.document);
  app_.fixStory.update(app_.jobs, app_.document, app_.findings);
  if (arrival_.openOnTheBug())
    unsettle();
  guarded([this] { workbench_.update(); });
}

void Shell::buildFrame() {
  const FrameInput input = takeInput();
  settling_ -= settling_ == 0 ? 0 : 1;
  update();
  if (applyTheme(app_.settings.theme, app_.settings.zoom * density_) && surroundings_.fontsChanged)
    surroundings_.fontsChanged();

  const Clock::time_point now = Clock::now();
  ImGuiIO &io = ImGui::GetIO();
  io.DisplaySize = size_;
  const float elapsed = std::chrono::duration<float>(now - std::exchange(lastFrame_, now)).count();
  io.DeltaTime = surroundings_.frameSeconds.value_or(std::clamp(elapsed, 1e-4F, 1.0F));
  imgui::feed(input);
  frameState() = {.key = input.key.empty() ? "" : KeyPress{input.key, input.modifiers}.chord(),
                  .mouseRested = restedAt_ && now >= *restedAt_ && !input.buttons[0] && !picture_};
  if (input.modifiers.ctrl && input.wheel.y != 0)
    app_.commands.request(input.wheel.y > 0 ? "zoom.in" : "zoom.out");

  ImGui::NewFrame();
  workbench_.draw();
  picker_.draw();
  ImGui::Render();
  if (surroundings_.rendered)
    surroundings_.rendered();

  if (frameState().tooltipWaiting && restedAt_ && now < *restedAt_)
    redrawAt_ = std::min(redrawAt_.value_or(*restedAt_), *restedAt_);
  if (picture_ && settling_ == 0 && !imgui::popupOpen())
    app_.commands.defer([this, picture = rasterise(*ImGui::GetDrawData()),
                         path = *std::exchange(picture_, std::nullopt)] {
      writePng(picture, path);
      app_.messages.inform("Saved " + path.string());
    });
}

std::string Shell::title() const {
  if (!app_.hasPass())
    return "mirscope";
  return fmt::format("{}{} – mirscope", app_.document.dirty() ? "• " : "",
                     app_.run().header.input.name);
}

FrameReport Shell::report() const {
  const bool tooltipComing = frameState().tooltipWaiting && restedAt_ && !frameState().mouseRested;
  const ImVec2 mouse = input_.rest().mouse;
  return {.frames = frames_,
          .presses = presses_,
          .mouse = {mouse.x, mouse.y},
          .settled = !unsettled() && !app_.jobs.busy() && !tooltipComing,
          .state = stateOf(app_),
          .texts = readBackText(),
          .landmarks = {frameState().landmarks.begin(), frameState().landmarks.end()}};
}

void Shell::pickFile(std::string title, FileChosen chosen) {
  picker_.open(std::move(title), std::nullopt, std::move(chosen));
  unsettle();
}

void Shell::pickNewFile(std::string title, std::string suggestedName, FileChosen chosen) {
  picker_.open(std::move(title), std::move(suggestedName), std::move(chosen));
  unsettle();
}

void Shell::savePicture(std::filesystem::path path) {
  picture_ = std::move(path);
  unsettle();
}

void Shell::afterClosing(std::function<void()> action) { askToClose(0, action); }

void Shell::askToClose(std::size_t firstPanel, const std::function<void()> &action) {
  app_.commands.defer([this, firstPanel, action] {
    const auto &panels = workbench_.panels();
    for (std::size_t i = firstPanel; i < panels.size(); ++i)
      if (!panels[i].panel->allowClose([this, i, action] { askToClose(i + 1, action); }))
        return;
    action();
  });
}

void Shell::redrawAfter(std::chrono::milliseconds delay) {
  const Clock::time_point at = Clock::now() + delay;
  redrawAt_ = std::min(redrawAt_.value_or(at), at);
}

} // namespace mirscope::gui
