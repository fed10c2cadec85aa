// All that the current pass knows of the selected instruction and register.
#include "analysis/figures/sources.h"
#include "analysis/liveness/halves_name.h"
#include "gui/panels/panel.h"
#include "gui/widgets/explain.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

/// Starts a line of the panel's table, and leaves the cursor where its value goes.
void term(std::string_view name) {
  label(name, palette().dim);
  ImGui::SameLine(px(96));
}

void fact(std::string_view name, std::string_view value, ImU32 colour = 0) {
  term(name);
  paragraph(value, colour);
}

void exactText(std::string_view text, ImU32 colour = 0) {
  const UseFont font(Font::Code);
  paragraph(text, colour);
}

/// The edit that put the instruction where it is, or took it away.
CallStackRef findEditor(const PassView &view, InstrId id) {
  const std::span edits(view.pass().details->edits);
  for (const Edit &edit : view.step() ? edits.first(view.steps().editsDone(*view.step())) : edits) {
    const auto *inserted = std::get_if<InsertInstr>(&edit.action);
    const auto *erased = std::get_if<EraseInstr>(&edit.action);
    const auto *moved = std::get_if<MoveInstr>(&edit.action);
    if ((inserted != nullptr && inserted->instr->id() == id) ||
        (erased != nullptr && erased->id == id) || (moved != nullptr && moved->id == id))
      return edit.stack;
  }
  return nullptr;
}

std::string_view verbOf(Change change) {
  constexpr std::array<std::string_view, 6> verbs{"left it alone", "changed it", "inserted it",
                                                  "removed it",    "moved it",   "moved it"};
  return verbs.at(indexOf(change));
}

class InstructionPanel : public Panel {
public:
  explicit InstructionPanel(App &app) : app_(app) {}

  std::string title() const override { return "Instruction"; }

  void draw() override {
    const Selection &selection = app_.selection();
    if (drawStepDetails() && selection == Selection{})
      return;
    if (selection == Selection{})
      return paragraph("Click an instruction or a register. It stays selected as you step through "
                       "the passes.",
                       palette().dim);
    const PassViewRef &view = app_.scene.analysed();
    if (!view)
      return pending(app_.scene.error());
    const auto line =
        selection.instr ? app_.scene.sides()->lineOf(Side::After, *selection.instr) : std::nullopt;
    if (line)
      drawInstruction(view, *line);
    else if (selection.instr)
      paragraph("The selected instruction does not exist at this point.", palette().dim);
    if (selection.reg)
      drawRegister(*view, *selection.reg);
    if (line)
      drawOperands(*app_.scene.sides(), *line);
  }

private:
  /// Returns whether the step has any.
  bool drawStepDetails() const {
    const PassViewRef &view = app_.scene.listed();
    if (!view || !view->step() || *view->step() == StepCount{})
      return false;
    const Step step = view->steps().step(*view->step());
    visibleRows(step.details.size(), [&](std::size_t i) {
      term(i == 0 ? "Candidates" : "");
      label(step.details[i]);
    });
    return !step.details.empty();
  }

  void drawDecisions(const PassView &view, Row row) {
    if (const std::optional<Conflict> conflict = view.conflictAt(row)) {
      term("Not joined");
      provenanceBadge(Provenance::Recomputed);
      ImGui::SameLine();
      paragraph(conflict->sentence);
      std::vector<Row> writes;
      writes.reserve(conflict->ranges.size());
      for (const Segment &range : conflict->ranges)
        writes.push_back(rowAt(range.from));
      drawRows("Conflict from", view.after(), writes);
    }
    const PlacedPick *pick = view.picks().at(row);
    if (pick == nullptr)
      return;
    fact("Scheduled", pick->describe() + '.');
    const std::vector<Dependence> dependences = view.picks().dependencesOf(*pick);
    for (const bool isNeed : {true, false}) {
      std::vector<Row> rows;
      std::vector<std::string> kinds;
      for (const Dependence &each : dependences)
        if (const auto other = view.after().rowOf(isNeed ? each.on : each.instr);
            other && other != row) {
          rows.push_back(*other);
          kinds.push_back(std::string(dependenceName(each.kind)) +
                          (each.latency > 0 ? ", " + counted(each.latency, "cycle") : ""));
        }
      drawRows(isNeed ? "Comes after" : "Comes before", view.after(), rows, kinds);
    }
  }

