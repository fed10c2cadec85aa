// Beside each copy that the pass added: its kind, size and loop depth, and who made it.
#include "gui/columns/column.h"
#include "gui/widgets/explain.h"
#include "gui/widgets/widgets.h"

#include <fmt/core.h>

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
    const std::size_t count = sheet.view.inserted().size();
    const UseFont font(Font::Small);
    drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().faint,
             count == 0 ? "none" : std::to_string(count));
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    offset_ = std::clamp(offset_ + strip.sideways, 0.0F, std::max(overflow_, 0.0F));
    overflow_ = 0;
    const std::vector<InsertedCopy> &copies = sheet.view.inserted();
    const UseFont font(Font::Small);
    for (const SheetLine &line : sheet.lines) {
      if (!line.rows.after)
        continue;
      const auto copy = std::ranges::lower_bound(copies, *line.rows.after, {}, &InsertedCopy::row);
      if (copy == copies.end() || copy->row != *line.rows.after)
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
    std::vector<std::string> details{fmt::format(" · {} dw", copy.dwords)};
    if (copy.loopDepth != 0)
      details.push_back(fmt::format(" · loop {}", copy.loopDepth));
    if (const std::string_view maker = responsibleFunction(copy.insertedBy); !maker.empty())
      details.push_back(fmt::format(" · {}", maker));

    const float right = strip.right - px(3);
    ImVec2 at(strip.left + px(8) - offset_, sheet.textTop(line.top));
    float end = at.x + textWidth(copyKindName(copy.kind));
    at.x = drawText(at, palette().text, elide(copyKindName(copy.kind), right - at.x));
    for (const std::string &detail : details) {
      const bool follows = at.x == end;
      end += textWidth(detail);
      if (follows && (end <= right || right - at.x > px(60)))
        at.x = drawText(at, palette().dim, elide(detail, right - at.x));
    }
    overflow_ = std::max(overflow_, end + offset_ - right);
  }

  float offset_ = 0;
  float overflow_ = 0;
};

} // namespace

std::unique_ptr<ColumnView> makeInsertedColumn() { return std::make_unique<InsertedColumn>(); }

} // namespace mirscope::gui
