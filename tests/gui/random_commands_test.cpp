#include "gui/driver.h"
#include "gui/platform/imgui_version.h"
#include "gui/shell/headless.h"
#include "gui/spill_case.h"
#include "load/load.h"

#include <gmock/gmock.h>

#include <random>

namespace mirscope::test {
namespace {

/// Presses, clicks and types at random, without waiting for jobs.
class Monkey {
public:
  Monkey(gui::Headless &window, unsigned seed) : shell_(window.shell()), random_(seed) {}

  void act() {
    leaveOtherDialogs();
    const std::size_t kind = below(100);
    if (kind < 50)
      runCommand();
    else if (kind < 78)
      click();
    else if (kind < 84)
      shell_.push(gui::Wheel{{0, static_cast<float>(below(9)) - 4}, {.shift = below(3) == 0}});
    else if (kind < 88)
      drag();
    else if (kind < 93)
      shell_.push(gui::Character{static_cast<unsigned>("%v0b.1 S_#"[below(10)])});
    else if (kind < 99)
      shell_.push(
          gui::KeyPress::parse(std::array{"Escape", "Enter", "Down", "Escape"}.at(below(4))));
    else
      shell_.resize({640 + static_cast<float>(below(1300)), 400 + static_cast<float>(below(700))},
                    1);
    catchUp();
  }

private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  void catchUp() {
    while (shell_.wantsFrame())
      shell_.buildFrame();
  }

  bool inPalette() const {
    const gui::FrameReport report = shell_.report();
    return report.find("SEARCH OR COMMAND") || report.find("GO TO A ");
  }

  /// In any other dialog, random input could name a file to write or a program to run.
  void leaveOtherDialogs() {
    while (gui::imgui::dialogOpen() && !inPalette()) {
      shell_.push(gui::KeyPress::parse("Escape"));
      catchUp();
    }
  }

  void runCommand() {
    const auto &commands = shell_.app().commands.all();
    const std::string &id = commands[below(commands.size())].id;
    // These start the compiler or bake the fonts, and would take all the time.
    const bool slow =
        std::ranges::any_of(std::array{"fix.", "sample.", "open.", "run.", "zoom.", "job."},
                            [&](const char *group) { return id.starts_with(group); });
    shell_.app().commands.request(slow && below(40) != 0 ? "step.next" : id);
  }

  void move() {
    shell_.push(
        gui::MouseMove{{static_cast<float>(below(static_cast<std::size_t>(shell_.size().x))),
                        static_cast<float>(below(static_cast<std::size_t>(shell_.size().y)))}});
  }

  void click() {
    const std::size_t button = below(8) == 0 ? 1 : 0;
    move();
    shell_.push(gui::MouseButton{button, true});
    shell_.push(gui::MouseButton{button, false});
  }

  void drag() {
    move();
    shell_.push(gui::MouseButton{0, true});
    move();
    shell_.push(gui::MouseButton{0, false});
  }

  gui::Shell &shell_;
  std::mt19937 random_;
};

TEST(RandomCommands, TenThousandLeaveTheWindowOnARealPlaceWithNoInternalError) {
  const std::array traces{load(spillRequest("greedy,virtregrewriter,prologepilog,postrapseudos")),
                          load({.fix = {{"phi-copies", FixMode::Off}}, .withOtherModes = true}),
                          load({.input = sample("scc_frame_index.real.ll")}),
                          load({.fix = {{"init-exec", FixMode::Off}}, .withOtherModes = true})};
  // File dialogs start in the working folder. None should get an answer.
  const Scratch scratch;
  const std::shared_ptr<void> back(nullptr, [folder = std::filesystem::current_path()](void *) {
    std::filesystem::current_path(folder);
  });
  std::filesystem::current_path(scratch.path());
  gui::Headless window;
  gui::App &app = window.app();
  Monkey monkey(window, 1);
  std::set<Position> visited;
  for (std::size_t i = 0; i < 10000; ++i) {
    if (i % 500 == 0 || !app.hasPass())
      window.open(traces.at((i / 500) % traces.size()));
    monkey.act();
    ASSERT_EQ(app.hasPass(), !app.trace().runs.empty()) << "after action " << i;
    ASSERT_THAT(app.messages.error() + app.scene.error(),
                testing::Not(testing::ContainsRegex("::|bad optional|bad_")))
        << "after action " << i;
    if (app.scene.listed()) {
      ASSERT_EQ(&app.scene.listed()->pass(), &app.pass()) << "after action " << i;
    }
    visited.insert(app.position());
  }
  window.settle();
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
  EXPECT_GT(visited.size(), 100U);
}

} // namespace
} // namespace mirscope::test
