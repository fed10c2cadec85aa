/// The one table of what the user can do. It feeds the keys, the menus, the palette and the key
/// list.
///
///   app.commands.add({.id = "peak.go", .title = "Go to the pressure peak", .menu = Menu::Go,
///                     .keys = {"F4"}, .run = [this] { goToPeak(); }});
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mirscope::gui {

/// `Export` is a submenu of `File`.
enum class Menu : std::uint8_t { None, File, Export, View, Go, Step, Run, Walkthrough, Help };

struct Command {
  /// `GROUP.NAME`. Menus draw a line between groups.
  std::string id;
  std::string title;
  Menu menu = Menu::None;
  /// `F10`, `Ctrl+Shift+B`, `Alt+Left`, `E`: Ctrl, Alt and Shift in that order, then a capital, a
  /// digit, a sign, or Up, Down, Left, Right, PageUp, PageDown, Home, End, Enter, Escape, Space,
  /// Tab, Backspace or Delete. Of the enabled commands with one key, the last added has it.
  std::vector<std::string> keys;
  /// Runs between frames. What it throws is shown as an error.
  std::function<void()> run;
  /// Empty for always.
  std::function<bool()> enabled;
  /// For a switch: whether it is on.
  std::function<bool()> checked;
  /// Whether it is disabled unless `App::hasPass`, whatever `enabled` would say.
  bool needsPass = true;
};

class Commands {
public:
  explicit Commands(std::function<bool()> hasPass) : hasPass_(std::move(hasPass)) {}

  /// Add commands when a panel is made, not later.
  void add(Command command) { commands_.push_back(std::move(command)); }
  const std::vector<Command> &all() const { return commands_; }
  const Command *find(std::string_view id) const;
  /// The enabled command that has this key.
  const Command *forKey(std::string_view key) const;
  bool enabled(const Command &command) const;

  /// Runs the command before the next frame, if it exists and is enabled then.
  void request(std::string_view id);
  /// Runs any action before the next frame, as a command would be.
  void defer(std::function<void()> action) { deferred_.push_back(std::move(action)); }
  bool hasDeferred() const { return !deferred_.empty(); }
  std::vector<std::function<void()>> takeDeferred();

private:
  std::function<bool()> hasPass_;
  std::vector<Command> commands_;
  std::vector<std::function<void()>> deferred_;
};

} // namespace mirscope::gui
