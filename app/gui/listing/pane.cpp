#include "gui/listing/pane.h"

#include "gui/commands/menus.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

float rowHeight(bool wraps) { return px(wraps ? 37 : 22); }
float headerHeight() { return px(68); }

/// Where the register is first written, or else first read.
std::optional<Line> firstLineOf(Side own, Reg reg, const Viewport &viewport) {
  const Sides &sides = *viewport.sides();
  const Side side = sides.isOfRuns() || !sides.view(own)->liveness().overlapping(reg).empty()
                        ? own
                        : otherSide(own);
  std::optional<Line> first;
  for (const Interval &interval : sides.view(side)->liveness().overlapping(reg))
    for (const std::vector<Row> *rows : {&interval.defs, &interval.uses})
      for (const Row row : *rows) {
        const Line line = sides.diff().lineOf(side, row);
        if (viewport.inSight(line))
          return line;
        first = first.value_or(line);
      }
  return first;
}

} // namespace

Position Pane::positionOf(Side side) const {
  return side == own_ || !viewport_.sides()->isOfRuns() ? app_.scene.position()
                                                        : app_.besideScene.position();
}

std::optional<InstrId> Pane::instrAt(Side side, Line line) const {
  const Sides &sides = *viewport_.sides();
  const Instr *instr = sides.isOfRuns() ? sides.instrAt(side, line) : sides.instrAt(line);
  return instr != nullptr ? std::optional(instr->id()) : std::nullopt;
}

void Pane::follow(const PaneContent &content) {
  const SidesRef &sides = content.scene.sides();
  ready_ = sides && !sides->diff().lines.empty();
  changes_ = nullptr;
  if (!ready_)
    return;
  if (sides != viewport_.sides() || content.own != own_) {
    const bool sameInput = std::exchange(opening_, app_.document.opening()) == opening_;
    const bool rerun = std::exchange(generation_, app_.document.generation()) != generation_;
    if (std::exchange(function_, app_.position().function) != function_ || !sameInput) {
      const double page = viewport_.page();
      viewport_ = {};
      viewport_.setPage(page);
      columns_.forgetContent();
      overflowed_ = false;
    }
    own_ = content.own;
    viewport_.foldStretches(app_.settings.foldUnchanged);
    viewport_.show(sides, own_, app_.selection());
    noteStep();
    columns_.listenToContent();
    seekingChange_ = !sameInput || !rerun;
  }
  viewport_.foldStretches(app_.settings.foldUnchanged);
  changes_ = findChanges_.get(
      app_.jobs, sides, [sides](const std::stop_token &) { return ChangedLines(sides->diff()); });
  followSelection(content);
}

void Pane::noteStep() {
  const Sides &sides = *viewport_.sides();
  lookedAt_.clear();
  stepSentence_.clear();
  stepRegisters_.clear();
  for (const Side side : bothSides) {
    const PassView &view = *sides.view(side);
    if (!view.step() || *view.step() == StepCount{} || indexOf(*view.step()) > view.steps().size())
      continue;
    const Step step = view.steps().step(*view.step());
    stepSentence_ += step.sentence + ' ';
    stepRegisters_ = step.registers;
    for (const InstrId id : step.looksAt)
      if (const auto line = sides.lineOf(side, id))
        lookedAt_.push_back(*line);
  }
  std::ranges::sort(lookedAt_);
  for (const Line line : lookedAt_)
    viewport_.unfoldStretch(line);
}

