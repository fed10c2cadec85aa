/// Uses the window as a person would: by keys and clicks, reading what is on the screen.
///
///   RealWindow window({sample("sink_pressure.real.ll"), "--", "-mcpu=gfx90a"});
///   window.click("machine-sink");
///   window.press("F4");
///   EXPECT_TRUE(window.shows("GLOBAL_LOAD_DWORDX4")) << window.screen();
///   EXPECT_EQ(window.state("pass"), "machine-sink");
///
/// Every action returns once the window has handled it and has no work left, so nothing sleeps.
/// Text is read back from the glyphs that were drawn: what is scrolled away is not there.
#pragma once

#include "driver/request.h"
#include "gui/platform/frame_report.h"
#include "harness/files.h"

namespace mirscope::gui {
class Headless;
struct App;
} // namespace mirscope::gui

namespace mirscope::test {

class Driver {
public:
  virtual ~Driver() = default;

  /// A key as `gui::Command::keys` writes it.
  virtual void press(const std::string &key) = 0;
  virtual void type(const std::string &text) = 0;
  /// Button 0 is the left one, 1 the right.
  virtual void clickAt(gui::Spot spot, int button = 0) = 0;
  virtual void moveTo(gui::Spot spot) = 0;
  virtual void drag(gui::Spot from, gui::Spot to) = 0;
  /// Turns the wheel where the mouse is; down is positive.
  virtual void scroll(int notches) = 0;

  /// The middle of the landmark of that name, or else of the `nth` place where `text` is drawn, in
  /// drawing order with whole pieces of text before parts. Throws, with the screen, if it is not.
  gui::Spot find(const std::string &text, std::size_t nth = 0) const;
  void click(const std::string &text, std::size_t nth = 0) { clickAt(find(text, nth)); }
  /// Runs the command with this title from the palette.
  void command(const std::string &title);

  /// Whether `text` is part of a piece of text on the screen. Wrapped text is a piece a line.
  bool shows(const std::string &text) const;
  /// All the text, for a failure's message.
  std::string screen() const;
  /// `run`, `function`, `pass`, `step`, `instruction` (its exact MIR), `register`, `panel`,
  /// `beside`, `baseline`, `columns`, `stops`, `dirty`, `overview`, `status` or `error`. Empty for
  /// none.
  std::string state(const std::string &name) const;
  const gui::FrameReport &report() const { return report_; }

protected:
  gui::FrameReport report_;
};

/// The real program on an X server of the tests' own, driven by xdotool, with fresh settings.
class RealWindow : public Driver {
public:
  /// `home` holds the settings and other state, for a test that starts the program twice.
  explicit RealWindow(const std::vector<std::string> &arguments,
                      const std::filesystem::path &home = {},
                      const std::vector<std::string> &environment = {});
  ~RealWindow() override;

  void press(const std::string &key) override;
  void type(const std::string &text) override;
  void clickAt(gui::Spot spot, int button = 0) override;
  void moveTo(gui::Spot spot) override;
  void drag(gui::Spot from, gui::Spot to) override;
  void scroll(int notches) override;

  /// Of the X server, as `setxkbmap` names it. Windows that are open already do not notice.
  static void setKeyboard(const std::string &layout);

  /// For what happens without input. Throws, with the screen, after a long time.
  void waitUntil(const std::function<bool()> &condition);
  /// Presses Ctrl+Q and returns the exit status.
  int quit();
  /// Ends the program as a crash would.
  void kill();

private:
  struct Process;
  /// Runs xdotool, and waits until the window has seen `presses` more keys, clicks or notches.
  void send(std::vector<std::string> arguments, std::size_t presses);

  Scratch scratch_;
  std::unique_ptr<Process> process_;
};

/// The same window in this process, without a display or a renderer. Many times cheaper.
class HeadlessWindow : public Driver {
public:
  explicit HeadlessWindow(const std::optional<Request> &request, int width = 1600,
                          int height = 900);
  explicit HeadlessWindow(Trace trace);
  ~HeadlessWindow() override;

  void press(const std::string &key) override;
  void type(const std::string &text) override;
  void clickAt(gui::Spot spot, int button = 0) override;
  void moveTo(gui::Spot spot) override;
  void drag(gui::Spot from, gui::Spot to) override;
  void scroll(int notches) override;

  gui::App &app();
  gui::Headless &headless() { return *window_; }
  /// Call after changing `app` directly.
  void settle();

private:
  std::unique_ptr<gui::Headless> window_;
};

} // namespace mirscope::test
