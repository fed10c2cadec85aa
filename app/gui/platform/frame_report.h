/// What a frame shows, as data: the text that was drawn, read back from its glyphs, and where the
/// user is. With `MIRSCOPE_FRAME_REPORT` set to a file's name, the window keeps this there, for
/// tests that drive it from outside.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mirscope::gui {

struct Spot {
  float x = 0;
  float y = 0;
};

/// Glyphs that follow one another on a line.
struct DrawnText {
  std::string text;
  /// The left edge of each byte's glyph, and last the right edge of the whole.
  std::vector<float> edges;
  float top = 0;
  float bottom = 0;
};

struct FrameReport {
  /// How many frames have been shown.
  std::size_t frames = 0;
  /// How many keys, clicks and notches of the wheel have been handled.
  std::size_t presses = 0;
  Spot mouse;
  /// Whether the window will sleep after this frame, with no job running.
  bool settled = false;
  std::map<std::string, std::string> state;
  std::vector<DrawnText> texts;
  std::map<std::string, Spot> landmarks;

  /// The landmark of that name, or else the middle of the `nth` place where `text` is drawn, in
  /// drawing order with whole pieces of text before parts.
  std::optional<Spot> find(const std::string &text, std::size_t nth = 0) const;
};

/// The text of the frame that ImGui rendered last, without what a menu or dialog covers.
std::vector<DrawnText> readBackText();

std::string formatReport(const FrameReport &report);
FrameReport parseReport(const std::string &json);

} // namespace mirscope::gui