  void drawInstruction(const PassViewRef &view, Line line) {
    const auto [side, row] = app_.scene.sides()->subjectOf(line);
    const Listing &listing = app_.scene.sides()->listing(side);
    const Instr &instr = *listing.instr(row);
    const DiffLine &rows = view->diff().line(line);
    exactText(instr.text());
    if (const auto earlier = view->before().rowOf(instr.id());
        earlier && view->before().instr(*earlier)->text() != instr.text()) {
      term("Before");
      exactText(view->before().instr(*earlier)->text(), palette().dim);
    }
    if (app_.pass().kind != PassKind::Input) {
      term(app_.navigation.baseline() ? "These passes" : "This pass");
      label(verbOf(rows.change));
      ImGui::SameLine();
      provenanceBadge(view->pass().identity);
      if (!view->pass().details->schedule)
        drawEditor(view, instr.id());
    }
    fact("Place", fmt::format("{}, loop depth {}{}", listing.block(listing.blockOf(row)).name(),
                              listing.loopDepth(row), rows.after ? sourceOf(view, row) : ""));
    if (rows.after) {
      drawDecisions(*view, *rows.after);
      drawWaits(*view, *rows.after);
      drawAnalyses(*view, *rows.after);
    }
    if (const auto &complaints = view->pass().details->complaints)
      for (const Complaint &complaint : *complaints)
        if (complaint.instr == instr.id())
          fact("Verifier", complaint.message, palette().error);
  }

  /// A move has the source of its value. Empty until that is known.
  std::string sourceOf(const PassViewRef &view, Row row) {
    const std::string *source = source_.get(
        app_.jobs, {view, row},
        [view, row, trace = app_.document.share(), at = app_.position()](const std::stop_token &) {
          const Listing &listing = view->after();
          if (!hasDebugLocations(listing))
            return std::string();
          const Instr *moved = findMovedValue(listing, ValueTrails(listing), row);
          const Instr &instr = moved != nullptr ? *moved : *listing.instr(row);
          const SourceName name =
              SourceNames(trace->run(at.run).function(at.function), at.pass, listing).of(instr);
          if (name.line == 0)
            return std::string();
          return fmt::format("{}{}{}{}", moved != nullptr ? "; its value is from " : ", from ",
                             name.describe(), instr.caller().empty() ? "" : ", which inlines ",
                             instr.caller().empty() ? "" : instr.source());
        });
    return source != nullptr ? *source : "";
  }

  void drawEditor(const PassViewRef &view, InstrId id) {
    constexpr std::size_t mostFrames = 6;
    const CallStackRef *stack =
        editor_.get(app_.jobs, {view, id},
                    [view, id](const std::stop_token &) { return findEditor(*view, id); });
    if (stack == nullptr || !*stack || (*stack)->empty())
      return;
    const CallStack &frames = **stack;
    const auto responsible = std::ranges::find(frames, responsibleFunction(*stack));
    const auto first = responsible == frames.end() ? frames.begin() : responsible;
    const auto count = std::min<std::ptrdiff_t>(frames.end() - first, mostFrames);
    term("By");
    exactText(fmt::format("{}", fmt::join(first, first + count, " ← ")));
  }

  void drawWaits(const PassView &view, Row row) {
    const auto rowsOf = [](std::optional<Row> only) {
      return only ? std::vector{*only} : std::vector<Row>();
    };
    std::vector<Row> rows;
    if (const Wait *wait = view.waits().at(row)) {
      fact("Why", wait->story(), wait->enough.empty() ? 0 : palette().warning);
      drawRows("Needed by", view.after(), rowsOf(wait->neededBy));
      for (const Awaited &awaited : wait->awaited)
        if (awaited.row != Row{})
          rows.insert(awaited.row == wait->producer ? rows.begin() : rows.end(), awaited.row);
      return drawRows(wait->isForHazard ? "After" : "Waits for", view.after(), rows);
    }
    for (const Wait &wait : view.waits().list)
      if (std::ranges::count(wait.awaited, row, &Awaited::row) > 0)
        rows.push_back(wait.row);
    drawRows("Awaited at", view.after(), rows);
  }

