#include "gui/platform/input.h"

#include "support/text.h"

namespace mirscope::gui {

KeyPress KeyPress::parse(std::string_view chord) {
  const Modifiers held{consume(chord, "Ctrl+"), consume(chord, "Alt+"), consume(chord, "Shift+")};
  return {std::string(chord), held};
}

std::string KeyPress::chord() const {
  return std::string(modifiers.ctrl ? "Ctrl+" : "") + (modifiers.alt ? "Alt+" : "") +
         (modifiers.shift ? "Shift+" : "") + key;
}

FrameInput InputQueue::next() {
  FrameInput frame = rest();
  while (!events_.empty()) {
    const InputEvent event = std::move(events_.front());
    events_.pop_front();
    apply(event, frame);
    const bool press =
        std::holds_alternative<KeyPress>(event) || std::holds_alternative<MouseButton>(event);
    if (press || events_.empty() || events_.front().index() != event.index())
      break;
  }
  return frame;
}

FrameInput InputQueue::rest() const { return held_; }

void InputQueue::apply(const InputEvent &event, FrameInput &frame) {
  if (const auto *move = std::get_if<MouseMove>(&event)) {
    frame.mouse = held_.mouse = move->to;
    frame.moved = true;
  } else if (const auto *click = std::get_if<MouseButton>(&event)) {
    frame.buttons.at(click->button) = held_.buttons.at(click->button) = click->down;
    frame.modifiers = click->modifiers;
    frame.presses += click->down ? 0 : 1;
  } else if (const auto *wheel = std::get_if<Wheel>(&event)) {
    frame.wheel = {frame.wheel.x + wheel->notches.x, frame.wheel.y + wheel->notches.y};
    frame.modifiers = wheel->modifiers;
    ++frame.presses;
  } else if (const auto *press = std::get_if<KeyPress>(&event)) {
    frame.key = press->key;
    frame.modifiers = press->modifiers;
    ++frame.presses;
  } else {
    frame.text += static_cast<char32_t>(std::get<Character>(event).codePoint);
  }
}

} // namespace mirscope::gui
