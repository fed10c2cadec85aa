/// One row of MIR, drawn token by token into a given width.
///
///   a1 = V_ACCVGPR_WRITE_B32_e64 v32      where it fits
///   a1 = V_ACCVGPR_WRITE… v32             the opcode gives way first, as operands say more
#pragma once

#include "analysis/compare/renaming.h"
#include "analysis/tokens.h"
#include "gui/widgets/theme.h"
#include "trace/walkthrough.h"

namespace mirscope::gui {

struct TokenLine {
  const Listing &listing;
  Row row{};
  TextStyle style = TextStyle::Compact;
  /// For each operand: how to mark it, whether to show it in full even in compact text, and whether
  /// all else must give way before it is cut.
  std::vector<Edited> edits;
  std::vector<bool> spelt;
  std::vector<bool> essential;
  /// Whether it may take two lines, half a line above and below where one would stand.
  bool wraps = false;
  /// Registers that overlap this are highlighted.
  std::optional<Reg> selected;
  /// Text to highlight, in lower case.
  std::string_view found;
  float opacity = 1;
  /// Whether the mouse is over the row.
  bool hovered = false;
};

struct DrawnLine {
  /// Where the text ends.
  float end = 0;
  /// The width that it would take on one line.
  float wanted = 0;
  /// The token under the mouse.
  std::optional<Token> pointed;
};

/// Draws in the current font, from `at` up to `right`, and shows the tooltip of a token.
DrawnLine drawTokens(const TokenLine &line, ImVec2 at, float right);

/// What a click on `token` of that row selects, or on the row itself with no token.
Selection selectionAt(const Listing &listing, Row row, const std::optional<Token> &token);

} // namespace mirscope::gui
