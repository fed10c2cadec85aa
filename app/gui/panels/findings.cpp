// What the checker found, each finding as one sentence with its masks, and what it could not check.
#include "gui/panels/lanes_strip.h"
#include "gui/panels/panel.h"
#include "gui/panels/walkthrough_saving.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "load/load.h"
#include "reduce/reduce.h"
#include "support/parallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>

namespace mirscope::gui {
namespace {

void severityBadge(Severity severity) {
  if (severity == Severity::Wrong)
    badge("WRONG", palette().error);
  else
    badge("SUSPICIOUS", palette().warning);
}

class FindingsPanel : public Panel {
public:
  explicit FindingsPanel(App &app) : app_(app) {
    app.commands.add({.id = "job.reduce",
                      .title = "Reduce this finding to a test…",
                      .menu = Menu::Run,
                      .run = [this] { askToReduce(*shownFinding()); },
                      .enabled = [this] { return shownFinding() != nullptr && canReduce(); }});
  }

  std::string title() const override {
    const std::size_t count = app_.hasPass() ? checked().list.size() : 0;
    return count == 0 ? "Findings" : fmt::format("Findings ({})", count);
  }

  void draw() override {
    const Finding *shown = shownFinding();
    if (shown != nullptr)
      drawFinding(*shown);
    drawOthers(shown);
    drawProgress();
    drawCoverage();
  }

private:
  const Findings::OfRun &checked() const { return app_.findings.of(app_.position().run); }

  /// The one that the user went to, or else one of the pass on show, or else the first.
  const Finding *shownFinding() const {
    const Finding *current = app_.findings.current();
    const PassCheck *here = checked().report.find(app_.position());
    if (here != nullptr && !here->findings.empty() &&
        (current == nullptr || current->position != here->position))
      return &here->findings.front();
    if (current != nullptr && current->position.run == app_.position().run)
      return current;
    return checked().list.empty() ? nullptr : checked().list.front();
  }

  bool canReduce() const {
    return !reducing_.running() && !app_.run().header.fix &&
           !app_.run().header.input.content.empty();
  }

  void askToReduce(const Finding &finding) {
    Reduction reduction{.request = app_.document.requestFor(finding.position.run),
                        .pass = finding.pass.numbered(),
                        .jobs = coreCount()};
    reduction.request.function = finding.function;
    const bool isMir = app_.run().header.input.kind == InputKind::Mir;
    app_.host.pickNewFile("Reduce to a test",
                          suggestedStem(app_) + (isMir ? ".reduced.mir" : ".reduced.ll"),
                          [this, reduction](const std::filesystem::path &path) mutable {
                            reduction.output = path;
                            checkOutputs({path}, filesRead(app_.document.request()));
                            startReducing(reduction);
                          });
  }

  void startReducing(const Reduction &reduction) {
    reducing_ = app_.jobs.start("Reducing", [this, reduction](JobContext &job) {
      const std::string result =
          reduce(reduction, {job.stop(), [&](const Progress &progress) { job.report(progress); }});
      job.post([this, result] { app_.messages.inform(result); });
    });
  }

  void drawFinding(const Finding &finding) {
    severityBadge(finding.severity);
    ImGui::SameLine(0, px(10));
    ImGui::BeginGroup();
    if (finding.position.function != app_.position().function)
      paragraph("In another function, " + finding.function + ":", palette().warning);
    paragraph(finding.message);
    if (finding.witness && finding.witness->example)
      paragraph(finding.witness->example->sentence);
    if (!finding.note.empty())
      paragraph(finding.note, palette().dim);
    if (finding.witness)
      drawMasks(*finding.witness);
    if (link(finding.instr && finding.instr->isMir ? "Go to the instruction" : "Go to the pass"))
      goToFinding(app_, finding);
    if (canReduce()) {
      ImGui::SameLine(0, px(18));
      if (link("Reduce to a test…"))
        app_.commands.request("job.reduce");
    }
    if (finding.witness) {
      ImGui::SameLine(0, px(18));
      if (link("Step through this wave")) {
        goToFinding(app_, finding);
        app_.host.showPanel("lanes");
      }
      drawWitness(finding, *finding.witness);
    }
    if (finding.broken)
      drawBrokenRule(finding, *finding.broken);
    ImGui::EndGroup();
    ImGui::Separator();
  }

  static void drawMasks(const Witness &witness) {
    float names = 0;
    for (const WitnessMask &mask : witness.masks)
      names = std::max(names, textWidth(mask.label) + px(16));
    for (const WitnessMask &mask : witness.masks) {
      label(mask.label, palette().dim);
      ImGui::SameLine(std::ceil(names));
      const LaneFill fill{mask.lanes, mask.faulty ? palette().error : palette().accent,
                          mask.faulty ? "wrong" : "on"};
      laneStrip({&fill, 1}, witness.waveSize, ImGui::GetContentRegionAvail().x,
                mask.faulty ? "not affected" : "off");
    }
  }

