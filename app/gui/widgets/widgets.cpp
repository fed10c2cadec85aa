#include "gui/widgets/widgets.h"

#include "gui/platform/imgui_version.h"
#include "gui/widgets/frame_state.h"
#include "support/text.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

ImU32 orText(ImU32 colour) { return colour == 0 ? palette().text : colour; }

/// ImGui reads a null end as "up to the terminator".
const char *startOf(std::string_view text) { return text.empty() ? "" : text.data(); }
const char *endOf(std::string_view text) { return startOf(text) + text.size(); }

std::size_t fittingBytes(std::string_view text, float width) {
  const char *rest = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width, 0, startOf(text), endOf(text),
                                  &rest);
  return static_cast<std::size_t>(rest - startOf(text));
}

bool clickable(ImVec2 size) {
  ImGui::PushID(frameState().itemCounts[ImGui::GetID("item")]++);
  const bool clicked = ImGui::InvisibleButton("", {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  ImGui::PopID();
  return clicked;
}

void fillItem(ImU32 colour, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            colour, rounding);
}

/// Lets text that follows on the same line share the baseline of a padded item.
bool paddedItem(std::string_view text, ImVec2 padding) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, padding);
  ImGui::AlignTextToFramePadding();
  const ImVec2 size(std::ceil(textWidth(text)) + (2 * padding.x), ImGui::GetFrameHeight());
  ImGui::PopStyleVar();
  return clickable(size);
}

/// Lays `text` out as text, with its baseline on that of its line, and draws nothing.
void reserve(std::string_view text) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImU32{0});
  ImGui::TextUnformatted(startOf(text), endOf(text));
  ImGui::PopStyleColor();
}

} // namespace

FrameState &frameState() {
  static FrameState state;
  return state;
}

void label(std::string_view text, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, orText(colour));
  ImGui::TextUnformatted(startOf(text), endOf(text));
  ImGui::PopStyleColor();
}

void paragraph(std::string_view text, ImU32 colour) {
  const bool inTooltip = ImGui::GetWindowDrawList() == frameState().tooltip;
  ImGui::PushTextWrapPos(inTooltip ? px(560) : 0);
  label(text, colour);
  ImGui::PopTextWrapPos();
}

void code(std::string_view text, ImU32 colour) {
  const UseFont font(Font::Code);
  label(text, colour);
}

void heading(std::string_view text) {
  std::string capitals(text);
  for (char &letter : capitals)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  const UseFont font(Font::Small);
  label(capitals, palette().dim);
}

void badge(std::string_view text, ImU32 colour) {
  reserve("");
  const ImVec2 at = ImGui::GetItemRectMin();
  const float height = ImGui::GetTextLineHeight();
  const UseFont font(Font::Small);
  const float width = std::ceil(textWidth(text)) + (2 * px(6));
  ImGui::SameLine(0, 0);
  ImGui::Dummy({width, height});
  ImGui::GetWindowDrawList()->AddRectFilled(plus(at, {0, -1}), plus(at, {width, height + 1}),
                                            fade(colour, 0.17F), px(4));
  drawText(plus(at, {px(6), std::floor((height - ImGui::GetTextLineHeight()) / 2)}), colour, text);
}

void provenanceBadge(Provenance provenance) {
  constexpr std::array meanings{"Read from LLVM as it ran.",
                                "Worked out from the MIR by exact rules.",
                                "A best match, which may be wrong."};
  const std::array colours{palette().good, palette().dim, palette().warning};
  badge(provenanceName(provenance), colours.at(indexOf(provenance)));
  tooltip(meanings.at(indexOf(provenance)));
}

void pending(std::string_view error) {
  paragraph(error.empty() ? "Working…" : error, error.empty() ? palette().faint : palette().error);
}

bool link(std::string_view text) {
  label(text, palette().accent);
  if (!ImGui::IsItemHovered())
    return false;
  const ImVec2 end = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddLine({ImGui::GetItemRectMin().x, end.y}, end, palette().accent);
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

bool button(std::string_view text, bool enabled) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const bool clicked = paddedItem(text, padding);
  const bool lit = enabled && ImGui::IsItemHovered();
  fillItem(lit ? palette().controlHovered : fade(palette().control, enabled ? 1 : 0.5F), px(4));
  drawText(plus(ImGui::GetItemRectMin(), padding), enabled ? palette().text : palette().faint,
           text);
  return clicked && enabled;
}

bool chip(std::string_view text, bool on) {
  const ImVec2 padding(px(8), ImGui::GetStyle().FramePadding.y);
  const bool clicked = paddedItem(text, padding);
  if (on || ImGui::IsItemHovered())
    fillItem(on ? palette().selected : palette().control, px(4));
  else
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                        palette().border, px(4));
  drawText(plus(ImGui::GetItemRectMin(), padding), on ? palette().text : palette().dim, text);
  return clicked;
}

