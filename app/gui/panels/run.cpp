// How the trace was made and how that went: compiler, flags, notes, failure and complaints.
#include "fix_catalog/catalog.h"
#include "gui/panels/panel.h"
#include "gui/widgets/banners.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

void entry(std::string_view name, std::string_view value, ImU32 colour = 0,
           Font font = Font::Text) {
  label(name, palette().dim);
  ImGui::SameLine(px(96));
  const UseFont used(font);
  paragraph(value, colour);
}

class RunPanel : public Panel {
public:
  explicit RunPanel(App &app) : app_(app) {}

  std::string title() const override {
    const std::size_t notes = app_.run().notes.size();
    return notes == 0 ? "Run" : fmt::format("Run ({} note{})", notes, notes == 1 ? "" : "s");
  }

  void draw() override {
    constexpr std::size_t mostNotes = 50;
    constexpr std::size_t mostDiagnostics = 16000;
    const Run &run = app_.run();
    if (const std::string outcome = outcomeSentence(app_); !outcome.empty())
      entry("Outcome", outcome, palette().error);
    drawComplaints();
    for (const std::string &note : app_.pass().details->notes)
      entry("This pass", note, palette().warning);
    for (std::size_t i = 0; i < std::min(run.notes.size(), mostNotes); ++i)
      entry("Note", run.notes[i], palette().warning);
    drawFix();
    entry("Compiler", run.header.compiler.describe());
    entry("Input", run.header.input.name);
    entry("Flags",
          run.header.flags.empty() ? "none" : fmt::format("{}", fmt::join(run.header.flags, " ")),
          0, Font::Code);
    if (app_.commands.enabled(*app_.commands.find("run.flags"))) {
      ImGui::SetCursorPosX(px(96));
      if (link("Change the flags or the compiler"))
        app_.commands.request("run.flags");
    }
    if (!run.outcome.diagnostics.empty())
      entry("It printed", trim(run.outcome.diagnostics).substr(0, mostDiagnostics), 0,
            Font::SmallCode);
  }

private:
  void drawComplaints() {
    constexpr std::size_t mostComplaints = 20;
    const auto &complaints = app_.pass().details->complaints;
    for (std::size_t i = 0; complaints && i < std::min(complaints->size(), mostComplaints); ++i) {
      const Complaint &complaint = (*complaints)[i];
      entry("Verifier", complaint.message, palette().error);
      if (complaint.instr) {
        ImGui::SameLine();
        if (link("Show"))
          app_.navigation.go(app_.at(app_.position().pass), {.instr = complaint.instr});
      }
      entry("", trim(complaint.detail), palette().dim, Font::SmallCode);
    }
  }

  void drawFix() {
    const auto &choice = app_.run().header.fix;
    for (const FixInfo &fix : fixCatalog())
      if (choice && fix.name == choice->name) {
        entry("Fix", fmt::format("{} ({}). {}", fix.title, fix.change, fix.background));
        entry("With it off", fix.symptom);
      }
  }

  App &app_;
};

} // namespace

std::unique_ptr<Panel> makeRunPanel(App &app) { return std::make_unique<RunPanel>(app); }

} // namespace mirscope::gui
