/// What the user does, as a queue of events from the desktop or from a test.
///
/// ImGui 1.86 samples the mouse and keys once a frame, and so loses quick input when frames are
/// slow. The queue gives each press a frame of its own.
#pragma once

#include <imgui.h>

#include <array>
#include <deque>
#include <string>
#include <variant>

namespace mirscope::gui {

struct Modifiers {
  bool ctrl = false;
  bool alt = false;
  bool shift = false;
};

struct MouseMove {
  ImVec2 to;
};

struct MouseButton {
  /// Left, right, middle.
  std::size_t button = 0;
  bool down = false;
  Modifiers modifiers;
};

struct Wheel {
  /// Up and left are positive.
  ImVec2 notches;
  Modifiers modifiers;
};

struct KeyPress {
  /// As `Command::keys` writes it, without the modifiers.
  std::string key;
  Modifiers modifiers;

  /// Reads `Ctrl+Shift+P`.
  static KeyPress parse(std::string_view chord);
  std::string chord() const;
};

struct Character {
  unsigned codePoint = 0;
};

using InputEvent = std::variant<MouseMove, MouseButton, Wheel, KeyPress, Character>;

/// The input of one frame.
struct FrameInput {
  ImVec2 mouse{-FLT_MAX, -FLT_MAX};
  std::array<bool, 3> buttons{};
  ImVec2 wheel;
  Modifiers modifiers;
  /// Empty for none.
  std::string key;
  std::u32string text;
  bool moved = false;
  /// Keys, clicks and notches of the wheel.
  std::size_t presses = 0;
};

class InputQueue {
public:
  void push(InputEvent event) { events_.push_back(std::move(event)); }
  bool empty() const { return events_.empty(); }

  /// Takes the moves, the notches or the characters at the front, or else one press.
  FrameInput next();
  /// A frame in which nothing new happens.
  FrameInput rest() const;

private:
  void apply(const InputEvent &event, FrameInput &frame);

  std::deque<InputEvent> events_;
  /// What lasts from frame to frame.
  FrameInput held_;
};

} // namespace mirscope::gui
