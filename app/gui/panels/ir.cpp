#include "analysis/compare/ir_diff.h"
#include "analysis/history/history.h"
#include "gui/panels/compare_lines.h"
#include "gui/panels/panel.h"
#include "gui/widgets/widgets.h"

#include <algorithm>

namespace mirscope::gui {
namespace {

/// Takes the place of the listing until there is MIR.
class IrPanel : public Panel {
public:
  explicit IrPanel(App &app) : app_(app) {
    addFindCommands(app, "ir", "the IR", lines_.finder(), [this] { return wantsMainArea(); });
  }

  bool wantsMainArea() const override { return app_.pass().ir && !app_.pass().mir; }

  void drawMain() override {
    const FunctionTrace &function = app_.function();
    const std::optional<PassIndex> baseline = irBaseline();
    const IrRef before =
        baseline ? function.pass(*baseline).ir : function.irBefore(app_.position().pass);
    const IrRef after = app_.pass().ir;
    const TextDiff *diff = diff_.get(app_.jobs, {before, after}, [before, after](const auto &) {
      return findIrDiff(before, after);
    });
    ImGui::AlignTextToFramePadding();
    label(describeIrCounts(before, *after));
    if (diff == nullptr)
      return pending(diff_.error());
    follow(*diff);
    ImGui::SameLine();
    const bool changed = before && before != after;
    const std::string summary = diff->counts.summary();
    if (changed)
      label(summary.empty() ? "only numbering changed" : "lines: " + summary, palette().dim);
    else
      label(before ? "unchanged" : "as it was read", palette().dim);
    lines_.drawControls(*diff);
    const std::string earlier = baseline ? "IR after " + function.label(*baseline) : "IR before";
    lines_.draw(*diff, changed ? earlier : "", "IR after " + function.label(app_.position().pass),
                [this](const TextPair &line) { return isOrigin(line); });
  }

private:
  std::optional<PassIndex> irBaseline() const {
    const std::optional<PassIndex> pass = app_.navigation.baseline();
    const bool usable =
        pass && app_.trace().contains(app_.at(*pass)) && app_.function().pass(*pass).ir;
    return usable ? pass : std::nullopt;
  }

  bool isOrigin(const TextPair &line) const {
    return line.after && std::ranges::count(origins_, *line.after) > 0;
  }

  /// The lines of this IR that the selected instruction was made from.
  std::vector<std::size_t> findOrigins() {
    const std::optional<InstrId> id = app_.selection().instr;
    if (!id)
      return {};
    const Position at = app_.position();
    const auto *history =
        history_.get(app_.jobs, {app_.document.revision(), at.run, at.function, *id},
                     [trace = app_.document.share(), at, id](const std::stop_token &stop) {
                       return findHistory(trace->run(at.run), at.function, at.pass, *id, {}, stop);
                     });
    std::vector<std::size_t> lines;
    if (history != nullptr && *history && (*history)->ir.pass &&
        app_.function().pass(*(*history)->ir.pass).ir == app_.pass().ir)
      for (const IrLine &line : (*history)->ir.lines)
        lines.push_back(line.line);
    return lines;
  }

  void follow(const TextDiff &diff) {
    std::vector<std::size_t> origins = findOrigins();
    if (shown_ == diff_.latest() && origins == origins_)
      return;
    shown_ = diff_.latest();
    origins_ = std::move(origins);
    const auto origin =
        std::ranges::find_if(diff.lines, [this](const TextPair &line) { return isOrigin(line); });
    lines_.reset(diff, origin == diff.lines.end() ? std::nullopt
                                                  : std::optional(origin - diff.lines.begin()));
  }

  App &app_;
  Async<std::pair<IrRef, IrRef>, TextDiff> diff_;
  Async<std::tuple<Revision, RunIndex, FunctionIndex, InstrId>, std::optional<History>> history_;
  std::shared_ptr<const TextDiff> shown_;
  std::vector<std::size_t> origins_;
  ComparedLines lines_;
};

} // namespace

std::unique_ptr<Panel> makeIrPanel(App &app) { return std::make_unique<IrPanel>(app); }

} // namespace mirscope::gui
