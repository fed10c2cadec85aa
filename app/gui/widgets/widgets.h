/// The small pieces that every panel draws with. Text is never taken as a format or an ImGui label,
/// so `%s` and `##` in a user's names are safe.
///
/// Besides these, use only ImGui calls that 1.86 and 1.92 share: no key or font functions, no
/// `GetContentRegionMax`, `child` in place of `BeginChild`, and a `Dummy` after `SetCursorPos`.
#pragma once

#include "gui/widgets/theme.h"
#include "trace/pass.h"

#include <functional>

namespace mirscope::gui {

inline ImVec2 plus(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }

/// One line. A colour of 0 is the palette's `text`.
void label(std::string_view text, ImU32 colour = 0);
/// Wraps at the window's edge.
void paragraph(std::string_view text, ImU32 colour = 0);
/// One line in the code font.
void code(std::string_view text, ImU32 colour = 0);
/// Small dim capitals: `ACROSS PASSES`.
void heading(std::string_view text);
/// A word on a tinted ground: `WRONG`.
void badge(std::string_view text, ImU32 colour);
/// `captured`, `recomputed` or `inferred`, with a tooltip that says what that means.
void provenanceBadge(Provenance provenance);
/// Stands in for a result that is on its way, or shows why it failed.
void pending(std::string_view error = {});

/// These return whether they were clicked. Equal texts in one window need no `PushID`.
bool link(std::string_view text);
bool button(std::string_view text, bool enabled = true);
/// One of a few choices in a row.
bool chip(std::string_view text, bool on);
/// The ground of a list's row, as wide as the window. The cursor stays at its start, so draw the
/// content next. A height of 0 is one line.
bool listRow(bool selected, float height = 0);

/// For the last item, once the mouse has come to rest on it.
void tooltip(std::string_view text);
/// Whether the mouse has rested long enough for a tooltip. Ask only while it is over something.
bool tooltipDue();
/// Shown whatever is under the mouse.
void showTooltip(const std::function<void()> &content);

/// These return whether the text changed, but with `ImGuiInputTextFlags_EnterReturnsTrue`.
bool textField(const char *id, std::string &text, const char *hint = "",
               ImGuiInputTextFlags flags = 0);
bool textArea(const char *id, std::string &text, ImVec2 size);

/// A handle that fills the given bounds. Returns how far it was dragged in this frame.
float splitter(const char *id, ImVec2 from, ImVec2 to);

/// A child window. A size of 0 takes what is left.
void child(const char *id, ImVec2 size, const std::function<void()> &content,
           ImGuiWindowFlags flags = 0);
/// Calls `row` for the visible ones of `count` rows of equal height, each under its own id.
void visibleRows(std::size_t count, const std::function<void(std::size_t)> &row);
/// A modal dialog, shown while `open`. Call it in every frame. Escape clears `open`, and so may
/// `content`. Commands' keys are off meanwhile.
void dialog(const char *title, bool &open, float width, const std::function<void()> &content);

/// For drawing by hand, in the current font and window. `drawText` returns where the text ends.
float textWidth(std::string_view text);
float drawText(ImVec2 at, ImU32 colour, std::string_view text);
/// `text`, cut short with an ellipsis where it is wider than `width`.
std::string elide(std::string_view text, float width);
/// Wraps into at most `lines` lines, and elides the last.
void drawWrapped(ImVec2 at, float width, unsigned lines, ImU32 colour, std::string_view text);

/// Whether a key that no command took was pressed for this frame: `Down`, `Enter`.
bool keyPressed(std::string_view key);

/// Names a point that has no text, such as one in a chart, so that a test can click it.
void landmark(std::string_view name, ImVec2 at);

} // namespace mirscope::gui
