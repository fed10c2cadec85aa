#include "analysis/compare/run_compare.h"
#include "analysis/figures/printed_costs.h"
#include "gui/panels/compare_code.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

namespace mirscope::gui {
namespace {

/// One function in two runs. A is always the earlier run, whichever the user is in.
struct Pairing {
  Generation generation{};
  RunIndex runA{};
  FunctionIndex a{};
  RunIndex runB{};
  FunctionIndex b{};

  bool operator==(const Pairing &) const = default;
};

struct Compared {
  FunctionComparison function;
  Costs endA;
  Costs endB;
};

class ComparePanel : public Panel {
public:
  explicit ComparePanel(App &app) : app_(app) {
    app.commands.add({.id = "compare.parting",
                      .title = "Go to where the runs part",
                      .menu = Menu::Go,
                      .keys = {"D"},
                      .run = [this] { showParting(); },
                      .enabled = [this] { return app_.trace().runs.size() > 1; }});
  }

  std::string title() const override { return "Compare"; }

  void update() override {
    if (std::exchange(generation_, app_.document.generation()) != app_.document.generation()) {
      other_.reset();
      asText_ = wantsParting_ = false;
    }
    const Compared *compared = wantsParting_ && app_.hasPass() ? current() : nullptr;
    if (compared == nullptr)
      return;
    wantsParting_ = false;
    if (const std::optional<std::size_t> row = compared->function.parting)
      goTo(compared->function, *row);
  }

  bool wantsMainArea() const override {
    return asText_ && app_.settings.panel == "compare" && pairing();
  }

  void drawMain() override {
    const Compared *compared = current();
    if (compared == nullptr)
      return pending(compared_.error());
    const Pairing runs = *pairing();
    const PassPair &row = compared->function.passes[currentRow(compared->function)];
    code_.draw(app_, {runs.runA, runs.a, row.a, {}}, {runs.runB, runs.b, row.b, {}});
  }

  void draw() override {
    drawFlags();
    if (app_.trace().runs.size() > 1)
      drawRuns();
    drawBaseline();
  }

private:
  RunIndex otherRun() const {
    for (const std::optional<RunIndex> &run : {app_.navigation.beside(), other_})
      if (run && run != app_.position().run && indexOf(*run) < app_.trace().runs.size())
        return *run;
    return idAt<RunIndex>(app_.position().run == RunIndex{} ? app_.trace().runs.size() - 1 : 0);
  }

  std::optional<Pairing> pairing() const {
    const Position here = app_.position();
    const std::optional<Position> there = counterpart(app_.trace(), here, otherRun());
    if (!there || there->run == here.run)
      return std::nullopt;
    const auto [a, b] = std::minmax(here, *there);
    return Pairing{app_.document.generation(), a.run, a.function, b.run, b.function};
  }

  const Compared *current() {
    const std::optional<Pairing> runs = pairing();
    if (!runs)
      return nullptr;
    return compared_.get(app_.jobs, {app_.document.revision(), *runs},
                         [trace = app_.document.share(), runs](const std::stop_token &stop) {
                           const Run &a = trace->run(runs->runA);
                           const Run &b = trace->run(runs->runB);
                           return Compared{compareFunctions(a, runs->a, b, runs->b, stop),
                                           findFinalCosts(a, runs->a, readPrintedCosts(a)),
                                           findFinalCosts(b, runs->b, readPrintedCosts(b))};
                         });
  }

  PassIndex ownPass(const PassPair &row) const {
    return app_.position().run == pairing()->runA ? row.a : row.b;
  }

  /// Several rows have one pass of this run where the other run has passes of its own.
  std::size_t currentRow(const FunctionComparison &function) const {
    const std::vector<PassPair> &rows = function.passes;
    if (row_ < rows.size() && ownPass(rows[row_]) == app_.position().pass)
      return row_;
    const auto row = std::ranges::lower_bound(
        rows, app_.position().pass, {}, [this](const PassPair &each) { return ownPass(each); });
    return std::min<std::size_t>(row - rows.begin(), rows.size() - 1);
  }

  void goTo(const FunctionComparison &function, std::size_t row) {
    row_ = row;
    const Pairing runs = *pairing();
    Position own{runs.runA, runs.a, function.passes[row].a};
    Position other{runs.runB, runs.b, function.passes[row].b};
    if (own.run != app_.position().run)
      std::swap(own, other);
    const auto hasMachineCode = [&](const Position &at) {
      return app_.trace().run(at.run).function(at.function).pass(at.pass).givesMir();
    };
    // A pass that only the other run has is seen from that run.
    if (counterpart(app_.trace(), own, other.run) != other &&
        counterpart(app_.trace(), other, own.run) == own)
      std::swap(own, other);
    asText_ = !hasMachineCode(own) || !hasMachineCode(other) ||
              counterpart(app_.trace(), own, other.run) != other;
    app_.commands.defer([this, own, other] {
      app_.navigation.go(own);
      app_.navigation.setBeside(other.run);
    });
  }

  void showParting() {
    app_.host.showPanel("compare");
    wantsParting_ = true;
  }

