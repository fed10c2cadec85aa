// Beside each copy that the pass added: its kind, size and loop depth, and who made it.
#include "gui/columns/column.h"
#include "gui/widgets/explain.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

void explain(const InsertedCopy &copy) {
  constexpr std::size_t mostFrames = 8;
  showTooltip([&] {
    paragraph(explainCopy(copy));
    if (!copy.insertedBy)
      return paragraph("The trace does not say which function made it.", palette().dim);
    for (std::size_t i = 0; i < std::min(copy.insertedBy->size(), mostFrames); ++i)
      code((*copy.insertedBy)[i], palette().dim);
  });
}

class InsertedColumn : public ColumnView {
public:
  bool hasContent(const PassView &view) const override { return !view.inserted().empty(); }

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    const std::size_t count = sheet.view(Side::After).inserted().size();
    const UseFont font(Font::Small);
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().faint,
             count == 0 ? "none" : std::to_string(count));
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    offset_ = std::clamp(offset_ + strip.sideways, 0.0F, std::max(overflow_, 0.0F));
    overflow_ = 0;
    const UseFont font(Font::Small);
    for (const SheetLine &line : sheet.lines) {
      const Side side = line.rows.after || !sheet.sides.isOfRuns() ? Side::After : Side::Before;
      const std::optional<Row> row = line.rows.on(side);
      const std::vector<InsertedCopy> &copies = sheet.view(side).inserted();
      const auto copy =
          row ? std::ranges::lower_bound(copies, *row, {}, &InsertedCopy::row) : copies.end();
      if (copy == copies.end() || copy->row != *row)
        continue;
      drawCopy(sheet, strip, line, *copy);
      if (line.hovered && strip.hovered && tooltipDue())
        explain(*copy);
    }
  }

private:
  void drawCopy(const Sheet &sheet, const Strip &strip, const SheetLine &line,
                const InsertedCopy &copy) {
    ImGui::GetWindowDrawList()->AddRectFilled({strip.left, line.top},
                                              {strip.right, line.top + sheet.rowHeight},
                                              fade(palette().inserted, rowTint));
    const float right = strip.right - px(3);
    const float left = strip.left + px(8) - offset_;
    ImVec2 at(left, sheet.textTop(line.top) - (sheet.wraps ? px(8) : 0));
    const std::string_view kind = copyKindName(copy.kind);
    at.x = drawText(at, palette().text, elide(kind, right - at.x));
    if (sheet.wraps)
      at = {left, at.y + px(16)};

    std::string details = fmt::format("{}{} dw", sheet.wraps ? "" : " · ", copy.dwords);
    if (copy.loopDepth != 0)
      details += fmt::format(" · loop {}", copy.loopDepth);
    strip.wanted = std::max(strip.wanted, textWidth(kind) + textWidth(details) + px(14));
    std::string_view maker = responsibleFunction(copy.insertedBy);
    const float end = at.x + textWidth(fmt::format("{} · {}", details, maker));
    if (const std::size_t scope = maker.rfind("::"); end > right && scope != std::string_view::npos)
      maker.remove_prefix(scope + 2);
    if (!maker.empty() && right - at.x - textWidth(details) > px(56))
      details += fmt::format(" · {}", maker);
    if (right - at.x >= textWidth(details.substr(0, details.find(" dw") + 3)))
      drawText(at, palette().dim, elide(details, right - at.x));
    overflow_ = std::max(overflow_, end + offset_ - right);
  }

  float offset_ = 0;
  float overflow_ = 0;
};

} // namespace

std::unique_ptr<ColumnView> makeInsertedColumn() { return std::make_unique<InsertedColumn>(); }

} // namespace mirscope::gui
