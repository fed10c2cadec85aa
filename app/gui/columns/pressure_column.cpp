// The live dwords of each bank at each row and their change, as bars under the bank's peak and
// limit. AV dwords stand on those of the two banks that they may join, under the joint peak and
// limit.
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
  unsigned earlierPeak = 0;
  std::optional<unsigned> limit;

  /// A limit far above the peak is left out, or every bar would be a sliver.
  bool showsLimit() const { return limit && *limit <= 2 * peak; }
  float xOf(unsigned dwords) const {
    const unsigned full = std::max({peak, earlierPeak, showsLimit() ? *limit : 0, 1U});
    return left + std::round(width * static_cast<float>(dwords) / static_cast<float>(full));
  }
};

std::vector<Gauge> gaugesOf(const Sheet &sheet, const Strip &strip) {
  const Pressure &pressure = sheet.mainView().pressure();
  const Pressure &other = sheet.drawsBoth() ? sheet.view(Side::Before).pressure() : pressure;
  const Limits limits = limitsOf(sheet.mainView().after().subtarget());
  std::vector<Gauge> gauges;
  for (const Bank bank : pressureBanks)
    if (pressure.peak[bank] != 0 || (other.peak[bank] != 0 && bank != Bank::Av) ||
        (bank == Bank::Vgpr && gauges.empty()))
      gauges.push_back(
          {.bank = bank,
           .peak = pressure.peak[bank] != 0 ? pressure.load[bank] : 0,
           .earlierPeak = other.peak[bank] != 0 || bank == Bank::Av ? other.load[bank] : 0,
           .limit = limits[bank]});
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
  void drawHeader(Sheet &sheet, const Strip &strip) override {
    const UseFont font(Font::SmallCode);
    const char *atLeast = sheet.mainView().pressure().uncounted != 0 ? "+" : "";
    for (const Gauge &gauge : gaugesOf(sheet, strip)) {
      const float x = gauge.left + px(1);
      const bool over = gauge.limit && gauge.peak > *gauge.limit;
      drawText({x, headerLine(sheet, 2)}, palette().bank(gauge.bank),
               gauge.bank == Bank::Av
                   ? "+AV"
                   : bankName(gauge.bank).substr(0, gauge.width < textWidth("VGPR") ? 1 : 4));
      const std::string peak = fmt::format("{}{}", gauge.peak, atLeast);
      const std::string earlier = fmt::format("{}→", gauge.earlierPeak);
      const bool both =
          gauge.earlierPeak != gauge.peak && textWidth(earlier + peak) <= gauge.width - px(3);
      drawText({both ? drawText({x, headerLine(sheet, 1)}, sheet.ghostColour(), earlier) : x,
                headerLine(sheet, 1)},
               over ? palette().error : palette().text, peak);
      drawText({x, headerLine(sheet, 0)}, palette().faint,
               "/" + (gauge.limit ? std::to_string(*gauge.limit) : "?"));
    }
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    const Pressure &pressure = sheet.mainView().pressure();
    const std::vector<Gauge> gauges = gaugesOf(sheet, strip);
    const UseFont font(Font::SmallCode);
    for (const Gauge &gauge : gauges)
      if (gauge.showsLimit() && !sheet.lines.empty())
        ImGui::GetWindowDrawList()->AddRectFilled(
            {gauge.xOf(*gauge.limit), sheet.top},
            {gauge.xOf(*gauge.limit) + 1, sheet.lines.back().top + sheet.rowHeight},
            fade(palette().error, 0.55F));
    float widest = textWidth("VGPR");
    for (const Gauge &gauge : gauges)
      if (gauge.earlierPeak != gauge.peak)
        widest = std::max(widest, textWidth(fmt::format("{}→{}", gauge.earlierPeak, gauge.peak)));
    for (const SheetLine &line : sheet.lines) {
      const std::optional<Row> row = line.rows.on(sheet.mainSide());
      for (const Gauge &gauge : gauges) {
        if (row)
          drawBar(sheet, line, gauge, pressure.rows[indexOf(*row)]);
        if (sheet.drawsBoth())
          widest = std::max(widest, drawChange(sheet, line, gauge));
      }
      if (row && line.hovered && strip.hovered && tooltipDue())
        explain(pressure, gauges, *row);
    }
    strip.wanted = ((widest + px(8)) * static_cast<float>(gauges.size())) + px(4);
  }

private:
  /// A line that only the earlier side has shows that side's figure. Returns the width that the
  /// figure and its change want.
  static float drawChange(const Sheet &sheet, const SheetLine &line, const Gauge &gauge) {
    const float middle = line.top + std::floor(sheet.rowHeight / 2);
    ImDrawList &list = *ImGui::GetWindowDrawList();
    if (!line.rows.after) {
      const Pressure &earlier = sheet.view(Side::Before).pressure();
      const unsigned live =
          line.rows.before ? earlier.rows[indexOf(*line.rows.before)][gauge.bank] : 0;
      if (live != 0)
        drawText({gauge.left + px(2), sheet.textTop(line.top)}, fade(sheet.ghostColour(), 0.8F),
                 std::to_string(live));
      return 0;
    }
    const int change = sheet.sides.pressureChange(*line.rows.after, gauge.bank).value_or(0);
    if (change == 0)
      return 0;
    const unsigned live =
        sheet.view(Side::After).pressure().rows[indexOf(*line.rows.after)][gauge.bank];
    const ImU32 colour = change > 0 ? palette().warning : palette().good;
    const std::string text = fmt::format("{}{}", change > 0 ? "+" : "−", std::abs(change));
    const float wanted = textWidth(std::to_string(live) + text) + px(5);
    if (wanted <= gauge.width + px(2))
      drawText({gauge.left + gauge.width - textWidth(text), sheet.textTop(line.top)}, colour, text);
    if (gauge.bank != Bank::Av) {
      const auto [low, high] = std::minmax({gauge.xOf(live), gauge.xOf(live - change)});
      list.AddRectFilled({low, middle + px(7)}, {std::max(high, low + px(2)), middle + px(9)},
                         colour);
    }
    return wanted;
  }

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
