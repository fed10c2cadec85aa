// The live dwords of each bank at each row, as bars under the bank's peak and limit. AV dwords
// stand on those of the two banks that they may join, under the joint peak and limit.
#include "gui/columns/column.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

struct Gauge {
  Bank bank = Bank::Vgpr;
  float left = 0;
  float width = 0;
  unsigned peak = 0;
  std::optional<unsigned> limit;

  /// A limit far above the peak is left out, or every bar would be a sliver.
  bool showsLimit() const { return limit && *limit <= 2 * peak; }
  float xOf(unsigned dwords) const {
    const unsigned full = std::max({peak, showsLimit() ? *limit : 0, 1U});
    return left + std::round(width * static_cast<float>(dwords) / static_cast<float>(full));
  }
};

std::vector<Gauge> gaugesOf(const PassView &view, const Strip &strip) {
  const Limits limits = limitsOf(view.after().subtarget());
  std::vector<Gauge> gauges;
  for (const Bank bank : pressureBanks)
    if (view.pressure().peak[bank] != 0 || bank == Bank::Vgpr)
      gauges.push_back({.bank = bank, .peak = view.pressure().load[bank], .limit = limits[bank]});
  const float pitch = std::floor((strip.width() - px(4)) / static_cast<float>(gauges.size()));
  float left = strip.left + px(5);
  for (Gauge &gauge : gauges) {
    gauge.left = std::exchange(left, left + pitch);
    gauge.width = pitch - px(3);
  }
  return gauges;
}

void explain(const Pressure &pressure, const std::vector<Gauge> &gauges, Row row) {
  showTooltip([&] {
    for (const Gauge &gauge : gauges)
      label(fmt::format("{} dwords: {} live here{} peak {}, limit {}", bankName(gauge.bank),
                        pressure.rows[indexOf(row)][gauge.bank],
                        gauge.bank == Bank::Av ? "; with VGPRs and AGPRs," : ",", gauge.peak,
                        gauge.limit ? std::to_string(*gauge.limit) : "unknown"),
            palette().bank(gauge.bank));
    if (pressure.scope == PressureScope::VirtualOnly)
      paragraph("Of virtual registers, as LLVM counts before allocation.", palette().dim);
    if (pressure.splitUnknown)
      paragraph(unknownSplit, palette().dim);
    if (pressure.uncounted != 0)
      paragraph(
          fmt::format("{} registers of unknown bank or size are not counted.", pressure.uncounted),
          palette().warning);
  });
}

class PressureColumn : public ColumnView {
public:
  /// Two banks take less room than three.
  bool hasContent(const PassView &view) const override {
    return view.pressure().peak.sgpr != 0 &&
           view.pressure().peak.agpr + view.pressure().peak.av != 0;
  }

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    const UseFont font(Font::SmallCode);
    const char *atLeast = sheet.view.pressure().uncounted != 0 ? "+" : "";
    for (const Gauge &gauge : gaugesOf(sheet.view, strip)) {
      const float x = gauge.left + px(1);
      const bool over = gauge.limit && gauge.peak > *gauge.limit;
      const unsigned stacked = gauge.width < textWidth("256/256") ? 1 : 0;
      drawText({x, headerLine(sheet, 1 + stacked)}, palette().bank(gauge.bank),
               gauge.bank == Bank::Av
                   ? "+AV"
                   : bankName(gauge.bank).substr(0, gauge.width < textWidth("VGPR") ? 1 : 4));
      const float end =
          drawText({x, headerLine(sheet, stacked)}, over ? palette().error : palette().text,
                   fmt::format("{}{}", gauge.peak, atLeast));
      drawText({stacked != 0 ? x : end, headerLine(sheet, 0)}, palette().faint,
               "/" + (gauge.limit ? std::to_string(*gauge.limit) : "?"));
    }
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    const Pressure &pressure = sheet.view.pressure();
    const std::vector<Gauge> gauges = gaugesOf(sheet.view, strip);
    const UseFont font(Font::SmallCode);
    for (const SheetLine &line : sheet.lines) {
      if (!line.rows.after)
        continue;
      for (const Gauge &gauge : gauges)
        drawBar(sheet, line, gauge, pressure.rows[indexOf(*line.rows.after)]);
      if (line.hovered && strip.hovered && tooltipDue())
        explain(pressure, gauges, *line.rows.after);
    }
    for (const Gauge &gauge : gauges)
      if (gauge.showsLimit() && !sheet.lines.empty())
        ImGui::GetWindowDrawList()->AddRectFilled(
            {gauge.xOf(*gauge.limit), sheet.top},
            {gauge.xOf(*gauge.limit) + 1, sheet.lines.back().top + sheet.rowHeight},
            fade(palette().error, 0.75F));
  }

private:
  static void drawBar(const Sheet &sheet, const SheetLine &line, const Gauge &gauge,
                      const PerBank<unsigned> &row) {
    const unsigned live = row[gauge.bank];
    const unsigned load = loadOf(row)[gauge.bank];
    if (live == 0)
      return;
    const float middle = line.top + std::floor(sheet.rowHeight / 2);
    const bool over = gauge.limit && load > *gauge.limit;
    ImGui::GetWindowDrawList()->AddRectFilled(
        {gauge.xOf(load - live), middle - px(9)},
        {std::max(gauge.xOf(load), gauge.xOf(load - live) + px(1)), middle + px(9)},
        fade(over ? palette().error : palette().bank(gauge.bank),
             load == gauge.peak ? 0.42F : 0.24F),
        px(2));
    drawText({gauge.left + px(2), sheet.textTop(line.top)},
             load == gauge.peak ? palette().text : palette().dim, std::to_string(live));
  }
};

} // namespace

std::unique_ptr<ColumnView> makePressureColumn() { return std::make_unique<PressureColumn>(); }

} // namespace mirscope::gui
