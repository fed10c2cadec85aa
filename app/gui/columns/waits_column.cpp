// A track for each counter, with what is in flight and the arcs from loads to their waits and uses,
// and beside each wait its reason in a few words.
#include "gui/columns/column.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

class WaitsPicture {
public:
  WaitsPicture(const Sheet &sheet, const Strip &strip)
      : sheet_(sheet), strip_(strip), side_(sheet.mainSide()), waits_(sheet.mainView().waits()),
        selected_(sheet.selectedRow(side_)) {}

  void drawHeader() const {
    for (const isa::Counter counter : waits_.counters) {
      std::string_view name = isa::counterName(counter, *waits_.chip);
      name = name.substr(0, std::min<std::size_t>(name.find("cnt"), 4));
      drawText({trackOf(counter) - (textWidth(name) / 2), headerLine(sheet_, 0)}, colourOf(counter),
               name);
    }
    const auto strong =
        std::ranges::count_if(waits_.list, [](const Wait &wait) { return !wait.enough.empty(); });
    if (strong > 0)
      drawText({labelLeft(), headerLine(sheet_, 0)}, palette().warning,
               elide(fmt::format("{} stronger than needed", strong), strip_.right - labelLeft()));
  }

  void drawRows() const {
    for (const Wait &wait : nearby())
      drawArcs(wait);
    for (const SheetLine &line : sheet_.lines)
      if (const std::optional<Row> row = line.rows.on(side_); row && !line.isLabel) {
        drawCounts(line, *row);
        const Wait *wait = waits_.at(*row);
        if (wait != nullptr)
          drawLabel(line, *wait);
        if (line.hovered && strip_.hovered && tooltipDue())
          explain(*row, wait);
      }
  }

private:
  static float trackWidth() { return px(32); }

  /// Hazards have the last track.
  float trackOf(std::optional<isa::Counter> counter) const {
    const auto place = std::ranges::find(waits_.counters, counter) - waits_.counters.begin();
    return strip_.left + px(20) + (static_cast<float>(place) * trackWidth());
  }
  float labelLeft() const { return trackOf({}) + px(6); }

  static ImU32 colourOf(std::optional<isa::Counter> counter) {
    if (!counter)
      return palette().agpr;
    if (counter == isa::Counter::Lds || counter == isa::Counter::Scalar)
      return counter == isa::Counter::Lds ? palette().sgpr : palette().stack;
    return counter == isa::Counter::Load ? palette().vgpr : palette().exec;
  }

  /// A wait just off the screen has arcs that cross it.
  std::span<const Wait> nearby() const {
    constexpr std::ptrdiff_t margin = 24;
    constexpr std::ptrdiff_t most = 200;
    const auto lineOf = [&](const Wait &wait) {
      return sheet_.sides.diff().lineOf(side_, wait.row);
    };
    const auto placeOf = [&](Line line) {
      return std::ranges::lower_bound(waits_.list, line, {}, lineOf) - waits_.list.begin();
    };
    const std::ptrdiff_t first =
        std::max<std::ptrdiff_t>(placeOf(sheet_.ranges.front().first) - margin, 0);
    const std::ptrdiff_t end = std::min(
        {placeOf(sheet_.ranges.back().end) + margin, first + most, std::ssize(waits_.list)});
    return std::span(waits_.list).subspan(first, end - first);
  }

  void drawArcs(const Wait &wait) const {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    for (const Awaited &awaited : wait.awaited) {
      const bool isFolded = sheet_.middleOf(side_, awaited.row) == sheet_.middleOf(side_, wait.row);
      if (awaited.row == Row{} || isFolded)
        continue;
      const bool isChosen = selected_ == wait.row || selected_ == awaited.row ||
                            (selected_ && selected_ == awaited.use);
      const bool isCause = awaited.row == wait.producer;
      const ImU32 colour = fade(colourOf(awaited.counter), isChosen ? 1 : (isCause ? 0.65F : 0.3F));
      const float thickness = px(1) * (isChosen ? 2.2F : 1.2F);
      const float x = trackOf(awaited.counter) - px(5);
      sheet_.drawArc(x, awaited.row, wait.row, colour, thickness);
      list.AddCircleFilled({x, sheet_.middleOf(side_, awaited.row)}, px(3), colour);
      const float y = sheet_.middleOf(side_, wait.row);
      list.AddRectFilled({x - px(4), y - px(1)}, {x + px(5), y + px(2)}, colour);
      if (!awaited.use || !(isChosen || isCause))
        continue;
      sheet_.drawArc(x, wait.row, *awaited.use, colour, thickness);
      const float tip = sheet_.middleOf(side_, *awaited.use);
      list.AddTriangleFilled({x - px(2), tip - px(4)}, {x + px(4), tip}, {x - px(2), tip + px(4)},
                             colour);
    }
  }

  void drawCounts(const SheetLine &line, Row row) const {
    const UseFont font(Font::SmallCode);
    for (const isa::Counter counter : waits_.counters) {
      const unsigned count = waits_.inFlight[indexOf(row)][indexOf(counter)];
      const bool isNew = count != waits_.inFlight[indexOf(row) - 1][indexOf(counter)];
      if (count > 0 || isNew)
        drawText({trackOf(counter) + px(2), sheet_.textTop(line.top)},
                 isNew ? palette().text : palette().faint, std::to_string(count));
    }
  }

  void drawLabel(const SheetLine &line, const Wait &wait) const {
    const UseFont font(Font::Small);
    strip_.wanted =
        std::max(strip_.wanted, labelLeft() - strip_.left + textWidth(wait.label) + px(8));
    const ImU32 plain = wait.neededBy ? palette().text : palette().dim;
    drawText({labelLeft(), sheet_.textTop(line.top)},
             wait.enough.empty() ? plain : palette().warning,
             elide(wait.label, strip_.right - labelLeft() - px(3)));
  }

  void explain(Row row, const Wait *wait) const {
    std::string flying;
    for (const isa::Counter counter : waits_.counters)
      if (const unsigned count = waits_.inFlight[indexOf(row)][indexOf(counter)]; count > 0)
        flying += fmt::format("{}{} under {}", flying.empty() ? "" : ", ", count,
                              isa::counterName(counter, *waits_.chip));
    if (wait != nullptr || !flying.empty())
      showTooltip([&] {
        if (wait != nullptr)
          paragraph(wait->story());
        if (!flying.empty())
          paragraph("In flight after it, at most: " + flying + '.', palette().dim);
      });
  }

  const Sheet &sheet_;
  const Strip &strip_;
  Side side_;
  const Waits &waits_;
  std::optional<Row> selected_;
};

class WaitsColumn : public ColumnView {
public:
  bool hasContent(const PassView &view) const override { return !view.waits().list.empty(); }

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    const UseFont font(Font::Small);
    WaitsPicture(sheet, strip).drawHeader();
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    if (!sheet.ranges.empty())
      WaitsPicture(sheet, strip).drawRows();
  }
};

} // namespace

std::unique_ptr<ColumnView> makeWaitsColumn() { return std::make_unique<WaitsColumn>(); }

} // namespace mirscope::gui
