// The MIR before and after the pass, each line with a sign for what happened to it.
#include "gui/columns/column.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

enum class Side : std::uint8_t { Before, After };

/// One side of a line.
struct LineSide {
  const Listing &listing;
  const Listing &other;
  Row row;
  Side side;

  std::optional<Row> otherRow() const {
    const Instr *instr = listing.instr(row);
    return instr != nullptr ? other.rowOf(instr->id()) : std::nullopt;
  }
};

std::pair<std::string_view, ImU32> signOf(const Sheet &sheet, const SheetLine &line,
                                          const LineSide &cell) {
  switch (line.rows.change) {
  case Change::Inserted:
    return {"+", palette().inserted};
  case Change::Removed:
    return {"−", palette().removed};
  case Change::Changed:
    return {"~", palette().changed};
  case Change::MovedAway:
  case Change::MovedHere: {
    const Diff &diff = sheet.view.diff();
    const auto other = cell.otherRow();
    const bool down = other && (cell.side == Side::Before ? diff.lineOfAfter(*other) > line.line
                                                          : diff.lineOfBefore(*other) < line.line);
    return {!other ? "↔" : (down ? "↓" : "↑"), palette().moved};
  }
  case Change::Same:
    break;
  }
  return {};
}

/// Marks the changed operands. One that names another register speaks for itself, and any other
/// change is spelt out, as compact text might hide it.
void markChanges(const LineSide &cell, TokenLine &text) {
  const auto row = cell.otherRow();
  if (!row || cell.other.instr(*row) == cell.listing.instr(cell.row))
    return;
  const std::vector<Operand> &own = cell.listing.instr(cell.row)->operands();
  const std::vector<Operand> &other = cell.other.instr(*row)->operands();
  text.changed = text.spelt =
      changedOperands(*cell.listing.instr(cell.row), *cell.other.instr(*row));
  for (std::size_t i = 0; i < std::min(own.size(), other.size()); ++i)
    if (own[i].isReg() && !own[i].isImplicit && own[i].payload != other[i].payload)
      text.spelt[i] = false;
}

std::string blockRemark(const Listing &listing, const ListedBlock &block, bool folded) {
  constexpr std::size_t mostNamed = 4;
  std::string remark;
  for (std::size_t i = 0; i < std::min(block.successors.size(), mostNamed); ++i)
    remark += (i == 0 ? "→ " : ", ") + listing.block(block.successors[i]).name();
  if (block.successors.size() > mostNamed)
    remark += ", …";
  if (block.loopDepth != 0)
    remark += fmt::format("   loop depth {}", block.loopDepth);
  if (folded)
    remark = fmt::format("{} folded   {}", block.block->instrs.size(), remark);
  return remark;
}

void drawFoldArrow(ImVec2 centre, bool folded, ImU32 colour) {
  const float reach = px(3.5F);
  ImDrawList &list = *ImGui::GetWindowDrawList();
  if (folded)
    list.AddTriangleFilled(plus(centre, {-reach / 2, -reach}), plus(centre, {reach, 0}),
                           plus(centre, {-reach / 2, reach}), colour);
  else
    list.AddTriangleFilled(plus(centre, {-reach, -reach / 2}), plus(centre, {reach, -reach / 2}),
                           plus(centre, {0, reach}), colour);
}

class TextColumn : public ColumnView {
public:
  explicit TextColumn(Side side) : side_(side) {}

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    const Listing &listing = side_ == Side::Before ? sheet.view.before() : sheet.view.after();
    const std::size_t count = listing.size() - listing.blocks().size();
    std::string text = fmt::format("{} instruction{}", count, count == 1 ? "" : "s");
    if (const std::string changes = sheet.view.diff().counts.summary();
        side_ == Side::After && !changes.empty())
      text += "  ·  " + changes;
    const UseFont font(Font::Small);
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().faint,
             elide(text, strip.width() - px(16)));
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    if (strip.sideways < 0 || tooLong_)
      offset_ = std::max(offset_ + strip.sideways, 0.0F);
    tooLong_ = false;
    const UseFont font(Font::Code);
    const Listing &before = sheet.view.before();
    const Listing &after = sheet.view.after();
    for (const SheetLine &line : sheet.lines) {
      if (side_ == Side::After && line.rows.after)
        drawCell(sheet, strip, line, {after, before, *line.rows.after, Side::After});
      else if ((side_ == Side::Before || sheet.merged) && line.rows.before)
        drawCell(sheet, strip, line, {before, after, *line.rows.before, Side::Before});
    }
  }

