// A debugger for the simulated wave: before beside after, one instruction at a time.
#include "check/lanes.h"
#include "gui/panels/lanes_strip.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

using ReplayRef = std::shared_ptr<const WaveReplay>;
using BothSides = std::array<std::vector<LaneValues>, 2>;

/// Equal values get equal colours, on both sides.
ImU32 standInColour(const LaneSource &source) {
  const Palette &colours = palette();
  const std::array choices{colours.vgpr, colours.sgpr, colours.stack,
                           colours.agpr, colours.exec, colours.warning};
  return source.standIn ? choices.at(*source.standIn % choices.size()) : colours.dim;
}

class LanesPanel : public Panel {
public:
  explicit LanesPanel(App &app) : app_(app) {
    for (const bool forward : {true, false})
      app.commands.add(
          {.id = forward ? "lanes.forward" : "lanes.back",
           .title = forward ? "Step the simulated wave forward" : "Step the simulated wave back",
           .menu = Menu::Step,
           .keys = {forward ? "." : ","},
           .run = [this, forward] {
             app_.host.showPanel("lanes");
             pendingSteps_ += forward ? 1 : -1;
           }});
  }

  std::string title() const override { return "Lanes"; }

  void draw() override {
    const WaveKey key = currentKey();
    const ReplayRef *found =
        waves_.get(app_.jobs, key, [trace = app_.document.share(), key](const std::stop_token &) {
          return std::make_shared<const WaveReplay>(trace->run(key.position.run), key.position,
                                                    key.seed);
        });
    if (found == nullptr) {
      pendingSteps_ = 0;
      return waves_.error().empty() ? pending() : paragraph(waves_.error(), palette().dim);
    }
    if (replay_ != *found)
      start(*found);
    if (replay_->moments().empty())
      return paragraph("No instruction of this function reads or writes a value.", palette().dim);
    followSelection();
    drawControls(key.seed);
    if (pendingSteps_ != 0)
      goTo(static_cast<std::ptrdiff_t>(indexOf(moment_)) + std::exchange(pendingSteps_, 0));
    drawSides();
  }

private:
  struct WaveKey {
    Generation generation{};
    Position position;
    unsigned seed = 0;

    bool operator==(const WaveKey &) const = default;
  };
  using MomentKey = std::tuple<ReplayRef, MomentIndex, std::optional<Reg>>;

  /// The seed of the pass's witness, until the user picks another.
  WaveKey currentKey() const {
    WaveKey key{app_.document.generation(), app_.at(app_.position().pass)};
    const PassCheck *check = app_.findings.of(key.position.run).report.find(key.position);
    if (chosen_ && chosen_->generation == key.generation && chosen_->position == key.position)
      key.seed = chosen_->seed;
    else if (check != nullptr && !check->findings.empty() && check->findings.front().witness)
      key.seed = check->findings.front().witness->seed;
    return key;
  }

  void start(const ReplayRef &replay) {
    replay_ = replay;
    followed_ = app_.selection().instr;
    const auto fault = replay->fault();
    const auto selected = followed_ ? replay->find(*followed_) : std::nullopt;
    const bool faultIsSelected = fault && followed_ && instrAt(*fault) == followed_;
    moment_ = selected && !faultIsSelected ? *selected : fault.value_or(MomentIndex{});
  }

  InstrId instrAt(MomentIndex index) const {
    const WaveMoment &moment = replay_->moments()[indexOf(index)];
    const PassSide side = moment.on(PassSide::After) ? PassSide::After : PassSide::Before;
    return replay_->listing(side).instr(moment.on(side)->row)->id();
  }

  void followSelection() {
    const std::optional<InstrId> selected = app_.selection().instr;
    if (std::exchange(followed_, selected) == selected || !selected || instrAt(moment_) == selected)
      return;
    moment_ = replay_->find(*selected, moment_).value_or(moment_);
  }

  void goTo(std::ptrdiff_t index) {
    const auto last = static_cast<std::ptrdiff_t>(replay_->moments().size()) - 1;
    moment_ = idAt<MomentIndex>(std::clamp<std::ptrdiff_t>(index, 0, last));
    app_.navigation.select({instrAt(moment_), app_.selection().reg});
  }

  void drawControls(unsigned seed) {
    const std::size_t count = replay_->moments().size();
    const auto move = [&](std::string_view text, std::optional<std::size_t> target,
                          std::string_view help) {
      if (button(text, target && *target < count && *target != indexOf(moment_)))
        goTo(static_cast<std::ptrdiff_t>(*target));
      tooltip(help);
      ImGui::SameLine();
    };
    move("Start", 0, "Go to the launch of the wave");
    move("← Back", indexOf(moment_) - 1, "One instruction back (comma)");
    move("Forward →", indexOf(moment_) + 1, "One instruction forward (full stop)");
    move("Next run", indexOf(replay_->find(instrAt(moment_), moment_).value_or(moment_)),
         "Go to the next time that this instruction runs");
    if (replay_->fault())
      move("To the fault", indexOf(*replay_->fault()), "Go to where this wave goes wrong");
    for (const bool next : {false, true}) {
      if (button(next ? "Seed +" : "Seed −", next || seed > 0)) {
        chosen_ = currentKey();
        chosen_->seed = next ? seed + 1 : seed - 1;
      }
      tooltip("A seed sets which lanes are on, their inputs, and so the path");
      ImGui::SameLine();
    }
    label(fmt::format("Instruction {} of {}, seed {}", indexOf(moment_) + 1, count, seed));
    label("Values are symbolic stand-ins, not the GPU's arithmetic.", palette().dim);
    const auto &selected = app_.selection().instr;
    ImGui::SameLine();
    if (selected && selected != instrAt(moment_) && !replay_->find(*selected))
      label("This wave does not run the selected instruction.", palette().warning);
    else if (indexOf(moment_) + 1 == count)
      label(fmt::format("Here the wave {}.", replay_->ending(PassSide::After)), palette().dim);
    else
      ImGui::NewLine();
  }