  static void drawAnalyses(const PassView &view, Row row) {
    const auto copy = std::ranges::lower_bound(view.inserted(), row, {}, &InsertedCopy::row);
    if (copy != view.inserted().end() && copy->row == row)
      fact("Copy", explainCopy(*copy));
    const ExecRegion &region = view.exec().regionAt(row);
    term("EXEC");
    exactText(region.mask, palette().exec);
    if (!view.halfDone().empty())
      return fact("Live", view.halfDone(), palette().dim);
    const PerBank<unsigned> &live = view.pressure().rows[indexOf(row)];
    fact("Live",
         fmt::format("SGPRs {}  ·  VGPRs {}  ·  AGPRs {}{}", live.sgpr, live.vgpr, live.agpr,
                     live.av > 0 ? fmt::format("  ·  AV dwords {}", live.av) : ""));
  }

  void drawRows(std::string_view name, const Listing &listing, const std::vector<Row> &rows,
                std::span<const std::string> notes = {}) {
    constexpr std::size_t mostRows = 6;
    for (std::size_t i = 0; i < std::min(rows.size(), mostRows); ++i) {
      term(i == 0 ? name : "");
      if (!notes.empty()) {
        label(notes[i], palette().dim);
        ImGui::SameLine(px(216));
      }
      if (const auto clicked = mirText(app_, listing, rows[i]))
        app_.navigation.select({clicked->instr, app_.selection().reg});
    }
    if (rows.size() > mostRows)
      fact("", fmt::format("and {} more", rows.size() - mostRows), palette().dim);
  }

  void drawRegister(const PassView &view, Reg reg) {
    constexpr std::size_t mostIntervals = 4;
    const Listing &listing = view.after();
    ImGui::Spacing();
    code(compactName(reg), regColour(listing, reg));
    ImGui::SameLine(std::max(px(96), ImGui::GetItemRectSize().x + px(8)));
    label(explainReg(listing, reg));
    ImGui::SameLine();
    if (link(app_.navigation.pinned().contains(reg.whole()) ? "Unpin" : "Pin"))
      app_.commands.request("register.pin");
    ImGui::SameLine();
    if (link("Its story"))
      app_.commands.request("history.show");
    const auto intervals = view.liveness().overlapping(reg);
    for (const Interval &interval : intervals.first(std::min(intervals.size(), mostIntervals))) {
      term(intervals.size() == 1 ? "Interval" : compactName(interval.reg));
      label(explainInterval(interval));
      ImGui::SameLine();
      provenanceBadge(interval.provenance);
      std::vector<std::string> parts;
      parts.reserve(interval.subRanges.size());
      for (const SubRange &part : interval.subRanges)
        parts.push_back(halvesName(part.halves));
      if (!parts.empty())
        fact("Subranges", fmt::format("{}", fmt::join(parts, ", ")));
      drawRows("Defs", listing, interval.defs);
      drawRows("Uses", listing, interval.uses);
    }
  }

  static void drawOperands(const Sides &sides, Line line) {
    constexpr std::size_t mostOperands = 64;
    const auto [side, row] = sides.subjectOf(line);
    const Listing &listing = sides.listing(side);
    const Syntax &syntax = listing.instr(row)->syntax();
    ImGui::Spacing();
    fact("Opcode", explainOpcode(listing, row));
    for (unsigned i = 0; i < std::min(syntax.operands.size(), mostOperands); ++i) {
      const Operand &operand = syntax.operands[i];
      term(fmt::format("Operand {}", i));
      code(elide(syntax.valueText(operand), px(220)),
           operand.isReg() ? regColour(listing, operand.reg()) : 0);
      ImGui::SameLine();
      std::vector<std::string> lines = explainFlags(syntax.text(operand));
      lines.insert(lines.begin(), explainOperand(listing, row, i));
      paragraph(fmt::format("{}", fmt::join(lines, "; ")), palette().dim);
    }
  }

  App &app_;
  Async<std::pair<ViewKey, InstrId>, CallStackRef> editor_;
  Async<std::pair<ViewKey, Row>, std::string> source_;
};

} // namespace

std::unique_ptr<Panel> makeInstructionPanel(App &app) {
  return std::make_unique<InstructionPanel>(app);
}

} // namespace mirscope::gui
