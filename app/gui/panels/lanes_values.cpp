#include "gui/panels/lanes_values.h"

#include "gui/panels/lanes_strip.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/hash.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::gui {
namespace {

float stripStart() { return px(128); }

/// Equal values get equal colours, on both sides.
ImU32 colourOf(const LaneNumber &number) {
  const Palette &colours = palette();
  const std::array choices{colours.vgpr, colours.sgpr, colours.stack,
                           colours.agpr, colours.exec, colours.warning};
  return number.isUndefined() ? colours.dim : choices.at(mix(number.bits, 0) % choices.size());
}

/// A word, and what it means.
std::pair<std::string_view, std::string_view> caveatOf(const LaneNumber &number) {
  constexpr auto caveats = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"", ""},
       {"stand-in", "This only tells values apart. The GPU would hold another number."},
       {"may differ", "Floats, a race or poison allow another value here."},
       {"in the frame", "This depends on where the stack lies, which the simulator chose."}});
  return caveats.at(number.isUndefined() ? 0 : indexOf(number.quality));
}

class SideDrawing {
public:
  SideDrawing(App &app, const WaveReplay &replay, PassSide side, LaneView &view)
      : app_(app), replay_(replay), listing_(replay.listing(side)), side_(side), view_(view) {}

  void drawInstruction(const std::optional<WaveMoment::Run> &run) {
    const std::string name = side_ == PassSide::Before ? "Before" : "After";
    label(run ? name + ", " + listing_.block(listing_.blockOf(run->row)).name() : name,
          palette().dim);
    ImGui::SameLine(stripStart());
    if (!run)
      return label("runs nothing here", palette().faint);
    if (const auto selection = mirText(app_, listing_, run->row))
      app_.navigation.select(*selection);
    label("EXEC", palette().dim);
    const LaneFill fill{run->exec, palette().accent, "on"};
    strip({&fill, 1}, "off");
  }

  void drawRegister(const LaneValues &values) {
    constexpr std::array<std::string_view, 3> verbs{"reads", "writes", "holds"};
    label(verbs.at(indexOf(values.role)), palette().dim);
    ImGui::SameLine(0, px(5));
    regLink(app_, listing_, values.reg);
    if (values.isVector && values.sources.size() > 1) {
      std::vector<LaneFill> fills;
      fills.reserve(values.sources.size());
      for (const LaneSource &source : values.sources)
        fills.push_back({source.lanes, colourOf(source.number),
                         fmt::format("{} {}\n{}", source.number.text(view_.style),
                                     caveatOf(source.number).first, source.origin),
                         source.number.isUndefined()});
      strip(fills, "");
    }
    for (const LaneSource &source : values.sources)
      if (isShown(source.lanes)) {
        beginLine(source.lanes, values.sources.size() > 1);
        drawSource(source);
      }
    if (values.differing != 0) {
      ImGui::Dummy({0, 0});
      ImGui::SameLine(stripStart());
      paragraph("≠ before" + (values.isVector ? " in lanes " + laneRanges(values.differing) : ""),
                palette().error);
    }
  }

  void drawAccess(const LaneAccess &access) {
    if (!isShown(access.lanes))
      return;
    label(fmt::format("{} {}", access.isStore ? "stores" : "loads", counted(access.bytes, "byte")),
          palette().dim);
    ImGui::SameLine(stripStart());
    const UseFont font(Font::Small);
    const std::string place =
        access.place + (view_.showsAllLanes ? ", in lanes " + laneRanges(access.lanes) : "");
    label(elide(replaceAll(place, " memory at", ""), ImGui::GetContentRegionAvail().x));
    tooltip(place);
  }

  std::optional<MomentIndex> wanted;

private:
  bool isShown(LaneMask lanes) const {
    return view_.showsAllLanes || ((lanes >> view_.lane) & 1U) != 0;
  }

  void strip(std::span<const LaneFill> fills, std::string_view offMeaning) {
    ImGui::SameLine(stripStart());
    view_.lane = laneStrip(fills, replay_.waveSize(), ImGui::GetContentRegionAvail().x, offMeaning,
                           view_.lane)
                     .value_or(view_.lane);
  }

  void beginLine(LaneMask lanes, bool hasOthers) const {
    if (hasOthers) {
      const UseFont font(Font::Small);
      ImGui::Dummy({0, 0});
      ImGui::SameLine(px(16));
      label(elide(view_.showsAllLanes ? laneRanges(lanes) : fmt::format("lane {}", view_.lane),
                  stripStart() - px(22)),
            palette().dim);
      tooltip("The same in lanes " + laneRanges(lanes));
    }
    ImGui::SameLine(stripStart());
  }

  void drawSource(const LaneSource &source) {
    const auto [caveat, meaning] = caveatOf(source.number);
    if (!source.number.isUndefined()) {
      code(source.number.text(view_.style),
           source.number.quality == LaneNumber::Quality::StandIn ? palette().dim : 0);
      ImGui::SameLine(0, px(8));
    }
    const UseFont font(Font::Small);
    if (!caveat.empty()) {
      label(caveat, palette().warning);
      tooltip(meaning);
      ImGui::SameLine(0, px(8));
    }
    const std::string text = elide(source.origin, ImGui::GetContentRegionAvail().x);
    if (!source.written)
      label(text, palette().dim);
    else if (link(text))
      wanted = source.written;
    tooltip(
        fmt::format("This is {}.{}", source.origin,
                    source.written ? " Click to go to where it was put in this register." : ""));
  }

  App &app_;
  const WaveReplay &replay_;
  const Listing &listing_;
  PassSide side_;
  LaneView &view_;
};

} // namespace

std::optional<MomentIndex> drawLaneSide(App &app, const WaveReplay &replay, MomentIndex moment,
                                        PassSide side, const SideValues *values, LaneView &view) {
  SideDrawing drawing(app, replay, side, view);
  drawing.drawInstruction(replay.moments()[indexOf(moment)].on(side));
  if (values != nullptr) {
    for (const LaneValues &each : values->registers)
      drawing.drawRegister(each);
    for (const LaneAccess &access : values->accesses)
      drawing.drawAccess(access);
  }
  return drawing.wanted;
}

} // namespace mirscope::gui
