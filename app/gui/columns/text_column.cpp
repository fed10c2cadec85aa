// The MIR before and after the pass, or of two runs, each line with a sign for how it differs.
#include "gui/columns/column.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

/// One side of a line.
struct LineSide {
  const Listing &listing;
  Row row;
  Side side;
  /// From the middle of the line, where two runs share it.
  float lift = 0;
};

std::pair<std::string_view, ImU32> signOf(const Sheet &sheet, const SheetLine &line,
                                          const LineSide &cell) {
  if (line.rows.renamed)
    return {"≈", palette().faint};
  if (cell.lift != 0)
    return cell.side == Side::Before ? std::pair("−", palette().removed)
                                     : std::pair("+", palette().inserted);
  switch (line.rows.change) {
  case Change::Inserted:
    return {"+", palette().inserted};
  case Change::Removed:
    return {"−", palette().removed};
  case Change::Changed:
    return {"~", palette().changed};
  case Change::MovedAway:
  case Change::MovedHere: {
    const Diff &diff = sheet.sides.diff();
    const auto other =
        cell.listing.instr(cell.row) != nullptr ? diff.twinOf(cell.side, cell.row) : std::nullopt;
    const bool down = other && (diff.lineOf(otherSide(cell.side), *other) > line.line) ==
                                   (cell.side == Side::Before);
    return {!other ? "↔" : (down ? "↓" : "↑"), palette().moved};
  }
  case Change::Same:
    break;
  }
  return {};
}

void markOperands(const Sheet &sheet, const SheetLine &line, const LineSide &cell,
                  TokenLine &text) {
  const Instr *instr = cell.listing.instr(cell.row);
  if (instr == nullptr)
    return;
  text.edits = sheet.sides.editsAt(cell.side, cell.row);
  text.spelt = speltOperands(instr, text.edits);
  const bool lookedAt = std::ranges::binary_search(sheet.lookedAt, line.line);
  const bool selected = sheet.selectedRow(cell.side) == cell.row;
  for (std::size_t i = 0; i < instr->operands().size(); ++i) {
    const Operand &operand = instr->operands()[i];
    const bool edited = i < text.edits.size() && text.edits[i] == Edited::Really;
    const bool chosen =
        operand.isReg() && selected && text.selected && operand.reg().overlaps(*text.selected);
    const bool named = operand.isReg() && lookedAt &&
                       containsName(sheet.stepSentence, compactName(operand.reg().whole()));
    text.essential.push_back(edited || chosen || named ||
                             (lookedAt && operand.isDef && operand.isImplicit));
  }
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
    const Listing &listing = sheet.sides.listing(side_);
    std::string text = counted(listing.size() - listing.blocks().size(), "instruction");
    if (const std::string changes = sheet.sides.diff().counts.summary();
        side_ == Side::After && !changes.empty())
      text += "  ·  " + changes;
    else if (side_ == Side::After && sheet.sides.isOfRuns())
      text += "  ·  the same, numbering aside";
    const UseFont font(Font::Small);
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().faint,
             elide(text, strip.width() - px(16)));
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    if (strip.sideways < 0 || tooLong_)
      offset_ = std::max(offset_ + strip.sideways, 0.0F);
    tooLong_ = false;
    const UseFont font(Font::Code);
    for (const SheetLine &line : sheet.lines) {
      const auto cell = [&](Side side, float lift = 0) {
        drawCell(sheet, strip, line, {sheet.sides.listing(side), *line.rows.on(side), side, lift});
      };
      if (line.folded > 0) {
        drawStretch(sheet, strip, line);
      } else if (sheet.merged && sheet.sides.isOfRuns() && line.rows.change == Change::Changed) {
        cell(Side::Before, -sheet.rowHeight / 4);
        cell(Side::After, sheet.rowHeight / 4);
      } else if (line.rows.on(side_)) {
        cell(side_);
      } else if (sheet.merged) {
        cell(Side::Before);
      }
    }
  }

