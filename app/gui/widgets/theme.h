/// Colours, fonts and sizes. Draw with these alone, so that both themes and every zoom work.
///
/// The fonts have Latin, Greek, Cyrillic and these signs: · × − – — … ‘ ’ “ ” • ← ↑ → ↓ ↔ ≤ ≥ ≠ ✓
#pragma once

#include "gui/state/settings.h"
#include "mir/register.h"

#include <imgui.h>

namespace mirscope::gui {

struct Palette {
  /// Behind the listing, behind bars and panels, and behind buttons.
  ImU32 canvas, surface, control, controlHovered;
  ImU32 border;
  ImU32 text, dim, faint;
  ImU32 accent;
  /// Behind the selected row, and the one under the mouse.
  ImU32 selected, hovered;
  ImU32 sgpr, vgpr, agpr, stack, exec;
  ImU32 inserted, removed, changed, moved;
  ImU32 error, warning, good;

  ImU32 bank(Bank bank) const;
};

const Palette &palette();

/// `colour` with its opacity multiplied. `fade(palette().inserted, rowTint)` is a row's background.
ImU32 fade(ImU32 colour, float opacity);
inline constexpr float rowTint = 0.15F;

/// A length at the current zoom and screen density, in whole pixels.
float px(float length);

enum class Font : std::uint8_t { Text, Small, Title, Code, SmallCode };

/// Sets the font for its own lifetime. `ImDrawList::AddText` and `CalcTextSize` follow it.
class UseFont {
public:
  explicit UseFont(Font font);
  UseFont(const UseFont &) = delete;
  UseFont &operator=(const UseFont &) = delete;
  ~UseFont();
};

/// Call between frames. Returns whether the font texture has to be uploaded again.
bool applyTheme(Theme theme, float scale);

} // namespace mirscope::gui