private:
  void drawCell(Sheet &sheet, const Strip &strip, const SheetLine &line, const LineSide &cell) {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const float y = sheet.textTop(line.top);
    const auto [sign, colour] = signOf(sheet, line, cell);
    if (!sign.empty()) {
      const float tint = line.rows.change == Change::Changed ? rowTint / 2 : rowTint;
      list.AddRectFilled({strip.left, line.top}, {strip.right, line.top + sheet.rowHeight},
                         fade(colour, tint));
      drawText({strip.left + px(5), y}, colour, sign);
    }
    const Instr *instr = cell.listing.instr(cell.row);
    const float gutter = strip.left + px(17);
    const float indent = instr == nullptr ? 0 : px(instr->insideBundle() ? 19 : 5);
    const bool exact =
        sheet.app.settings.exactText || (line.isLabel && line.rows.change == Change::Changed);
    list.PushClipRect({gutter - px(2), sheet.top}, {strip.right, sheet.bottom}, true);
    TokenLine text{.listing = cell.listing,
                   .row = cell.row,
                   .style = exact ? TextStyle::Exact : TextStyle::Compact,
                   .wraps = sheet.wraps,
                   .selected = sheet.selection.reg,
                   .found = sheet.found,
                   .opacity = cell.side == side_ ? 1 : 0.6F,
                   .hovered = line.hovered && strip.hovered};
    markChanges(cell, text);
    const DrawnLine drawn = drawTokens(text, {gutter + indent - offset_, y}, strip.right - px(4));
    list.PopClipRect();
    const float wanted = gutter + indent + drawn.wanted + px(4) - strip.left;
    tooLong_ = tooLong_ || wanted - offset_ > strip.width();
    if (!line.isLabel) {
      sheet.widestText = std::max(sheet.widestText, wanted);
      sheet.overflowed = sheet.overflowed || wanted > strip.width();
    }
    if (drawn.pointed)
      sheet.pointedReg = selectionAt(cell.listing, cell.row, drawn.pointed).reg;
    if (line.isLabel)
      finishLabel(sheet, strip, line, cell, exact ? strip.right : drawn.end);
  }

  static void finishLabel(Sheet &sheet, const Strip &strip, const SheetLine &line,
                          const LineSide &cell, float end) {
    const ListedBlock &block = cell.listing.block(cell.listing.blockOf(cell.row));
    const BlockId id = block.block->header.id;
    const bool folded = line.rows.after && sheet.folded.contains(id);
    const bool pointed =
        line.hovered && strip.hovered && ImGui::GetIO().MousePos.x < strip.left + px(16);
    if (pointed)
      sheet.pointedFold = id;
    const ImVec2 arrow(strip.left + px(8), line.top + (sheet.rowHeight / 2));
    if (line.rows.change == Change::Same)
      drawFoldArrow(arrow, folded, pointed ? palette().text : palette().faint);
    landmark("fold " + block.name(), arrow);
    const UseFont font(Font::Small);
    drawText({end + px(10), sheet.textTop(line.top)}, palette().faint,
             elide(blockRemark(cell.listing, block, folded), strip.right - end - px(14)));
  }

  Side side_;
  float offset_ = 0;
  /// Whether there is more text to the right to scroll to.
  bool tooLong_ = false;
};

} // namespace

std::unique_ptr<ColumnView> makeBeforeColumn() {
  return std::make_unique<TextColumn>(Side::Before);
}

std::unique_ptr<ColumnView> makeAfterColumn() { return std::make_unique<TextColumn>(Side::After); }

} // namespace mirscope::gui
