/// The window with no display, for screenshots, tests and the benchmark. Each action returns once
/// the window has settled: its jobs are done and its picture stands still.
///
///   Headless window;
///   window.open({.input = "k.mirtrace"});
///   window.press("F10");
///   window.savePng("k.png");
#pragma once

#include "gui/shell/shell.h"

namespace mirscope::gui {

class Headless {
public:
  /// The size is `Settings::windowWidth` by `windowHeight`.
  explicit Headless(const Settings &settings = {}, std::filesystem::path stateFolder = {});

  App &app() { return shell_.app(); }
  Shell &shell() { return shell_; }

  /// Throws `UserError` where the input is refused.
  void open(Request request);
  void open(Trace trace);
  void go(const Position &position, const Selection &selection = {});

  void press(std::string_view chord);
  void type(std::string_view text);
  void moveTo(Spot spot);
  void click(Spot spot, std::size_t button = 0);
  void send(InputEvent event);

  void settle();
  /// Builds frames as the window would, until `done` or until it has settled.
  void runUntil(const std::function<bool()> &done);
  void savePng(const std::filesystem::path &path);

private:
  Shell shell_;
};

} // namespace mirscope::gui