void Pane::followSelection(const PaneContent &content) {
  const Sides &sides = *viewport_.sides();
  const Selection &selection = app_.selection();
  const auto cursor = viewport_.cursor();
  if (!cursor || instrAt(own_, *cursor) != selection.instr)
    viewport_.setCursor(selection.instr ? sides.lineOf(own_, *selection.instr) : std::nullopt);

  const Reveal &reveal = app_.navigation.reveal();
  const bool needsIntervals = !reveal.block && !selection.instr && selection.reg;
  // Until the first draw it is not known how many lines fit.
  if (reveal.serial == revealed_ || height_ == 0 || (needsIntervals && !content.scene.analysed()))
    return;
  revealed_ = reveal.serial;
  std::optional<Line> target = viewport_.cursor();
  if (needsIntervals) {
    target = firstLineOf(own_, *selection.reg, viewport_);
  } else if (reveal.block) {
    const auto block = sides.listing(own_).findBlock(*reveal.block);
    target = block
                 ? std::optional(sides.diff().lineOf(own_, sides.listing(own_).block(*block).label))
                 : std::nullopt;
    if (!selection.instr)
      viewport_.setCursor(target);
  }
  if (target) {
    viewport_.reveal(*target);
    columns_.listenToContent();
    seekingChange_ = false;
  }
}

/// Leaves the listing where it is if the selection or any change is in sight.
void Pane::revealChange() {
  if (!seekingChange_ || changes_ == nullptr)
    return;
  seekingChange_ = false;
  if (!lookedAt_.empty()) {
    viewport_.reveal(lookedAt_.back());
    viewport_.reveal(lookedAt_.front());
    return;
  }
  if (changes_->hunks.empty() || (viewport_.cursor() && viewport_.inSight(*viewport_.cursor())))
    return;
  const LineMap &map = viewport_.map();
  const auto first = static_cast<std::size_t>(viewport_.scroll());
  const auto end = std::min(first + static_cast<std::size_t>(viewport_.page()), map.size());
  for (std::size_t index = first; index < end; ++index)
    if (!viewport_.sides()->diff().line(map.lineAt(index)).isQuiet())
      return;
  if (!map.hides(changes_->hunks.front()))
    viewport_.reveal(changes_->hunks.front());
}

void Pane::moveTo(Line line, bool extend) {
  viewport_.setCursor(line, extend);
  viewport_.reveal(line);
  app_.navigation.selectInPlace({instrAt(own_, line), app_.selection().reg});
}

bool Pane::merges(float width) const {
  const Settings &settings = app_.settings;
  const Sides &sides = *viewport_.sides();
  const bool oneText = sides.isOfRuns()
                           ? settings.stackRuns
                           : sides.isUnchanged() || sides.listing(Side::Before).size() == 0;
  return settings.columns[indexOf(Column::After)].visible &&
         (oneText || !settings.columns[indexOf(Column::Before)].visible ||
          !ColumnSet::fitsTwoTexts(settings, sides.isOfRuns(), width));
}

/// A short function takes two lines a row where one would cut its text.
bool Pane::wraps(bool merged) const {
  return app_.settings.wrapLines || (merged && viewport_.sides()->isOfRuns()) ||
         (overflowed_ && static_cast<float>(viewport_.map().size()) * rowHeight(true) <= height_);
}

void Pane::draw(const PaneContent &content) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::GetContentRegionAvail();
  if (!ready_) {
    ImGui::SetCursorScreenPos(plus(corner, {px(16), px(16)}));
    if (content.scene.listed())
      paragraph("There is no machine code at this point.", palette().dim);
    else
      pending(app_.scene.error().empty() ? content.scene.error() : app_.scene.error());
    return;
  }
  const double page = viewport_.page();
  const bool cursorWasInSight = viewport_.cursor() && viewport_.inSight(*viewport_.cursor());
  const bool merged = merges(size.x - px(14));
  height_ = size.y - headerHeight();
  viewport_.setPage(height_ / rowHeight(wraps(merged)));
  if (size.y <= headerHeight() || size.x <= px(80))
    return ImGui::Dummy({1, 1});
  if (page != viewport_.page() && cursorWasInSight)
    viewport_.reveal(*viewport_.cursor());
  revealChange();
  if (const std::tuple now(app_.navigation.drawn(), app_.settings.allIntervals,
                           app_.settings.exactText);
      std::exchange(measured_, now) != now) {
    columns_.forgetContent();
    columns_.listenToContent();
  }

  const float right = corner.x + size.x - px(14);
  const bool hovered = ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered() &&
                       ImGui::IsMouseHoveringRect(corner, {right, corner.y + size.y});
  Sheet sheet = layOut(content, hovered, merged);
  const ScrollMarks marks = marksOf(content);
  drawGround(sheet, corner.x, right);
  columns_.draw(sheet, corner.x, right, content.scene.analysed() != nullptr, hovered);
  if (sheet.overflowed && !std::exchange(overflowed_, true))
    app_.host.redrawAfter({});
  drawOutlines(sheet, corner.x, right, marks);
  if (const auto dragged = drawScrollBar(sheet, right, corner.x + size.x, marks))
    viewport_.scrollTo(*dragged);
  if (hovered)
    handleMouse(sheet);
  contextMenu(app_, "row",
              {"edit.copy", "register.pin", "fold.toggle", "text.exact", "input.edit"});
  contextMenu(app_, "header", {"column."});
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({1, 1});
}

