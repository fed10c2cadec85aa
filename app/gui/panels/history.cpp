#include "analysis/history/history.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

constexpr std::size_t mostAssemblyLines = 2;

std::string fitted(std::string_view text) { return elide(text, ImGui::GetContentRegionAvail().x); }

void codeCell(std::string_view text) {
  {
    const UseFont font(Font::Code);
    label(fitted(text));
  }
  tooltip(text);
}

class HistoryPanel : public Panel {
public:
  explicit HistoryPanel(App &app) : app_(app) {
    app.commands.add({.id = "history.show",
                      .title = "Who put this here?",
                      .menu = Menu::Go,
                      .keys = {"H"},
                      .run = [this] { app_.host.showPanel("history"); }});
  }

  std::string title() const override { return "History"; }

  void draw() override {
    if (!staysOnSubject()) {
      subject_ = {app_.document.generation(), app_.position(), app_.selection()};
      followed_.reset();
    }
    if (subject_->selection == Selection{})
      return paragraph(
          "Select an instruction or a register to see which pass put it here, and what "
          "the allocator decided about it.",
          palette().dim);
    const Answer *answer =
        answer_.get(app_.jobs, {app_.document.revision(), *subject_},
                    [trace = app_.document.share(), subject = *subject_](
                        const std::stop_token &stop) { return findAnswer(trace, subject, stop); });
    if (answer == nullptr)
      return pending(answer_.error());
    if (answer->history)
      drawHistory(*answer->history);
    else if (subject_->selection.instr)
      paragraph("This instruction exists only part way through the pass.", palette().dim);
    else if (answer->stories.empty())
      paragraph("No decision of an allocator is recorded for this register. For a physical one, "
                "click it in an instruction.",
                palette().dim);
    for (const AllocationStory &story : answer->stories)
      drawStory(story);
  }

private:
  struct Subject {
    Generation generation{};
    Position at;
    Selection selection;

    bool operator==(const Subject &) const = default;
  };
  struct Answer {
    /// Keeps the history's instructions alive.
    TraceRef trace;
    std::optional<History> history;
    std::vector<AllocationStory> stories;
  };

  static Answer findAnswer(const TraceRef &trace, const Subject &subject,
                           const std::stop_token &stop) {
    const Run &run = trace->run(subject.at.run);
    const auto &[instr, reg] = subject.selection;
    Answer answer{trace};
    if (instr)
      answer.history = findHistory(run, subject.at.function, subject.at.pass, *instr, reg, stop);
    if (answer.history)
      answer.stories = answer.history->stories;
    if (answer.stories.empty() && reg && reg->isVirtual())
      answer.stories = findStories(run.function(subject.at.function), *reg);
    return answer;
  }

  /// Following a step selects an ancestor, whose own history would replace the one being read.
  bool staysOnSubject() const {
    if (!subject_ || subject_->generation != app_.document.generation() ||
        subject_->at.run != app_.position().run ||
        subject_->at.function != app_.position().function)
      return false;
    return app_.selection() == subject_->selection || app_.selection() == followed_;
  }

  void go(PassIndex pass, InstrId id) {
    followed_ = {.instr = id};
    app_.navigation.go(app_.at(pass), *followed_);
  }

  /// Only the instruction that the decision made stays selected, so that the listing goes there.
  void drawDecision(const AllocationStory &story, std::size_t index, std::string_view name) {
    const StoryLine &line = story.lines[index];
    Position position = app_.at(story.pass);
    position.step = line.step;
    if (link(fmt::format("step {}", indexOf(line.step)))) {
      followed_ = {.instr = index == story.cause ? story.made : std::nullopt};
      app_.navigation.go(position, *followed_);
    }
    landmark(name, plus(ImGui::GetItemRectMin(), {px(6), px(6)}));
    ImGui::SameLine(std::max(px(84), ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + px(8)));
    paragraph(line.sentence, position == app_.position() ? palette().accent : 0);
  }

  void drawStory(const AllocationStory &story) {
    constexpr std::size_t mostLines = 200;
    ImGui::PushID(&story);
    ImGui::Spacing();
    label(story.title(app_.function()), palette().dim);
    for (std::size_t i = 0; i < std::min(story.lines.size(), mostLines); ++i)
      drawDecision(story, i, fmt::format("story:{}", i + 1));
    if (story.lines.size() > mostLines)
      label(fmt::format("and {} more", story.lines.size() - mostLines), palette().dim);
    ImGui::PopID();
  }

