#include "gui/panels/panel.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace mirscope::gui {
namespace {

struct Chart {
  const Metrics &metrics;
  const Diagnosis &diagnosis;
  /// One for each column.
  const std::vector<PassIndex> &passes;

  const PassMetrics &column(std::size_t index) const {
    return metrics.passes[indexOf(passes[index])];
  }
  /// The column that shows the state after `pass`.
  std::optional<std::size_t> columnOf(PassIndex pass) const {
    const auto next = std::ranges::upper_bound(passes, pass);
    return next == passes.begin() ? std::nullopt : std::optional(next - passes.begin() - 1);
  }
  unsigned highest(Metric metric) const {
    unsigned most = 0;
    for (const PassMetrics &figures : metrics.passes)
      most = std::max(most, figures[metric].value_or(0));
    return most;
  }
};

ImU32 colourOf(Metric metric) {
  const Palette &colours = palette();
  const std::array<ImU32, allMetrics.size()> all{colours.sgpr,  colours.vgpr,   colours.agpr,
                                                 colours.moved, colours.exec,   colours.dim,
                                                 colours.stack, colours.changed};
  return all.at(indexOf(metric));
}

std::string figureText(const PassMetrics &figures, Metric metric) {
  if (!figures[metric])
    return "?";
  if (metric != Metric::Waves)
    return std::to_string(*figures[metric]);
  const std::string_view estimate = figures.occupancy && figures.occupancy->estimated ? "~" : "";
  return fmt::format("{}{}", figures.isUpperBound() ? "≤" : estimate, *figures[metric]);
}

/// A strip of the chart, with a scale of its own.
struct Plot {
  ImVec2 at;
  ImVec2 size;
  std::size_t columns = 1;
  unsigned top = 1;

  /// Of the left edge.
  float x(std::size_t column) const {
    return at.x + (size.x * static_cast<float>(column) / static_cast<float>(columns));
  }
  float middle(std::size_t column) const { return (x(column) + x(column + 1)) / 2; }
  float y(unsigned value) const {
    return at.y + size.y - (size.y * static_cast<float>(value) / static_cast<float>(top));
  }
};

/// Steps, as a figure holds until the next pass. What is unknown is a gap.
void drawSeries(const Chart &chart, Metric metric, const Plot &plot) {
  ImDrawList *list = ImGui::GetWindowDrawList();
  const ImU32 colour = colourOf(metric);
  const float half = static_cast<float>(px(2)) / 2;
  std::optional<unsigned> last;
  for (std::size_t i = 0; i < chart.passes.size(); ++i) {
    const std::optional<unsigned> value = chart.column(i)[metric];
    if (value) {
      const float y = plot.y(*value);
      const float from = plot.y(last.value_or(*value));
      list->AddRectFilled({plot.x(i), y}, {plot.x(i + 1), plot.y(0)}, fade(colour, 0.1F));
      list->AddRectFilled({plot.x(i), y - half}, {plot.x(i + 1), y + half}, colour);
      list->AddRectFilled({plot.x(i) - half, std::min(y, from) - half},
                          {plot.x(i) + half, std::max(y, from) + half}, colour);
    }
    last = value;
  }
  if (const std::optional<Jump> jump = chart.metrics.biggestJump(metric))
    list->AddCircleFilled({plot.middle(*chart.columnOf(jump->pass)), plot.y(jump->to)}, px(3),
                          colour);
}

class ChartPanel : public Panel {
public:
  explicit ChartPanel(App &app) : app_(app) {
    app.commands.add({.id = "peak.jump",
                      .title = "Go to the pass that took the pressure over the limit",
                      .menu = Menu::Go,
                      .keys = {"Shift+F4"},
                      .run = [this] { wantsJump_ = true; }});
  }

  void update() override {
    const Figures::OfFunction *figures =
        wantsJump_ && app_.hasPass() ? app_.currentFigures() : nullptr;
    if (figures == nullptr)
      return;
    wantsJump_ = false;
    if (const std::optional<PassIndex> pass = figures->diagnosis.since)
      app_.commands.defer([this, at = app_.at(*pass)] { app_.navigation.go(at); });
    else
      app_.messages.inform("No pass is to blame. " + figures->diagnosis.sentence);
  }

  void draw() override {
    const Figures::OfFunction *figures = app_.currentFigures();
    heading("ACROSS PASSES");
    if (figures == nullptr)
      return pending(app_.figures.error());
    if (figures->changes.empty())
      return paragraph("There are no figures until the function has MIR.", palette().dim);
    const UseFont font(Font::Small);
    const Diagnosis &diagnosis = figures->diagnosis;
    ImGui::SameLine();
    label("in dwords, but for waves", palette().dim);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const unsigned lines = textWidth(diagnosis.sentence) > width ? 2 : 1;
    drawWrapped(at, width, lines, diagnosis.isTrouble() ? palette().warning : palette().text,
                diagnosis.sentence);
    if (ImGui::InvisibleButton("answer", {std::max(width, 1.0F),
                                          static_cast<float>(lines) * ImGui::GetTextLineHeight()}))
      app_.commands.request(diagnosis.since ? "peak.jump" : "peak.go");
    tooltip(diagnosis.sentence);
    drawPlots({figures->metrics, diagnosis, figures->changes});
  }

private:
  void drawLegend(const Chart &chart, Metric metric, ImVec2 at, float width) const {
    constexpr std::array<std::string_view, allMetrics.size()> names{
        "SGPRs", "VGPRs", "AGPRs", "AV", "waves", "copied", "spilled", "cross-bank"};
    drawText(at, colourOf(metric), names.at(indexOf(metric)));
    if (const std::optional<std::size_t> column = chart.columnOf(app_.position().pass)) {
      const std::string figure = figureText(chart.column(*column), metric);
      drawText(plus(at, {width - textWidth(figure) - px(8), 0}), palette().text, figure);
    }
  }