  static void witnessTerm(std::string_view name) {
    label(name, palette().dim);
    ImGui::SameLine(0, std::max(px(160) - textWidth(name), px(8)));
  }

  void drawSite(std::string_view name, const Finding &finding, const Site &site) {
    witnessTerm(name);
    const UseFont font(Font::Code);
    if (link(elide(site.text, ImGui::GetContentRegionAvail().x)))
      app_.navigation.go(finding.position, {.instr = site.id});
  }

  void drawWitness(const Finding &finding, const Witness &witness) {
    if (witness.read) {
      drawSite("First read that differs", finding, *witness.read);
      witnessTerm("Before the pass");
      paragraph(witness.valueBefore);
      witnessTerm("After the pass");
      paragraph(witness.valueAfter);
    }
    if (witness.effect && (!witness.read || witness.read->id != witness.effect->id))
      drawSite("Reaches", finding, *witness.effect);
    witnessTerm(fmt::format("Path of seed {}", witness.seed));
    paragraph(fmt::format("{}", fmt::join(witness.path, " → ")));
  }

  void drawBrokenRule(const Finding &finding, const BrokenRule &broken) {
    if (broken.producer)
      drawSite("After", finding, *broken.producer);
    witnessTerm("On the path");
    paragraph(fmt::format("{}", fmt::join(broken.path, " → ")));
    witnessTerm("Cured by");
    code(broken.cure);
    witnessTerm("Rule");
    paragraph(fmt::format("{} ({})", broken.rule, broken.source));
  }

  void drawOthers(const Finding *shown) {
    const std::vector<const Finding *> &list = checked().list;
    if (list.size() < 2)
      return;
    heading("ALL FINDINGS");
    visibleRows(list.size(), [&](std::size_t index) {
      const Finding &finding = *list[index];
      if (listRow(&finding == shown))
        goToFinding(app_, finding);
      severityBadge(finding.severity);
      ImGui::SameLine(px(104));
      const FunctionTrace &function = app_.run().function(finding.position.function);
      label(fmt::format("{} on {}", function.label(finding.position.pass), finding.function),
            palette().dim);
      ImGui::SameLine(0, px(12));
      label(elide(finding.message, ImGui::GetContentRegionAvail().x));
    });
    ImGui::Separator();
  }

  void drawProgress() {
    const Findings::OfRun &run = checked();
    const CheckCounts counts = run.report.counts();
    const CheckCounts ir = run.report.irCounts();
    if (!run.complete && (app_.findings.checking() || app_.document.loading())) {
      label(app_.document.loading() ? "The check starts when the recording ends."
                                    : fmt::format("Checking: {} of {} pass runs done.",
                                                  counts.total() + ir.total(), run.total),
            palette().dim);
    } else if (!run.complete) {
      label(fmt::format("The check was stopped after {} pass runs.", counts.total()),
            palette().warning);
      ImGui::SameLine();
      if (link("Check again"))
        app_.commands.defer([this] { app_.findings.restart(); });
    } else if (counts.total() + ir.total() == 0) {
      paragraph("No machine pass changed a function, so there is nothing to check.", palette().dim);
    } else {
      paragraph(fmt::format("{}Of {} pass runs that changed a function, {} checked, {} partly "
                            "checked, {} not checked.",
                            run.list.empty() ? "No pass was shown to change the result. " : "",
                            counts.total(), counts.checked, counts.partlyChecked,
                            counts.notChecked));
      if (ir.total() > 0)
        paragraph(
            fmt::format("IR passes, counted apart: {} checked, {} partly checked, {} not checked.",
                        ir.checked, ir.partlyChecked, ir.notChecked));
      paragraph("The checker runs the code before and after each pass on simulated waves. A clean "
                "result is not a proof.",
                palette().dim);
    }
  }

  void drawCoverage() {
    const CheckReport &report = checked().report;
    if (const PassCheck *here = report.find(app_.position()))
      paragraph(fmt::format("This pass: {}{}{}.", verdictName(here->verdict),
                            here->reason.empty() ? "" : ", ", here->reason));
    const Position first = app_.at(PassIndex{});
    bool isFirst = true;
    for (auto pass = std::ranges::lower_bound(report.passes, first, {}, &PassCheck::position);
         pass != report.passes.end() && pass->position.function == first.function; ++pass) {
      if (pass->reason.empty())
        continue;
      if (std::exchange(isFirst, false))
        heading("NOT FULLY CHECKED IN THIS FUNCTION");
      passLink(app_, pass->position);
      ImGui::SameLine(px(240));
      paragraph(fmt::format("{}: {}", verdictName(pass->verdict), pass->reason), palette().dim);
    }
  }

  App &app_;
  Job reducing_;
};

} // namespace

std::unique_ptr<Panel> makeFindingsPanel(App &app) { return std::make_unique<FindingsPanel>(app); }

} // namespace mirscope::gui