private:
  void drawStretch(const Sheet &sheet, const Strip &strip, const SheetLine &line) const {
    const UseFont font(Font::Small);
    const Listing &listing = sheet.sides.listing(side_);
    const auto blockAt = [&](std::size_t offset) {
      return listing.blockOf(
          *sheet.sides.diff().line(idAt<Line>(indexOf(line.line) + offset)).on(side_));
    };
    std::string text = fmt::format("{} lines unchanged or renamed", line.folded);
    if (const BlockIndex last = blockAt(line.folded - 1); last != blockAt(0) || line.line == Line{})
      text += fmt::format(", into {}", listing.block(last).name());
    drawFoldArrow({strip.left + px(8), line.top + (sheet.rowHeight / 2)}, true,
                  line.hovered ? palette().text : palette().faint);
    drawText({strip.left + px(22), sheet.textTop(line.top)},
             line.hovered ? palette().text : palette().dim, elide(text, strip.width() - px(26)));
  }

  void drawCell(Sheet &sheet, const Strip &strip, const SheetLine &line, const LineSide &cell) {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const float y = std::floor(sheet.textTop(line.top) + cell.lift);
    const float top = cell.lift > 0 ? line.top + (sheet.rowHeight / 2) : line.top;
    const float bottom = top + (cell.lift != 0 ? sheet.rowHeight / 2 : sheet.rowHeight);
    if (const auto [sign, colour] = signOf(sheet, line, cell); !sign.empty()) {
      const float tint = line.rows.change == Change::Changed ? rowTint / 2 : rowTint;
      if (!line.rows.renamed)
        list.AddRectFilled({strip.left, top}, {strip.right, bottom}, fade(colour, tint));
      drawText({strip.left + px(5), y}, colour, sign);
    }
    const Instr *instr = cell.listing.instr(cell.row);
    const float gutter = strip.left + px(17);
    const float indent = instr == nullptr ? 0 : px(instr->insideBundle() ? 19 : 5);
    const bool exact = sheet.app.settings.exactText ||
                       (line.isLabel && line.rows.change == Change::Changed && !line.rows.renamed);
    const float mouse = ImGui::GetIO().MousePos.y;
    list.PushClipRect({gutter - px(2), sheet.top}, {strip.right, sheet.bottom}, true);
    TokenLine text{.listing = cell.listing,
                   .row = cell.row,
                   .style = exact ? TextStyle::Exact : TextStyle::Compact,
                   .wraps = sheet.wraps && cell.lift == 0,
                   .selected = sheet.selectedReg(cell.side),
                   .found = sheet.found,
                   .opacity = cell.side == side_ || sheet.sides.isOfRuns() ? 1 : 0.6F,
                   .hovered = line.hovered && strip.hovered && mouse >= top && mouse < bottom};
    markOperands(sheet, line, cell, text);
    const DrawnLine drawn = drawTokens(text, {gutter + indent - offset_, y}, strip.right - px(4));
    list.PopClipRect();
    const float wanted = gutter + indent + drawn.wanted + px(6) - strip.left;
    tooLong_ = tooLong_ || wanted - offset_ > strip.width();
    if (!line.isLabel) {
      strip.wanted = std::max(strip.wanted, wanted);
      sheet.overflowed = sheet.overflowed || wanted > strip.width();
    }
    if (text.hovered)
      sheet.pointedSide = cell.side;
    if (drawn.pointed)
      sheet.pointedReg = selectionAt(cell.listing, cell.row, drawn.pointed).reg;
    if (line.isLabel)
      finishLabel(sheet, strip, line, cell, exact ? strip.right : drawn.end);
  }

  static void finishLabel(Sheet &sheet, const Strip &strip, const SheetLine &line,
                          const LineSide &cell, float end) {
    const ListedBlock &block = cell.listing.block(cell.listing.blockOf(cell.row));
    const Listing &later = sheet.sides.listing(Side::After);
    const BlockId id =
        (line.rows.after ? later.block(later.blockOf(*line.rows.after)) : block).block->header.id;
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
