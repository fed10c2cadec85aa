// The order and the reason of each pick of the scheduler, and the dependences of the selected one.
#include "gui/columns/column.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

namespace mirscope::gui {
namespace {

class PicksColumn : public ColumnView {
public:
  bool hasContent(const PassView &view) const override { return !view.picks().empty(); }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    const Picks &picks = sheet.mainView().picks();
    const UseFont font(Font::Small);
    drawDependences(sheet, strip.left + px(18));
    for (const SheetLine &line : sheet.lines) {
      const std::optional<Row> row = line.rows.on(sheet.mainSide());
      const PlacedPick *pick = row ? picks.at(*row) : nullptr;
      if (pick == nullptr)
        continue;
      const std::string order = fmt::format("{} {}", pick->order, pick->isFromTop ? "↓" : "↑");
      const std::string_view reason = pickReasonText(pick->reason);
      const float left = strip.left + px(78);
      const float y = sheet.textTop(line.top);
      drawText({left - px(6) - textWidth(order), y}, pick->isKept ? palette().dim : palette().faint,
               order);
      drawText({left, y}, pick->isKept ? palette().text : palette().faint,
               elide(reason, strip.right - left - px(3)));
      strip.wanted = std::max(strip.wanted, left - strip.left + textWidth(reason) + px(8));
      if (line.hovered && strip.hovered && tooltipDue())
        showTooltip([&] { paragraph(pick->describe() + '.'); });
    }
  }

private:
  static void drawDependences(const Sheet &sheet, float x) {
    const Side side = sheet.mainSide();
    const std::optional<Row> selected = sheet.selectedRow(side);
    const PlacedPick *pick = selected ? sheet.mainView().picks().at(*selected) : nullptr;
    if (pick == nullptr)
      return;
    for (const Dependence &each : sheet.mainView().picks().dependencesOf(*pick)) {
      const std::optional<Row> other =
          sheet.sides.listing(side).rowOf(each.instr == pick->instr ? each.on : each.instr);
      if (!other)
        continue;
      const ImU32 colour =
          each.kind == Dependence::Kind::Data ? palette().vgpr : fade(palette().exec, 0.7F);
      sheet.drawArc(x, *selected, *other, colour, px(1) * 1.4F);
      ImGui::GetWindowDrawList()->AddCircleFilled({x, sheet.middleOf(side, *other)}, px(3), colour);
    }
    ImGui::GetWindowDrawList()->AddCircleFilled({x, sheet.middleOf(side, *selected)}, px(3),
                                                palette().text);
  }
};

} // namespace

std::unique_ptr<ColumnView> makePicksColumn() { return std::make_unique<PicksColumn>(); }

} // namespace mirscope::gui