Sheet Pane::layOut(const PaneContent &content, bool hovered, bool merged) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Sides &sides = *viewport_.sides();
  Sheet sheet{.app = app_,
              .sides = sides,
              .map = viewport_.map(),
              .folded = viewport_.folded(),
              .own = own_,
              .selection = app_.selection(),
              .names = {"before", "after"},
              .lookedAt = lookedAt_,
              .stepSentence = stepSentence_,
              .stepRegisters = stepRegisters_,
              .found = content.found,
              .merged = merged,
              .wraps = wraps(merged),
              .rowHeight = rowHeight(wraps(merged)),
              .headerTop = corner.y,
              .top = corner.y + headerHeight(),
              .bottom = corner.y + ImGui::GetContentRegionAvail().y,
              .scroll = viewport_.scroll()};
  for (const Side side : bothSides)
    if (sides.isOfRuns())
      sheet.names.at(indexOf(side)) = runName(app_.trace(), positionOf(side).run);
  const float mouse = ImGui::GetIO().MousePos.y;
  float top = sheet.top;
  for (auto index = static_cast<std::size_t>(sheet.scroll);
       index < sheet.map.size() && top < sheet.bottom; ++index) {
    const Line line = sheet.map.lineAt(index);
    SheetLine &shown = sheet.lines.emplace_back(
        SheetLine{line, {}, top, false, hovered && mouse >= top && mouse < top + sheet.rowHeight});
    top += sheet.rowHeight;
    if (const std::optional<LineRange> stretch = sheet.map.stretchOf(line)) {
      shown.folded = indexOf(stretch->end) - indexOf(line);
      continue;
    }
    shown.rows = sides.diff().line(line);
    shown.isLabel = sides.instrAt(line) == nullptr;
    if (sheet.ranges.empty() || sheet.ranges.back().end != line)
      sheet.ranges.push_back({line, line});
    ++sheet.ranges.back().end;
  }
  return sheet;
}

void Pane::drawGround(const Sheet &sheet, float left, float right) const {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  for (const SheetLine &line : sheet.lines) {
    // A moved instruction has two lines, and both are the selection.
    const bool selected =
        viewport_.inRange(line.line) || std::ranges::any_of(bothSides, [&](Side side) {
          return line.rows.on(side) && line.rows.on(side) == sheet.selectedRow(side);
        });
    const ImU32 plain = line.isLabel || line.folded > 0 ? palette().surface : 0;
    list.AddRectFilled({left, line.top}, {right, line.top + sheet.rowHeight},
                       selected ? palette().selected : (line.hovered ? palette().hovered : plain));
    if (line.folded > 0)
      landmark("folded stretch", {left + px(40), line.top + (sheet.rowHeight / 2)});
  }
  list.AddRectFilled({left, sheet.top - 1}, {right, sheet.top}, palette().border);
}

