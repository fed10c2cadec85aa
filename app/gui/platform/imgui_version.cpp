#include "gui/platform/imgui_version.h"

#include "support/error.h"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>

#define MIRSCOPE_NEW_IMGUI (IMGUI_VERSION_NUM >= 19200)

namespace mirscope::gui::imgui {
namespace {

/// The keys that text fields use.
constexpr std::array<std::pair<std::string_view, ImGuiKey>, 19> editingKeys{
    {{"Tab", ImGuiKey_Tab},
     {"Left", ImGuiKey_LeftArrow},
     {"Right", ImGuiKey_RightArrow},
     {"Up", ImGuiKey_UpArrow},
     {"Down", ImGuiKey_DownArrow},
     {"PageUp", ImGuiKey_PageUp},
     {"PageDown", ImGuiKey_PageDown},
     {"Home", ImGuiKey_Home},
     {"End", ImGuiKey_End},
     {"Delete", ImGuiKey_Delete},
     {"Backspace", ImGuiKey_Backspace},
     {"Enter", ImGuiKey_Enter},
     {"Escape", ImGuiKey_Escape},
     {"A", ImGuiKey_A},
     {"C", ImGuiKey_C},
     {"V", ImGuiKey_V},
     {"X", ImGuiKey_X},
     {"Y", ImGuiKey_Y},
     {"Z", ImGuiKey_Z}}};

/// Pairs of first and last. 1.92 loads any other glyph when it is first drawn.
constexpr std::array<ImWchar, 21> glyphRanges{
    0x20,   0x17F,  0x391,  0x3C9,  0x401,  0x451,  0x2013, 0x2026, 0x2190, 0x2195, 0x2212,
    0x2212, 0x2248, 0x2248, 0x2260, 0x2265, 0x2713, 0x2713, 0xFFFD, 0xFFFD, 0};

std::vector<std::pair<ImFont *, float>> loadedFonts;
const char *(*getClipboard)() = nullptr;
void (*setClipboard)(const char *) = nullptr;

template <class FontData>
void addGlyphs(FontData &font, float lineHeight, std::vector<Glyph> &list) {
  const float space = font.GetCharAdvance(' ');
  for (const ImFontGlyph &glyph : font.Glyphs)
    if (glyph.Visible)
      list.push_back({glyph, lineHeight, space});
}

} // namespace

void loadFonts(std::span<const FontSpec> fonts) {
  ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
  // 1.92 draws one font at any size, and 1.86 needs each size baked.
  const bool reuse = MIRSCOPE_NEW_IMGUI && !atlas.Fonts.empty();
  if (!reuse && !atlas.Fonts.empty())
    atlas.Clear();
  loadedFonts.clear();
  for (const FontSpec &font : fonts) {
    if (!std::filesystem::is_regular_file(font.file))
      throw UserError(font.file.string() + ": this font is missing; install mirscope again");
    ImFontConfig config;
    config.PixelSnapH = font.snapped;
    config.OversampleH = font.snapped ? 1 : 2;
    config.RasterizerMultiply = 1.2F;
    loadedFonts.emplace_back(reuse ? atlas.Fonts[static_cast<int>(loadedFonts.size())]
                                   : atlas.AddFontFromFileTTF(font.file.c_str(), font.pixels,
                                                              &config, glyphRanges.data()),
                             font.pixels);
  }
#if MIRSCOPE_NEW_IMGUI
  ImGui::GetStyle().FontSizeBase = fonts.front().pixels;
#else
  atlas.Build();
#endif
}

std::string utf8(unsigned codePoint) {
  std::array<char, 5> bytes{};
  ImTextCharToUtf8(bytes.data(), codePoint);
  return bytes.data();
}

std::u32string codePoints(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    unsigned point = 0;
    text.remove_prefix(std::max(ImTextCharFromUtf8(&point, text.begin(), text.end()), 1));
    points += static_cast<char32_t>(point);
  }
  return points;
}

void finishFades() { ImGui::GetCurrentContext()->DimBgRatio = 1; }

bool popupOpen() { return !ImGui::GetCurrentContext()->OpenPopupStack.empty(); }

bool dialogOpen() { return ImGui::GetTopMostPopupModal() != nullptr; }

void closeMenus() {
  if (popupOpen() && !dialogOpen())
    ImGui::ClosePopupToLevel(0, true);
}

std::optional<ImVec4> popupBounds(const ImDrawList &list) {
  for (const ImGuiWindow *window : ImGui::GetCurrentContext()->Windows)
    if (window->DrawList == &list && (window->Flags & ImGuiWindowFlags_Popup) != 0)
      return window->Rect().ToVec4();
  return std::nullopt;
}