bool listRow(bool selected, float height) {
  const float margin = std::floor(ImGui::GetStyle().ItemSpacing.y / 2);
  const ImVec2 start(ImGui::GetWindowPos().x, ImGui::GetCursorScreenPos().y - margin);
  const ImVec2 end =
      plus(start, {ImGui::GetWindowWidth(),
                   (height > 0 ? height : ImGui::GetTextLineHeight()) + (2 * margin)});
  const bool hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(start, end);
  if (selected || hovered)
    ImGui::GetWindowDrawList()->AddRectFilled(start, end,
                                              selected ? palette().selected : palette().hovered);
  return hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

bool tooltipDue() {
  frameState().tooltipWaiting = true;
  return frameState().mouseRested;
}

void tooltip(std::string_view text) {
  if (!text.empty() && ImGui::IsItemHovered() && tooltipDue())
    showTooltip([&] { paragraph(trim(text)); });
}

void showTooltip(const std::function<void()> &content) {
  const UseFont font(Font::Text);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(4)});
  ImGui::BeginTooltip();
  frameState().tooltip = ImGui::GetWindowDrawList();
  content();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

bool textField(const char *id, std::string &text, const char *hint, ImGuiInputTextFlags flags) {
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 1);
  const bool changed = ImGui::InputTextWithHint(id, hint, &text, flags);
  ImGui::PopStyleVar();
  return changed;
}

bool textArea(const char *id, std::string &text, ImVec2 size) {
  return ImGui::InputTextMultiline(id, &text, size);
}

float splitter(const char *id, ImVec2 from, ImVec2 to) {
  const bool upright = to.y - from.y > to.x - from.x;
  const ImVec2 middle((from.x + to.x) / 2, (from.y + to.y) / 2);
  ImGui::SetCursorScreenPos(from);
  ImGui::InvisibleButton(id, {std::max(to.x - from.x, 1.0F), std::max(to.y - from.y, 1.0F)});
  landmark(id, middle);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    fillItem(fade(palette().accent, 0.5F), 0);
  }
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
    return 0;
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  return std::trunc(upright ? mouse.x - middle.x : mouse.y - middle.y);
}

void child(const char *id, ImVec2 size, const std::function<void()> &content,
           ImGuiWindowFlags flags) {
  if (ImGui::BeginChild(id, size, {}, flags))
    content();
  ImGui::EndChild();
}

void visibleRows(std::size_t count, const std::function<void(std::size_t)> &row) {
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count));
  while (clipper.Step())
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      row(static_cast<std::size_t>(i));
      ImGui::PopID();
    }
}

void dialog(const char *title, bool &open, float width, const std::function<void()> &content) {
  if (open && !ImGui::IsPopupOpen(title) && !imgui::dialogOpen()) {
    ImGui::OpenPopup(title);
    // The key that closed one dialog must not answer the next.
    frameState().key.clear();
  }
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float fitted = std::min(width, screen.x - px(24));
  ImGui::SetNextWindowPos({screen.x / 2, std::floor(screen.y / 10)}, ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSizeConstraints({fitted, 0}, {fitted, screen.y * 0.87F});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(18), px(16)});
  const bool shown = ImGui::BeginPopupModal(title, nullptr,
                                            ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                                ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  if (!shown)
    return;
  imgui::finishFades();
  if (open) {
    const std::string_view name(title);
    heading(name.substr(0, name.find("##")));
    ImGui::Spacing();
    content();
  }
  open = open && !keyPressed("Escape");
  if (!open)
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

float textWidth(std::string_view text) {
  return ImGui::GetFont()
      ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, startOf(text), endOf(text))
      .x;
}

float drawText(ImVec2 at, ImU32 colour, std::string_view text) {
  ImGui::GetWindowDrawList()->AddText(at, colour, startOf(text), endOf(text));
  return at.x + textWidth(text);
}

std::string elide(std::string_view text, float width) {
  constexpr std::string_view ellipsis = "…";
  if (fittingBytes(text, width + 0.5F) == text.size())
    return std::string(text);
  const float room = width - textWidth(ellipsis);
  if (room < 0)
    return {};
  return std::string(text.substr(0, fittingBytes(text, room))).append(ellipsis);
}

void drawWrapped(ImVec2 at, float width, unsigned lines, ImU32 colour, std::string_view text) {
  for (; lines > 1; --lines) {
    const std::size_t fitting = fittingBytes(text, width);
    const std::size_t space = text.rfind(' ', fitting);
    if (fitting == text.size() || space == std::string_view::npos)
      break;
    drawText(at, colour, text.substr(0, space));
    text.remove_prefix(space + 1);
    at.y += ImGui::GetTextLineHeight() + px(1);
  }
  drawText(at, colour, elide(text, width));
}

bool keyPressed(std::string_view key) { return frameState().key == key; }

void landmark(std::string_view name, ImVec2 at) {
  frameState().landmarks.emplace_back(name, Spot{at.x, at.y});
}

} // namespace mirscope::gui