  void runWithFlags() {
    Request request = app_.document.requestFor(app_.position().run);

    std::istringstream words(flags_);
    request.flags->insert(request.flags->end(), std::istream_iterator<std::string>(words), {});
    app_.document.addRun(std::move(request), [this](RunIndex run) {
      other_ = run;
      app_.navigation.setBeside(run);
      showParting();
    });
  }

  void drawFlags() {
    if (app_.run().header.input.content.empty())
      return paragraph("A log holds no input to run again with other flags.", palette().dim);
    ImGui::AlignTextToFramePadding();
    label("Run again, adding", palette().dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - px(190), px(80)));
    const bool entered = textField("##flags", flags_, "llc flags, such as -mcpu=gfx942",
                                   ImGuiInputTextFlags_EnterReturnsTrue);
    landmark("compare:flags", plus(ImGui::GetItemRectMin(), {px(20), px(8)}));
    ImGui::SameLine();
    const bool ready = !app_.document.loading();
    if (button("Run", ready) || (entered && ready))
      app_.commands.defer([this] { runWithFlags(); });
    ImGui::SameLine();
    if (button("Edit all flags…"))
      app_.commands.request("run.flags");
  }

  void drawRunChoice() {
    for (std::size_t i = 0; app_.trace().runs.size() > 2 && i < app_.trace().runs.size(); ++i) {
      const auto run = idAt<RunIndex>(i);
      if (run == app_.position().run)
        continue;
      ImGui::SameLine();
      if (chip("against " + runName(app_.trace(), run), run == otherRun())) {
        other_ = run;
        if (app_.navigation.beside())
          app_.navigation.setBeside(run);
      }
    }
  }

  void drawViewChoice() {
    const bool beside = app_.navigation.beside().has_value();
    if (chip("Shared rows", beside && !asText_)) {
      app_.navigation.setBeside(beside && !asText_ ? std::nullopt : std::optional(otherRun()));
      asText_ = false;
    }
    ImGui::SameLine();
    if (chip("Text diff", asText_))
      asText_ = !asText_;
    drawRunChoice();
  }

  void drawRuns() {
    drawViewChoice();
    if (!pairing())
      return paragraph("The other run lacks this function.", palette().dim);
    const Compared *compared = current();
    if (compared == nullptr)
      return pending(compared_.error());
    const FunctionComparison &function = compared->function;
    ImGui::SameLine();
    if (!function.parting)
      label(function.verdict);
    else if (link(function.verdict))
      goTo(function, *function.parting);
    drawSide("A", pairing()->runA);
    drawSide("B", pairing()->runB);
    std::vector<std::string> changes;
    for (const CostRow &row : costTable)
      if (worsening(row.cost, compared->endA, compared->endB) != 0)
        changes.push_back(fmt::format("{} → {} {}", *compared->endA[row.cost],
                                      *compared->endB[row.cost], row.name));
    paragraph(changes.empty()
                  ? "No figure differs at the end."
                  : fmt::format("At the end, from A to B: {}", fmt::join(changes, ", ")));
  }

  void drawSide(std::string_view side, RunIndex index) const {
    const Run &run = app_.trace().run(index);
    paragraph(fmt::format("{} is {}: {} · {}", side, runName(app_.trace(), index),
                          fmt::join(run.header.flags, " "), run.header.compiler.describe()),
              palette().dim);
    if (!run.outcome.message.empty())
      paragraph(run.outcome.message, palette().error);
  }

  void drawBaseline() {
    const FunctionTrace &function = app_.function();
    std::optional<PassIndex> baseline = app_.navigation.baseline();
    if (baseline && !app_.trace().contains(app_.at(*baseline)))
      baseline.reset();
    ImGui::AlignTextToFramePadding();
    label(fmt::format("In this run, show {} against", function.label(app_.position().pass)),
          palette().dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(px(240));
    constexpr const char *previous = "the pass before it";
    if (!ImGui::BeginCombo("##baseline", baseline ? function.label(*baseline).c_str() : previous))
      return;
    if (ImGui::Selectable(previous, !baseline))
      app_.navigation.setBaseline(std::nullopt);
    for (std::size_t i = 0; i < function.passes.size(); ++i) {
      const auto pass = idAt<PassIndex>(i);
      const PassRun &run = function.pass(pass);
      if ((i > 0 && !run.changed) || !commonForm(run, app_.pass()))
        continue;
      ImGui::PushID(static_cast<int>(i));
      if (ImGui::Selectable(function.label(pass).c_str(), baseline == pass)) {
        app_.navigation.setBaseline(pass);
        asText_ = false;
      }
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }

  App &app_;
  Generation generation_{};
  std::string flags_;
  std::optional<RunIndex> other_;
  bool asText_ = false;
  bool wantsParting_ = false;
  /// The row of the comparison that the user last went to.
  std::size_t row_ = 0;
  Async<std::pair<Revision, Pairing>, Compared> compared_;
  ComparedCode code_;
};

} // namespace

std::unique_ptr<Panel> makeComparePanel(App &app) { return std::make_unique<ComparePanel>(app); }

} // namespace mirscope::gui