void Pane::drawOutlines(const Sheet &sheet, float left, float right,
                        const ScrollMarks &marks) const {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  for (const SheetLine &line : sheet.lines) {
    if (line.folded > 0)
      continue;
    const ImVec2 from(left, line.top);
    const ImVec2 to(right, line.top + sheet.rowHeight);
    const ImVec2 middle(left + px(2), line.top + (sheet.rowHeight / 2));
    if (std::ranges::binary_search(lookedAt_, line.line)) {
      list.AddRect(from, to, fade(palette().accent, 0.7F));
      list.AddTriangleFilled({left, middle.y - px(5)}, {left + px(5), middle.y},
                             {left, middle.y + px(5)}, palette().accent);
      landmark("looked at", plus(middle, {px(20), 0}));
    }
    if (std::ranges::binary_search(marks.findings, line.line)) {
      list.AddRect(from, to, palette().error);
      list.AddRectFilled(from, {left + px(3), to.y}, palette().error);
      landmark("finding row", plus(middle, {px(20), 0}));
    }
  }
}

void Pane::addFindings(Side side, std::vector<Line> &lines) const {
  constexpr std::size_t mostMarks = 200;
  const Sides &sides = *viewport_.sides();
  const PassView &view = *sides.view(side);
  // What is said of a pass holds for its result, not for the steps on the way.
  if (view.step() && indexOf(*view.step()) < view.steps().size())
    return;
  const auto mark = [&](InstrId id) {
    if (const auto line = sides.lineOf(side, id))
      lines.push_back(*line);
  };
  const Position position = positionOf(side);
  if (const PassCheck *check = app_.findings.of(position.run).report.find(position))
    for (std::size_t i = 0; i < std::min(check->findings.size(), mostMarks); ++i)
      if (check->findings[i].instr)
        mark(check->findings[i].instr->id);
  const auto &complaints = view.pass().details->complaints;
  for (std::size_t i = 0; complaints && i < std::min(complaints->size(), mostMarks); ++i)
    if ((*complaints)[i].instr)
      mark(*(*complaints)[i].instr);
}

ScrollMarks Pane::marksOf(const PaneContent &content) const {
  const Sides &sides = *viewport_.sides();
  ScrollMarks marks{.changes = changes_, .hits = content.hits, .cursor = viewport_.cursor()};
  if (content.scene.analysed() && app_.selection().reg)
    marks.intervals = sides.view(own_)->liveness().overlapping(*app_.selection().reg);
  if (sides.isOfRuns())
    addFindings(Side::Before, marks.findings);
  addFindings(Side::After, marks.findings);
  std::ranges::sort(marks.findings);
  return marks;
}

void Pane::handleMouse(const Sheet &sheet) {
  const ImGuiIO &io = ImGui::GetIO();
  const bool overRows = io.MousePos.y >= sheet.top;
  if (overRows && !io.KeyShift && !io.KeyCtrl) {
    double whole = 0;
    wheel_ = std::modf(wheel_ - (3 * io.MouseWheel), &whole);
    viewport_.scrollTo(viewport_.scroll() + whole);
  }
  const bool menu = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
  if (menu)
    ImGui::OpenPopup(overRows ? "row" : "header");
  if (!menu && !ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    return;
  const Side side = sheet.sides.isOfRuns() ? sheet.pointedSide.value_or(own_) : own_;
  const auto line = std::ranges::find(sheet.lines, true, &SheetLine::hovered);
  if (line != sheet.lines.end() && line->folded > 0 && !sheet.pointedReg)
    return viewport_.unfoldStretch(line->line);
  if (sheet.pointedFold && !menu)
    return viewport_.toggleFold(*sheet.pointedFold);
  if (sheet.pointedInstr && !menu)
    return app_.navigation.go(positionOf(side), {.instr = sheet.pointedInstr});

  Selection selection{.reg = sheet.pointedReg};
  if (line != sheet.lines.end() && line->folded == 0) {
    if (menu && viewport_.inRange(line->line) && !sheet.pointedReg)
      return;
    selection.instr = instrAt(side, line->line);
    viewport_.setCursor(line->line, io.KeyShift);
  } else if (!overRows && !sheet.pointedReg) {
    return;
  }
  if (side == own_)
    app_.navigation.selectInPlace(selection);
  else
    app_.navigation.go(positionOf(side), selection);
}

} // namespace mirscope::gui
