#include "gui/platform/picture.h"

#include "gui/platform/imgui_version.h"
#include "support/error.h"
#include "support/files.h"

#include <png.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

float channel(ImU32 colour, unsigned index) {
  return static_cast<float>((colour >> (8 * index)) & 0xFFU);
}

/// The font texture is white, so only its opacity matters.
float coverage(const imgui::Texture &texture, ImVec2 uv) {
  const float x = (uv.x * static_cast<float>(texture.width)) - 0.5F;
  const float y = (uv.y * static_cast<float>(texture.height)) - 0.5F;
  const float left = std::floor(x);
  const float top = std::floor(y);
  const auto texel = [&](int dx, int dy) {
    const int column = std::clamp(static_cast<int>(left) + dx, 0, texture.width - 1);
    const int row = std::clamp(static_cast<int>(top) + dy, 0, texture.height - 1);
    return channel(texture.pixels[(row * texture.width) + column], 3);
  };
  return std::lerp(std::lerp(texel(0, 0), texel(1, 0), x - left),
                   std::lerp(texel(0, 1), texel(1, 1), x - left), y - top) /
         255;
}

/// Twice the signed area of a triangle, exact so that neighbours agree on their shared edge.
double side(ImVec2 a, ImVec2 b, ImVec2 p) {
  return ((double{a.x} - p.x) * (double{b.y} - p.y)) - ((double{a.y} - p.y) * (double{b.x} - p.x));
}

/// A pixel on an edge belongs to just one of the two triangles that share it.
bool inside(double distance, ImVec2 a, ImVec2 b) {
  return distance > 0 || (distance == 0 && (a.y == b.y ? b.x > a.x : b.y < a.y));
}

using Triangle = std::array<ImDrawVert, 3>;

void blend(ImU32 &pixel, const Triangle &corners, const std::array<float, 3> &weights,
           const imgui::Texture &texture) {
  const auto mix = [&](auto value) {
    return (weights[0] * value(corners[0])) + (weights[1] * value(corners[1])) +
           (weights[2] * value(corners[2]));
  };
  const bool plain = corners[0].uv.x == corners[2].uv.x && corners[0].uv.x == corners[1].uv.x;
  if (plain && (corners[0].col & corners[1].col & corners[2].col) >= IM_COL32_A_MASK &&
      corners[0].col == corners[1].col && corners[0].col == corners[2].col) {
    pixel = corners[0].col;
    return;
  }
  const ImVec2 uv(mix([](const ImDrawVert &v) { return v.uv.x; }),
                  mix([](const ImDrawVert &v) { return v.uv.y; }));
  const float opacity = mix([](const ImDrawVert &v) { return channel(v.col, 3); }) / 255 *
                        (plain ? 1 : coverage(texture, uv));
  ImU32 result = IM_COL32_A_MASK;
  for (unsigned i = 0; i < 3; ++i) {
    const float source = mix([i](const ImDrawVert &v) { return channel(v.col, i); });
    const float value = channel(pixel, i) + ((source - channel(pixel, i)) * opacity);
    result |= static_cast<ImU32>(std::clamp(value + 0.5F, 0.0F, 255.0F)) << (8 * i);
  }
  pixel = result;
}

void fill(Picture &picture, Triangle corners, const ImVec4 &clip, const imgui::Texture &texture) {
  if (side(corners[0].pos, corners[1].pos, corners[2].pos) < 0)
    std::swap(corners[1], corners[2]);
  const ImVec2 a = corners[0].pos;
  const ImVec2 b = corners[1].pos;
  const ImVec2 c = corners[2].pos;
  const double area = side(a, b, c);
  if (!std::isnormal(area))
    return;
  const auto within = [](float value, int limit) {
    return static_cast<int>(std::clamp(value, 0.0F, static_cast<float>(limit)));
  };
  const int left = within(std::max(std::min({a.x, b.x, c.x}), clip.x), picture.width);
  const int right = within(std::min(std::max({a.x, b.x, c.x}) + 1, clip.z), picture.width);
  const int top = within(std::max(std::min({a.y, b.y, c.y}), clip.y), picture.height);
  const int bottom = within(std::min(std::max({a.y, b.y, c.y}) + 1, clip.w), picture.height);
  for (int y = top; y < bottom; ++y)
    for (int x = left; x < right; ++x) {
      const ImVec2 p(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
      const std::array distances{side(b, c, p), side(c, a, p), side(a, b, p)};
      if (inside(distances[0], b, c) && inside(distances[1], c, a) && inside(distances[2], a, b))
        blend(picture.pixels[(y * picture.width) + x], corners,
              {static_cast<float>(distances[0] / area), static_cast<float>(distances[1] / area),
               static_cast<float>(distances[2] / area)},
              texture);
    }
}

} // namespace

Picture rasterise(const ImDrawData &frame) {
  Picture picture{static_cast<int>(frame.DisplaySize.x), static_cast<int>(frame.DisplaySize.y), {}};
  picture.pixels.assign(picture.width * picture.height, IM_COL32_BLACK);
  const imgui::Texture texture = imgui::fontTexture();
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList &list = *frame.CmdLists[i];
    for (const ImDrawCmd &command : list.CmdBuffer) {
      const ImDrawVert *vertices = list.VtxBuffer.Data + command.VtxOffset;
      const ImDrawIdx *indices = list.IdxBuffer.Data + command.IdxOffset;
      for (unsigned k = 0; k < command.ElemCount; k += 3)
        fill(picture, {vertices[indices[k]], vertices[indices[k + 1]], vertices[indices[k + 2]]},
             command.ClipRect, texture);
    }
  }
  return picture;
}

void writePng(const Picture &picture, const std::filesystem::path &path) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                nullptr) == 0)
    throw UserError(path.string() + ": " + image.message);
  bytes.resize(size);
  writeFile(path, bytes);
}

} // namespace mirscope::gui