  void drawSides() {
    const MomentKey key{replay_, moment_, app_.selection().reg};
    const BothSides *values = values_.get(app_.jobs, key, [key](const std::stop_token &) {
      const auto &[replay, moment, watched] = key;
      return BothSides{replay->inspect(moment, PassSide::Before, watched),
                       replay->inspect(moment, PassSide::After, watched)};
    });
    const WaveMoment &moment = replay_->moments()[indexOf(moment_)];
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
    const ImVec2 size((room.x - spacing.x) / 2, std::max(room.y - (3 * spacing.y), px(40)));
    for (const PassSide side : {PassSide::Before, PassSide::After}) {
      if (side == PassSide::After)
        ImGui::SameLine();
      child(side == PassSide::Before ? "before" : "after", size, [&] {
        drawInstruction(side, moment.on(side));
        for (std::size_t i = 0; values != nullptr && i < values->at(indexOf(side)).size(); ++i)
          drawValues(side, values->at(indexOf(side))[i]);
      });
    }
  }

  static float stripStart() { return px(128); }

  void drawInstruction(PassSide side, const std::optional<WaveMoment::Run> &run) {
    const Listing &listing = replay_->listing(side);
    const std::string name = side == PassSide::Before ? "Before" : "After";
    label(run ? name + ", " + listing.block(listing.blockOf(run->row)).name() : name,
          palette().dim);
    ImGui::SameLine(stripStart());
    if (!run)
      return label("runs nothing here", palette().faint);
    if (const auto selection = mirText(app_, listing, run->row))
      app_.navigation.select(*selection);
    label("EXEC", palette().dim);
    ImGui::SameLine(stripStart());
    const LaneFill fill{run->exec, palette().accent, "on"};
    laneStrip({&fill, 1}, replay_->waveSize(), ImGui::GetContentRegionAvail().x, "off");
  }

  void drawValues(PassSide side, const LaneValues &values) {
    constexpr std::array<std::string_view, 3> verbs{"reads", "writes", "holds"};
    label(verbs.at(indexOf(values.role)), palette().dim);
    ImGui::SameLine(0, px(5));
    regLink(app_, replay_->listing(side), values.reg);
    if (values.isVector) {
      std::vector<LaneFill> fills;
      fills.reserve(values.sources.size());
      for (const LaneSource &source : values.sources)
        fills.push_back({source.lanes, standInColour(source), source.origin, !source.standIn});
      ImGui::SameLine(stripStart());
      laneStrip(fills, replay_->waveSize(), ImGui::GetContentRegionAvail().x, "");
    }
    for (const LaneSource &source : values.sources) {
      if (values.isVector)
        ImGui::Dummy({0, 0});
      ImGui::SameLine(values.isVector ? px(16) : stripStart());
      drawSource(source, values.isVector);
    }
    if (values.differing != 0) {
      ImGui::Dummy({0, 0});
      ImGui::SameLine(stripStart());
      paragraph("≠ before" + (values.isVector ? " in lanes " + laneRanges(values.differing) : ""),
                palette().error);
    }
  }

  void drawSource(const LaneSource &source, bool hasLanes) {
    const UseFont font(Font::Small);
    if (hasLanes) {
      label(elide(laneRanges(source.lanes), stripStart() - px(22)), standInColour(source));
      tooltip("Lanes " + laneRanges(source.lanes));
      ImGui::SameLine(stripStart());
    }
    const std::string text = elide(source.origin, ImGui::GetContentRegionAvail().x);
    if (!source.written)
      label(text);
    else if (link(text))
      goTo(static_cast<std::ptrdiff_t>(indexOf(*source.written)));
    tooltip(
        fmt::format("This is {}.{}{}", source.origin,
                    source.standIn ? fmt::format(" Its stand-in is {:#x}.", *source.standIn) : "",
                    source.written ? " Click to go to where it was put in this register." : ""));
  }

  App &app_;
  Async<WaveKey, ReplayRef> waves_;
  Async<MomentKey, BothSides> values_;
  std::optional<WaveKey> chosen_;
  ReplayRef replay_;
  MomentIndex moment_{};
  /// The selection as last seen, to tell a new one.
  std::optional<InstrId> followed_;
  std::ptrdiff_t pendingSteps_ = 0;
};

} // namespace

std::unique_ptr<Panel> makeLanesPanel(App &app) { return std::make_unique<LanesPanel>(app); }

} // namespace mirscope::gui
