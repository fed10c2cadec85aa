#include "gui/widgets/theme.h"

#include "gui/platform/imgui_version.h"
#include "support/installation.h"

#include <cmath>

namespace mirscope::gui {
namespace {

constexpr ImU32 rgb(unsigned value) {
  return IM_COL32(value >> 16U, (value >> 8U) & 0xFFU, value & 0xFFU, 0xFF);
}

constexpr Palette dark{.canvas = rgb(0x16181D),
                       .surface = rgb(0x1D2027),
                       .control = rgb(0x2E323E),
                       .controlHovered = rgb(0x3C4252),
                       .border = rgb(0x30343F),
                       .text = rgb(0xDADEE6),
                       .dim = rgb(0x929AAB),
                       .faint = rgb(0x636B7C),
                       .accent = rgb(0x5CB0FF),
                       .selected = rgb(0x2A3653),
                       .hovered = rgb(0x232731),
                       .sgpr = rgb(0x8FD18A),
                       .vgpr = rgb(0x5CB0FF),
                       .agpr = rgb(0xF28FC8),
                       .stack = rgb(0xF2A555),
                       .exec = rgb(0xB39AF7),
                       .inserted = rgb(0x56D37E),
                       .removed = rgb(0xFF7070),
                       .changed = rgb(0xE6C05A),
                       .moved = rgb(0x56C8D8),
                       .error = rgb(0xFF6B6B),
                       .warning = rgb(0xE6C05A),
                       .good = rgb(0x56D37E)};

constexpr Palette light{.canvas = rgb(0xFFFFFF),
                        .surface = rgb(0xF3F4F7),
                        .control = rgb(0xE0E3EA),
                        .controlHovered = rgb(0xD0D5DF),
                        .border = rgb(0xD8DBE2),
                        .text = rgb(0x1B1F27),
                        .dim = rgb(0x4F5768),
                        .faint = rgb(0x666D7C),
                        .accent = rgb(0x0A54AE),
                        .selected = rgb(0xD3E2FA),
                        .hovered = rgb(0xEBEEF3),
                        .sgpr = rgb(0x1A631C),
                        .vgpr = rgb(0x0A54AE),
                        .agpr = rgb(0x9C1D6A),
                        .stack = rgb(0x8A4400),
                        .exec = rgb(0x5C35BB),
                        .inserted = rgb(0x0D662C),
                        .removed = rgb(0xAB1D1D),
                        .changed = rgb(0x6F5100),
                        .moved = rgb(0x065F6D),
                        .error = rgb(0xAB1D1D),
                        .warning = rgb(0x6F5100),
                        .good = rgb(0x0D662C)};

const Palette *current = &dark;
float currentScale = 1;

void setColours(ImGuiStyle &style, const Palette &colours) {
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses)
      style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(colours.text, {ImGuiCol_Text});
  set(colours.faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(colours.surface, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg,
                        ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight});
  set(colours.canvas, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(colours.border,
      {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(colours.control, {ImGuiCol_Button, ImGuiCol_HeaderHovered});
  set(colours.controlHovered,
      {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  set(colours.selected, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
  set(colours.accent,
      {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
  set(fade(colours.accent, 0.35F), {ImGuiCol_TextSelectedBg});
  set(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
}

void setSizes(ImGuiStyle &style) {
  style.WindowPadding = {px(12), px(10)};
  style.FramePadding = {px(10), px(4)};
  style.ItemSpacing = {px(8), px(6)};
  style.ItemInnerSpacing = {px(6), px(4)};
  style.CellPadding = {px(6), px(2)};
  style.IndentSpacing = px(18);
  style.ScrollbarSize = px(11);
  style.GrabMinSize = px(18);
  style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = px(4);
  style.PopupRounding = style.WindowRounding = px(6);
  style.WindowBorderSize = style.PopupBorderSize = 1;
}

} // namespace

ImU32 Palette::bank(Bank bank) const {
  switch (bank) {
  case Bank::Sgpr:
  case Bank::Mask:
    return sgpr;
  case Bank::Vgpr:
  case Bank::Av:
    return vgpr;
  case Bank::Agpr:
    return agpr;
  case Bank::Stack:
    return stack;
  case Bank::Special:
    return exec;
  case Bank::Unknown:
    break;
  }
  return text;
}

const Palette &palette() { return *current; }

ImU32 fade(ImU32 colour, float opacity) {
  const auto alpha = static_cast<ImU32>(static_cast<float>(colour >> IM_COL32_A_SHIFT) * opacity);
  return (colour & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

float px(float length) { return std::round(length * currentScale); }

UseFont::UseFont(Font font) { imgui::pushFont(static_cast<std::size_t>(font)); }

UseFont::~UseFont() { ImGui::PopFont(); }

bool applyTheme(Theme theme, float scale) {
  current = theme == Theme::Dark ? &dark : &light;
  const bool newFonts = scale != currentScale || ImGui::GetIO().Fonts->Fonts.empty();
  currentScale = scale;
  setColours(ImGui::GetStyle(), *current);
  setSizes(ImGui::GetStyle());
  if (newFonts) {
    const auto text = bundledFile("fonts/text.ttf");
    const auto code = bundledFile("fonts/code.ttf");
    imgui::loadFonts(std::array<imgui::FontSpec, 5>{{{text, px(16)},
                                                     {text, px(14)},
                                                     {text, px(24)},
                                                     {code, px(16), true},
                                                     {code, px(14), true}}});
  }
  return newFonts;
}

} // namespace mirscope::gui
