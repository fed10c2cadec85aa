/// Turns a frame into pixels on the CPU, so that a screenshot needs neither a display nor OpenGL.
#pragma once

#include <imgui.h>

#include <filesystem>
#include <vector>

namespace mirscope::gui {

struct Picture {
  int width = 0;
  int height = 0;
  /// RGBA, by rows from the top.
  std::vector<ImU32> pixels;

  ImU32 at(int x, int y) const { return pixels[(y * width) + x]; }
};

Picture rasterise(const ImDrawData &frame);

/// Throws a `UserError` where the file cannot be written.
void writePng(const Picture &picture, const std::filesystem::path &path);

} // namespace mirscope::gui