#if MIRSCOPE_NEW_IMGUI

void pushFont(std::size_t index) {
  ImGui::PushFont(loadedFonts.at(index).first, loadedFonts.at(index).second);
}

void mapKeys() {
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;
  ImGui::GetIO().ConfigDebugHighlightIdConflicts = false;
  // Ctrl+Tab would offer a list of ImGui's windows.
  ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = ImGuiKey_None;
  ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = ImGuiKey_None;
}

void feed(const FrameInput &input) {
  ImGuiIO &io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, input.modifiers.ctrl);
  io.AddKeyEvent(ImGuiMod_Shift, input.modifiers.shift);
  io.AddMousePosEvent(input.mouse.x, input.mouse.y);
  for (std::size_t i = 0; i < input.buttons.size(); ++i)
    io.AddMouseButtonEvent(static_cast<int>(i), input.buttons[i]);
  io.AddMouseWheelEvent(input.wheel.x, input.wheel.y);
  for (const auto &[name, key] : editingKeys)
    io.AddKeyEvent(key, input.key == name);
  for (const char32_t character : input.text)
    io.AddInputCharacter(character);
}

void useClipboard(const char *(*get)(), void (*set)(const char *)) {
  getClipboard = get;
  setClipboard = set;
  ImGuiPlatformIO &io = ImGui::GetPlatformIO();
  io.Platform_GetClipboardTextFn = [](ImGuiContext *) { return getClipboard(); };
  io.Platform_SetClipboardTextFn = [](ImGuiContext *, const char *text) { setClipboard(text); };
}

void uploadFonts() {}

void renderInSoftware() {
  ImGui::GetIO().BackendFlags |=
      ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_RendererHasTextures;
}

void acceptTextures() {
  for (ImTextureData *texture : ImGui::GetPlatformIO().Textures) {
    const bool dropped = texture->Status == ImTextureStatus_WantDestroy ||
                         texture->Status == ImTextureStatus_Destroyed;
    texture->SetTexID(dropped ? ImTextureID_Invalid : 1);
    texture->SetStatus(dropped ? ImTextureStatus_Destroyed : ImTextureStatus_OK);
  }
}

Texture fontTexture() {
  ImTextureData &texture = *ImGui::GetIO().Fonts->TexData;
  return {static_cast<const ImU32 *>(texture.GetPixels()), texture.Width, texture.Height};
}

std::vector<Glyph> glyphs() {
  std::vector<Glyph> list;
  for (const auto &[font, pixels] : loadedFonts)
    addGlyphs(*font->GetFontBaked(pixels), pixels, list);
  return list;
}

#else

void pushFont(std::size_t index) { ImGui::PushFont(loadedFonts.at(index).first); }

void mapKeys() {
  for (const auto &[name, key] : editingKeys)
    ImGui::GetIO().KeyMap[key] = key;
}

void feed(const FrameInput &input) {
  ImGuiIO &io = ImGui::GetIO();
  io.KeyCtrl = input.modifiers.ctrl;
  io.KeyShift = input.modifiers.shift;
  io.MousePos = input.mouse;
  std::ranges::copy(input.buttons, std::begin(io.MouseDown));
  io.MouseWheelH = input.wheel.x;
  io.MouseWheel = input.wheel.y;
  for (const auto &[name, key] : editingKeys)
    io.KeysDown[key] = input.key == name;
  for (const char32_t character : input.text)
    io.AddInputCharacter(character);
}

void useClipboard(const char *(*get)(), void (*set)(const char *)) {
  getClipboard = get;
  setClipboard = set;
  ImGui::GetIO().GetClipboardTextFn = [](void *) { return getClipboard(); };
  ImGui::GetIO().SetClipboardTextFn = [](void *, const char *text) { setClipboard(text); };
}

void uploadFonts() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

void renderInSoftware() { ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset; }

void acceptTextures() {}

Texture fontTexture() {
  Texture texture;
  unsigned char *bytes = nullptr;
  ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
  atlas.GetTexDataAsRGBA32(&bytes, &texture.width, &texture.height);
  texture.pixels = atlas.TexPixelsRGBA32;
  return texture;
}

std::vector<Glyph> glyphs() {
  std::vector<Glyph> list;
  for (const auto &[font, pixels] : loadedFonts)
    addGlyphs(*font, pixels, list);
  return list;
}

#endif

} // namespace mirscope::gui::imgui
