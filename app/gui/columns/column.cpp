#include "gui/columns/column.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {

bool Sheet::draws(Side side) const {
  const Drawn drawn = app.navigation.drawn();
  const bool hasEarlier = sides.listing(Side::Before).size() > 0;
  if (side == Side::After)
    return drawn != Drawn::Before || !hasEarlier;
  return hasEarlier && (drawn == Drawn::Before || (drawn == Drawn::Both && !sides.isUnchanged()));
}

ImU32 Sheet::ghostColour() const { return sides.isOfRuns() ? palette().warning : palette().dim; }

float Sheet::topOf(Line line) const {
  constexpr double reach = 200;
  const bool pastTheEnd = indexOf(line) >= sides.diff().lines.size();
  const double below = static_cast<double>(pastTheEnd ? map.size() : map.shownAt(line)) - scroll;
  const double limit = reach + static_cast<double>(lines.size());
  return top + static_cast<float>(std::floor(std::clamp(below, -reach, limit) * rowHeight));
}

void Sheet::drawArc(float x, Row from, Row to, ImU32 colour, float thickness) const {
  const float start = middleOf(mainSide(), from);
  const float end = middleOf(mainSide(), to);
  if (std::max(start, end) < top || std::min(start, end) > bottom || start == end)
    return;
  const float bow = std::min(px(6) + (std::fabs(end - start) / 24), px(15));
  ImGui::GetWindowDrawList()->AddBezierCubic({x, start}, {x - bow, start}, {x - bow, end}, {x, end},
                                             colour, thickness, 16);
}

float Sheet::textTop(float lineTop) const {
  return lineTop + std::floor((rowHeight - ImGui::GetTextLineHeight()) / 2);
}

std::optional<Row> Sheet::selectedRow(Side side) const {
  if (!selection.instr)
    return std::nullopt;
  if (!sides.isOfRuns() || side == own)
    return sides.listing(side).rowOf(*selection.instr);
  const std::optional<Row> row = sides.listing(own).rowOf(*selection.instr);
  return row ? sides.diff().twinOf(own, *row) : std::nullopt;
}

std::optional<Reg> Sheet::selectedReg(Side side) const {
  if (!selection.reg || side == own)
    return selection.reg;
  const Renaming &renaming = sides.diff().renaming;
  return own == Side::Before ? renaming.counterpartOf(*selection.reg)
                             : renaming.originOf(*selection.reg);
}

float headerLine(const Sheet &sheet, unsigned line) {
  return sheet.top - px(18) - (static_cast<float>(line) * px(14));
}

const std::array<ColumnRow, columnNames.size()> &columnTable() {
  static const std::array<ColumnRow, columnNames.size()> table{{
      {Column::Before, "Before", "Before", "The function that the pass was given.", 210, 520, 210,
       0, makeBeforeColumn},
      {Column::Exec, "EXEC", "EXEC",
       "Which lanes are on, as a formula over the entry mask, with a band for each region. ≠ marks "
       "an instruction whose mask differs between the sides. Recomputed from the MIR.",
       76, 210, 96, 50, makeExecColumn},
      {Column::After, "After", "After",
       "The function after the pass: + inserted, − removed, ~ changed, ↑ ↓ moved, ≈ only renamed "
       "or reflagged.",
       210, 520, 210, 0, makeAfterColumn},
      {Column::Inserted, "Inserted copies", "Added",
       "The copies that this pass added: kind, size, loop depth and the LLVM function that made "
       "each.",
       58, 250, 58, 56, makeInsertedColumn},
      {Column::Intervals, "Live intervals", "Intervals",
       "Where each register in view is live: a dot is a def, a bar a use, and an outline the range "
       "on the other side. Where they do not all fit, a map of the register files. B flips between "
       "the sides.",
       120, 560, 120, 92, makeIntervalsColumn},
      {Column::Pressure, "Pressure", "Regs",
       "Live dwords of each bank and their change, under their peak and the function's limit. A "
       "red line is the limit. Recomputed from the MIR.",
       72, 250, 160, 72, makePressureColumn},
      {Column::Copies, "Copy chains", "Chains",
       "The path of the selected value through copies and spills, or else the costliest in view. A "
       "diamond crosses banks, and a ring is a round trip. A green link came, and a dashed red one "
       "went. Recomputed from the MIR.",
       64, 150, 64, 60, makeCopiesColumn},
      {Column::Waits, "Waits", "Waits",
       "Why each wait and nop is there. An arc goes from a load to the wait that retires it, and "
       "on to its first use. The numbers count what is in flight. Recomputed from the MIR.",
       170, 380, 220, 0, makeWaitsColumn},
      {Column::Picks, "Picks", "Picks",
       "When the scheduler picked each instruction, from the top (↓) or the bottom (↑) of its "
       "region, and LLVM's reason. Arcs are the dependences of the selected instruction.",
       150, 300, 220, 0, makePicksColumn},
  }};
  return table;
}

} // namespace mirscope::gui