  /// Leaves the cursor in the second column.
  void startRow(std::string_view stage, std::optional<PassIndex> pass, InstrId id) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    if (pass == app_.position().pass)
      ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, palette().selected);
    ImGui::PushID(ImGui::TableGetRowIndex());
    if (!pass)
      label(stage, palette().dim);
    else if (link(stage))
      go(*pass, id);
    landmark("history:" + std::string(stage), plus(ImGui::GetItemRectMin(), {px(6), px(6)}));
    ImGui::PopID();
    ImGui::TableNextColumn();
  }

  static void endRow(std::string_view what, std::optional<Provenance> provenance) {
    ImGui::TableNextColumn();
    label(fitted(what), palette().dim);
    tooltip(what);
    ImGui::TableNextColumn();
    if (provenance)
      provenanceBadge(*provenance);
  }

  void drawStep(const HistoryStep &step, bool isBirth) {
    startRow(app_.function().label(step.pass), step.pass, step.instr->id());
    ImGui::PushID(&step);
    if (mirText(app_, *step.instr))
      go(step.pass, step.instr->id());
    ImGui::TableNextColumn();
    if (isBirth || step.event == HistoryEvent::Computes) {
      badge(isBirth ? "BORN" : "VALUE", isBirth ? palette().inserted : palette().moved);
      ImGui::SameLine();
    }
    label(fitted(step.sentence));
    tooltip(step.sentence);
    if (const std::string_view maker = responsibleFunction(step.stack); !maker.empty()) {
      ImGui::SameLine();
      label(fitted(maker), palette().dim);
      tooltip(fmt::format("{}", fmt::join(*step.stack, "\n")));
    }
    ImGui::TableNextColumn();
    provenanceBadge(step.provenance);
    ImGui::PopID();
  }

  void drawAssembly(const History &history) {
    const std::size_t count = history.assemblyLines.size();
    for (std::size_t i = 0; i < std::min(count, mostAssemblyLines); ++i) {
      const AssemblyLine &line =
          app_.function().pass(*history.printer).details->assembly[history.assemblyLines[i]];
      startRow("assembly", history.printer, *line.instr);
      codeCell(trim(line.text));
      endRow(count == 1 ? "printed" : fmt::format("line {} of {}", i + 1, count), std::nullopt);
    }
  }

  void drawOrigin(const History &history) {
    const InstrId oldest = history.steps.back().instr->id();
    for (const IrLine &line : history.ir.lines) {
      startRow("IR", history.ir.pass, oldest);
      codeCell(line.text);

      endRow(line.addedBy ? "added by " + app_.function().label(*line.addedBy) : "in the input",
             Provenance::Inferred);
    }
    if (history.ir.lines.empty() && !history.ir.block.empty()) {
      startRow("IR", history.ir.pass, oldest);
      code("%" + history.ir.block);
      endRow("its block; LLVM keeps no link to a line", Provenance::Captured);
    }
    if (!history.source.empty()) {
      startRow("source", std::nullopt, oldest);
      code(history.source);
      endRow(history.name.describe(), Provenance::Captured);
    }
  }

  void drawHistory(const History &history) {
    paragraph(history.summary);
    for (const AllocationStory &story : history.stories)
      if (story.cause) {
        badge("CAUSE", palette().warning);
        ImGui::SameLine();
        drawDecision(story, *story.cause, "history:cause");
      }
    if (!ImGui::BeginTable("steps", 4, ImGuiTableFlags_Resizable | ImGuiTableFlags_NoBordersInBody))
      return;
    ImGui::TableSetupColumn("pass", ImGuiTableColumnFlags_WidthStretch, 2);
    ImGui::TableSetupColumn("instruction", ImGuiTableColumnFlags_WidthStretch, 4);
    ImGui::TableSetupColumn("event", ImGuiTableColumnFlags_WidthStretch, 5);
    ImGui::TableSetupColumn("trust", ImGuiTableColumnFlags_WidthFixed, px(84));
    drawAssembly(history);
    for (std::size_t i = 0; i < history.steps.size(); ++i)
      if (showMinor_ || !history.steps[i].minor)
        drawStep(history.steps[i], i == history.birth);
    drawOrigin(history);
    ImGui::EndTable();
    if (const auto minor = std::ranges::count_if(history.steps, &HistoryStep::minor); minor > 0)
      if (chip(fmt::format("Changes to flags and classes ({})", minor), showMinor_))
        showMinor_ = !showMinor_;
  }

  App &app_;
  std::optional<Subject> subject_;
  /// What the last click in this panel selected.
  std::optional<Selection> followed_;
  Async<std::pair<Revision, Subject>, Answer> answer_;
  bool showMinor_ = false;
};

} // namespace

std::unique_ptr<Panel> makeHistoryPanel(App &app) { return std::make_unique<HistoryPanel>(app); }

} // namespace mirscope::gui
