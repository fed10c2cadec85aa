#include "gui/columns/column.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {

float Sheet::topOf(Row row) const {
  constexpr double reach = 200;
  const double below = static_cast<double>(map.shownAt(view.diff().lineOfAfter(row))) - scroll;
  const double limit = reach + static_cast<double>(lines.size());
  return top + static_cast<float>(std::floor(std::clamp(below, -reach, limit) * rowHeight));
}

float Sheet::textTop(float lineTop) const {
  return lineTop + std::floor((rowHeight - ImGui::GetTextLineHeight()) / 2);
}

std::optional<Row> Sheet::selectedRow() const {
  return selection.instr ? view.after().rowOf(*selection.instr) : std::nullopt;
}

float headerLine(const Sheet &sheet, unsigned line) {
  return sheet.top - px(18) - (static_cast<float>(line) * px(14));
}

const std::array<ColumnRow, columnNames.size()> &columnTable() {
  static const std::array<ColumnRow, columnNames.size()> table{{
      {Column::Before, "Before", "Before", "The function that the pass was given.", 0, 0, 0, 0,
       false, makeBeforeColumn},
      {Column::Exec, "EXEC", "EXEC",
       "Which lanes are on, as a formula over the entry mask, with a band for each region. "
       "Recomputed from the MIR.",
       0.095F, 76, 200, 50, true, makeExecColumn},
      {Column::After, "After", "After",
       "The function after the pass: + inserted, − removed, ~ changed, ↑ ↓ moved.", 0, 0, 0, 0,
       false, makeAfterColumn},
      {Column::Inserted, "Inserted copies", "Added",
       "The copies that this pass added: kind, size, loop depth and the LLVM function that made "
       "each.",
       0.095F, 72, 280, 56, true, makeInsertedColumn},
      {Column::Intervals, "Live intervals", "Intervals",
       "Where each register in view is live: a dot is a def and a bar a use. Under its name is "
       "the register that it was assigned.",
       0.15F, 92, 380, 92, false, makeIntervalsColumn},
      {Column::Pressure, "Pressure", "Regs",
       "Live dwords of each bank, under their peak and the function's limit. A red line is the "
       "limit. Recomputed from the MIR.",
       0.08F, 92, 160, 72, false, makePressureColumn},
      {Column::Copies, "Copy chains", "Chains",
       "The path of the selected value through copies and spills, or else the costliest in view. "
       "A diamond crosses banks, and a ring is a round trip. Recomputed from the MIR.",
       0.085F, 60, 190, 60, true, makeCopiesColumn},
  }};
  return table;
}

} // namespace mirscope::gui