  void drawPressure(const Chart &chart, Plot plot, float legend) const {
    std::vector<Metric> series{Metric::Vgprs};
    for (const Metric metric : {Metric::Agprs, Metric::Avs, Metric::Sgprs})
      if (chart.highest(metric) > 0)
        series.push_back(metric);
    ImVec2 at = plus(plot.at, {-legend, 0});
    for (const Metric metric : series) {
      plot.top = std::max(plot.top, chart.highest(metric));
      drawLegend(chart, metric, at, legend);
      at.y += std::min(ImGui::GetTextLineHeightWithSpacing(),
                       plot.size.y / static_cast<float>(series.size()));
    }
    if (const auto limit = app_.function().info.subtarget.vgprLimit; limit && *limit <= plot.top) {
      const ImVec2 left{plot.x(0), plot.y(*limit)};
      ImGui::GetWindowDrawList()->AddLine(left, plus(left, {plot.size.x, 0}),
                                          fade(palette().error, 0.6F));
      const std::string text = fmt::format("VGPR limit {}", *limit);
      const bool above = left.y - plot.at.y > ImGui::GetTextLineHeightWithSpacing();
      drawText(plus(left, {plot.size.x - textWidth(text),
                           above ? -ImGui::GetTextLineHeight() - px(3) : px(2)}),
               palette().error, text);
    }
    for (const Metric metric : std::views::reverse(series))
      drawSeries(chart, metric, plot);
  }

  void drawPlots(const Chart &chart) {
    const float legend = textWidth("cross-bank 0000") + px(12);
    const float line = ImGui::GetTextLineHeight();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    // Where the panels are low, the strips give way to the pressure, the last first.
    std::vector strips{Metric::Waves, Metric::Spills, Metric::Copies, Metric::LoopCrossings};
    strips.resize(static_cast<std::size_t>(std::clamp(((room.y - px(16)) / line) - 3, 0.0F, 4.0F)));
    const Plot whole{plus(ImGui::GetCursorScreenPos(), {legend, px(9)}),
                     {std::max(room.x - legend, 1.0F),
                      std::max(room.y - px(12) - ImGui::GetStyle().ItemSpacing.y, line)},
                     chart.passes.size()};
    const float strip = std::max(line, whole.size.y / 8);
    Plot plot = whole;
    plot.size.y -= strip * static_cast<float>(strips.size());
    drawMarks(chart, whole);
    drawPressure(chart, plot, legend);
    for (const Metric metric : strips) {
      plot.at.y += plot.size.y + px(5);
      plot.size.y = strip - px(5);
      plot.top = std::max(chart.highest(metric), 1U);
      drawLegend(chart, metric, plus(plot.at, {-legend, (plot.size.y - line) / 2}), legend);
      drawSeries(chart, metric, plot);
    }
    ImGui::SetCursorScreenPos(whole.at);
    const bool clicked = ImGui::InvisibleButton("plots", whole.size);
    if (ImGui::IsItemHovered())
      pointAt(chart, whole, clicked);
  }

  void drawMarks(const Chart &chart, const Plot &whole) const {
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (const std::optional<std::size_t> column = chart.columnOf(app_.position().pass))
      list->AddRectFilled({whole.x(*column), whole.at.y}, {whole.x(*column + 1), whole.y(0)},
                          palette().selected);
    if (const std::optional<PassIndex> since = chart.diagnosis.since) {
      const ImVec2 tip{whole.middle(*chart.columnOf(*since)), whole.at.y - px(2)};
      list->AddTriangleFilled(tip, plus(tip, {-px(5), -px(7)}), plus(tip, {px(5), -px(7)}),
                              palette().warning);
      list->AddLine(tip, {tip.x, whole.y(0)}, fade(palette().warning, 0.5F));
      landmark("chart:jump", plus(tip, {0, whole.size.y / 2}));
    }
  }

  void pointAt(const Chart &chart, const Plot &whole, bool clicked) {
    const float share = std::max((ImGui::GetMousePos().x - whole.at.x) / whole.size.x, 0.0F);
    const std::size_t column = std::min(
        static_cast<std::size_t>(share * static_cast<float>(whole.columns)), whole.columns - 1);
    ImGui::GetWindowDrawList()->AddRect({whole.x(column), whole.at.y},
                                        {whole.x(column + 1), whole.y(0)}, palette().dim);
    showTooltip([&] {
      label(app_.function().label(chart.passes[column]));
      for (const Metric metric : allMetrics) {
        const std::string now = figureText(chart.column(column), metric);
        const std::string was = column > 0 ? figureText(chart.column(column - 1), metric) : now;
        label(fmt::format("{} {}", metricName(metric), was == now ? now : was + " → " + now),
              colourOf(metric));
      }
    });
    if (clicked)
      app_.navigation.go(app_.at(chart.passes[column]));
  }

  App &app_;
  bool wantsJump_ = false;
};

} // namespace

std::unique_ptr<Panel> makeChartPanel(App &app) { return std::make_unique<ChartPanel>(app); }

} // namespace mirscope::gui
