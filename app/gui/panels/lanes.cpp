// A debugger for the simulated wave: before beside after, one instruction at a time.
#include "gui/panels/lanes_inputs.h"
#include "gui/panels/panel.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mirscope::gui {
namespace {

using ReplayRef = std::shared_ptr<const WaveReplay>;
using BothSides = std::array<SideValues, 2>;

/// The panel is low, so a read that differs comes first, and then the results. Both sides keep the
/// same order.
void putNewsFirst(BothSides &both) {
  std::vector<LaneValues> &after = both[indexOf(PassSide::After)].registers;
  std::vector<LaneValues> &before = both[indexOf(PassSide::Before)].registers;
  const auto isResult = [](const LaneValues &values) {
    return values.role == LaneValues::Role::Written;
  };
  const auto differing =
      std::ranges::find_if(after, [](const LaneValues &values) { return values.differing != 0; });
  const std::ptrdiff_t index = differing - after.begin();
  const bool areAlike = differing != after.end() && before.size() == after.size();
  for (std::vector<LaneValues> *side : {&before, &after}) {
    if (areAlike)
      std::rotate(side->begin(), side->begin() + index, side->begin() + index + 1);
    std::stable_partition(side->begin() + (areAlike ? 1 : 0), side->end(), isResult);
  }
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
                                                    key.wave);
        });
    if (found == nullptr) {
      pendingSteps_ = 0;
      if (!waves_.error().empty() && !key.wave.isReal && link("Run on real values"))
        choose({key.wave.seed});
      return waves_.error().empty() ? pending() : paragraph(waves_.error(), palette().dim);
    }
    if (replay_ != *found)
      start(*found);
    if (replay_->moments().empty())
      return paragraph("No instruction of this function reads or writes a value.", palette().dim);
    followSelection();
    drawControls();
    drawChoices(key.wave);
    if (pendingSteps_ != 0)
      goTo(static_cast<std::ptrdiff_t>(indexOf(moment_)) + std::exchange(pendingSteps_, 0));
    drawSides();
  }

