/// All that differs between Dear ImGui 1.86 and 1.92, and all that needs its internals.
#pragma once

#include "gui/platform/input.h"

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace mirscope::gui::imgui {

struct FontSpec {
  std::filesystem::path file;
  float pixels = 0;
  /// Whether glyphs sit on whole pixels, which keeps columns of code sharp.
  bool snapped = false;
};

/// Replaces the fonts, between frames. The first is the default.
void loadFonts(std::span<const FontSpec> fonts);
void pushFont(std::size_t index);

/// Call once for a new context.
void mapKeys();
/// Call before `NewFrame`.
void feed(const FrameInput &input);
void useClipboard(const char *(*get)(), void (*set)(const char *));

/// Dims behind a modal dialog at once, as no frames follow in which to fade in.
void finishFades();
/// Whether a menu, a dialog or any other popup is open.
bool popupOpen();
bool dialogOpen();
/// Closes every menu, but no dialog.
void closeMenus();
/// The bounds of the popup that `list` draws, if it draws one.
std::optional<ImVec4> popupBounds(const ImDrawList &list);

std::string utf8(unsigned codePoint);
std::u32string codePoints(std::string_view text);

/// Gives the OpenGL back end the fonts that were loaded last.
void uploadFonts();
/// In place of a back end: call the first once, and the second after each `Render`.
void renderInSoftware();
void acceptTextures();

struct Texture {
  /// RGBA.
  const ImU32 *pixels = nullptr;
  int width = 0;
  int height = 0;
};
Texture fontTexture();

struct Glyph {
  ImFontGlyph shape;
  float lineHeight = 0;
  float spaceWidth = 0;
};
/// All that the font texture holds.
std::vector<Glyph> glyphs();

} // namespace mirscope::gui::imgui