private:
  struct WaveKey {
    Generation generation{};
    Position position;
    WaveChoice wave;

    bool operator==(const WaveKey &) const = default;
  };
  using MomentKey = std::tuple<ReplayRef, MomentIndex, std::optional<Reg>>;

  const Finding *finding() const {
    const Position position = app_.at(app_.position().pass);
    const PassCheck *check = app_.findings.of(position.run).report.find(position);
    return check != nullptr && !check->findings.empty() ? &check->findings.front() : nullptr;
  }

  const Witness *witness() const {
    const Finding *first = finding();
    return first != nullptr && first->witness ? &*first->witness : nullptr;
  }

  /// A wave cannot tell where it parts from the IR, but the finding can.
  std::optional<MomentIndex> fault() const {
    const bool isWitness =
        witness() != nullptr && witness()->example && currentKey().wave == witness()->example->wave;
    return !replay_->hasBefore() && isWitness ? replay_->find(finding()->instr->id)
                                              : replay_->fault();
  }

  /// The wave of the pass's witness, until the user picks another.
  WaveKey currentKey() const {
    WaveKey key{app_.document.generation(), app_.at(app_.position().pass)};
    if (chosen_ && chosen_->generation == key.generation && chosen_->position == key.position)
      return *chosen_;
    if (const Witness *found = witness())
      key.wave = found->example ? found->example->wave : WaveChoice{found->seed, found->isReal};
    return key;
  }

  void choose(WaveChoice wave) {
    chosen_ = currentKey();
    chosen_->wave = std::move(wave);
  }

  void start(const ReplayRef &replay) {
    replay_ = replay;
    if (const Witness *found = witness();
        found != nullptr && (!chosen_ || *chosen_ != currentKey()))
      view_.lane = found->example ? found->example->lane : std::countr_zero(found->lanes);
    view_.lane %= replay->waveSize();
    followed_ = app_.selection().instr;
    const auto faulty = fault();
    const auto selected = followed_ ? replay->find(*followed_) : std::nullopt;
    const bool faultIsSelected = faulty && followed_ && instrAt(*faulty) == followed_;
    moment_ = selected && !faultIsSelected ? *selected : faulty.value_or(MomentIndex{});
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

  void drawControls() {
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
    if (const auto faulty = fault())
      move("To the fault", indexOf(*faulty), "Go to where this wave goes wrong");
    label(fmt::format("Instruction {} of {}", indexOf(moment_) + 1, count));
    const auto &selected = app_.selection().instr;
    ImGui::SameLine();
    if (selected && selected != instrAt(moment_) && !replay_->find(*selected))
      label("This wave does not run the selected instruction.", palette().warning);
    else if (indexOf(moment_) + 1 == count)
      label(fmt::format("Here the wave {}.", replay_->ending(PassSide::After)), palette().dim);
    else
      ImGui::NewLine();
  }

  void drawChoices(WaveChoice wave) {
    const auto option = [](std::string_view text, bool on, std::string_view help) {
      const bool isClicked = chip(text, on);
      tooltip(help);
      ImGui::SameLine();
      return isClicked;
    };
    constexpr std::array<std::string_view, 3> styles{"hex", "integer", "float"};
    for (std::size_t i = 0; i < styles.size(); ++i)
      if (option(styles.at(i), indexOf(view_.style) == i, "How to show each dword"))
        view_.style = idAt<NumberStyle>(i);
    ImGui::SameLine(0, px(18));
    if (option("all lanes", view_.showsAllLanes,
               "List the value of every lane. Otherwise a click on a strip picks one"))
      view_.showsAllLanes = !view_.showsAllLanes;
    if (option("stand-ins", !wave.isReal,
               "Give each computation a hash for a result, which nothing can mask"))
      choose({wave.seed, !wave.isReal});
    ImGui::SameLine(0, px(18));
    for (const bool next : {false, true}) {
      if (button(next ? "Seed +" : "Seed −", next || wave.seed > 0))
        choose({next ? wave.seed + 1 : wave.seed - 1, wave.isReal});
      tooltip("A seed sets which lanes are on, their inputs, and so the path");
      ImGui::SameLine();
    }
    if (button("Inputs…", wave.isReal))
      inputs_.open(replay_->inputs(view_.lane), view_);
    tooltip("Set the registers and the memory that the wave starts with");
    ImGui::SameLine();
    label(wave.registers.empty() && wave.memory.empty() ? fmt::format("seed {}", wave.seed)
                                                        : "chosen inputs",
          palette().dim);
    if (inputs_.draw(wave))
      choose(wave);
  }

  void drawSides() {
    const MomentKey key{replay_, moment_, app_.selection().reg};
    const BothSides *values = values_.get(app_.jobs, key, [key](const std::stop_token &) {
      const auto &[replay, moment, watched] = key;
      BothSides both;
      for (const PassSide side : {PassSide::Before, PassSide::After})
        both.at(indexOf(side)) = {replay->inspect(moment, side, watched),
                                  replay->accesses(moment, side)};
      putNewsFirst(both);
      return both;
    });
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
    const ImVec2 size(replay_->hasBefore() ? (room.x - spacing.x) / 2 : room.x,
                      std::max(room.y - spacing.y, px(40)));
    for (const PassSide side : {PassSide::Before, PassSide::After}) {
      if (side == PassSide::Before && !replay_->hasBefore())
        continue;
      if (side == PassSide::After && replay_->hasBefore())
        ImGui::SameLine();
      child(side == PassSide::Before ? "before" : "after", size, [&] {
        if (const auto wanted =
                drawLaneSide(app_, *replay_, moment_, side,
                             values != nullptr ? &values->at(indexOf(side)) : nullptr, view_))
          goTo(static_cast<std::ptrdiff_t>(indexOf(*wanted)));
      });
    }
  }

  App &app_;
  Async<WaveKey, ReplayRef> waves_;
  Async<MomentKey, BothSides> values_;
  std::optional<WaveKey> chosen_;
  LaneView view_;
  InputsDialog inputs_;
  ReplayRef replay_;
  MomentIndex moment_{};
  /// The selection as last seen, to tell a new one.
  std::optional<InstrId> followed_;
  std::ptrdiff_t pendingSteps_ = 0;
};

} // namespace

std::unique_ptr<Panel> makeLanesPanel(App &app) { return std::make_unique<LanesPanel>(app); }

} // namespace mirscope::gui
