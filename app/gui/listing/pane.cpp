#include "gui/listing/pane.h"

#include "gui/commands/menus.h"
#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

float rowHeight(bool wraps) { return px(wraps ? 37 : 22); }
float headerHeight() { return px(68); }

std::optional<InstrId> instrAt(const PassView &view, Line line) {
  const auto [listing, row] = subjectOf(view, line);
  return selectionAt(listing, row, std::nullopt).instr;
}

std::vector<Line> linesLookedAt(const PassView &view) {
  std::vector<Line> lines;
  if (!view.step() || *view.step() == StepCount{} || indexOf(*view.step()) > view.steps().size())
    return lines;
  for (const InstrId id : view.steps().step(*view.step()).looksAt)
    if (const auto line = lineOf(view, id))
      lines.push_back(*line);
  std::ranges::sort(lines);
  return lines;
}

/// Where the register is first written, or else first read.
std::optional<Line> firstLineOf(const PassView &view, Reg reg, const Viewport &viewport) {
  std::optional<Line> first;
  for (const Interval &interval : view.liveness().overlapping(reg))
    for (const std::vector<Row> *rows : {&interval.defs, &interval.uses})
      for (const Row row : *rows) {
        const Line line = view.diff().lineOfAfter(row);
        if (viewport.inSight(line))
          return line;
        first = first.value_or(line);
      }
  return first;
}

} // namespace

void Pane::follow(const PaneContent &content) {
  const PassViewRef &view = content.scene.listed();
  ready_ = view && !view->diff().lines.empty();
  changes_ = nullptr;
  if (!ready_)
    return;
  const Position &position = content.scene.position();
  if (view != viewport_.view()) {
    const bool sameInput = std::exchange(opening_, app_.document.opening()) == opening_;
    const bool rerun = std::exchange(generation_, app_.document.generation()) != generation_;
    if (!sameInput || position.function != position_.function) {
      const double page = viewport_.page();
      viewport_ = {};
      viewport_.setPage(page);
      columns_.forgetContent();
      overflowed_ = false;
    }
    viewport_.show(view, content.selection);
    lookedAt_ = linesLookedAt(*view);
    seekingChange_ = !sameInput || !rerun;
  }
  position_ = position;
  changes_ = findChanges_.get(
      app_.jobs, view, [view](const std::stop_token &) { return ChangedLines(view->diff()); });
  followSelection(content);
}

void Pane::followSelection(const PaneContent &content) {
  const PassView &view = *viewport_.view();
  const Selection &selection = content.selection;
  const auto cursor = viewport_.cursor();
  if (!cursor || instrAt(view, *cursor) != selection.instr)
    viewport_.setCursor(selection.instr ? lineOf(view, *selection.instr) : std::nullopt);

  const Reveal &reveal = app_.navigation.reveal();
  const bool needsIntervals = !reveal.block && !selection.instr && selection.reg;
  if (reveal.serial == revealed_ || (needsIntervals && !content.scene.analysed()))
    return;
  revealed_ = reveal.serial;
  std::optional<Line> target = viewport_.cursor();
  if (needsIntervals) {
    target = firstLineOf(view, *selection.reg, viewport_);
  } else if (reveal.block) {
    const auto block = view.after().findBlock(*reveal.block);
    target.reset();
    if (block && position_.run == app_.position().run)
      target = view.diff().lineOfAfter(view.after().block(*block).label);
    if (!selection.instr)
      viewport_.setCursor(target);
  }
  if (target) {
    viewport_.reveal(*target);
    seekingChange_ = false;
  }
}

/// Leaves the listing where it is if the selection or any change is in sight.
void Pane::revealChange() {
  if (!seekingChange_ || changes_ == nullptr)
    return;
  seekingChange_ = false;
  if (!lookedAt_.empty()) {
    viewport_.reveal(lookedAt_.front());
    viewport_.reveal(lookedAt_.back());
    return;
  }
  if (changes_->hunks.empty() || (viewport_.cursor() && viewport_.inSight(*viewport_.cursor())))
    return;
  const LineMap &map = viewport_.map();
  const auto first = static_cast<std::size_t>(viewport_.scroll());
  const auto end = std::min(first + static_cast<std::size_t>(viewport_.page()), map.size());
  for (std::size_t index = first; index < end; ++index)
    if (viewport_.view()->diff().line(map.lineAt(index)).change != Change::Same)
      return;
  if (!map.hides(changes_->hunks.front()))
    viewport_.reveal(changes_->hunks.front());
}

void Pane::moveTo(Line line, bool extend) {
  viewport_.setCursor(line, extend);
  viewport_.reveal(line);
  app_.navigation.selectInPlace({instrAt(*viewport_.view(), line), app_.selection().reg});
}

bool Pane::hasRoomToWrap() const {
  return static_cast<float>(viewport_.map().size()) * rowHeight(true) <= height_;
}

void Pane::draw(const PaneContent &content, bool wraps) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::GetContentRegionAvail();
  const double page = viewport_.page();
  const bool cursorWasInSight =
      ready_ && viewport_.cursor() && viewport_.inSight(*viewport_.cursor());
  height_ = size.y - headerHeight();
  viewport_.setPage(height_ / rowHeight(wraps));
  if (!ready_) {
    ImGui::SetCursorScreenPos(plus(corner, {px(16), px(16)}));
    if (content.scene.listed())
      paragraph("There is no machine code at this point.", palette().dim);
    else
      pending(content.scene.error());
    return;
  }
  if (size.y <= headerHeight() || size.x <= px(80))
    return ImGui::Dummy({1, 1});
  if (page != viewport_.page() && cursorWasInSight)
    viewport_.reveal(*viewport_.cursor());
  revealChange();

  const float right = corner.x + size.x - px(14);
  const bool hovered = ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered() &&
                       ImGui::IsMouseHoveringRect(corner, {right, corner.y + size.y});
  Sheet sheet = layOut(content, hovered, wraps);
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
  contextMenu(app_, "row", {"edit.copy", "register.pin", "fold.toggle", "text.exact"});
  contextMenu(app_, "header", {"column."});
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({1, 1});
}

Sheet Pane::layOut(const PaneContent &content, bool hovered, bool wraps) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::GetContentRegionAvail();
  Settings &settings = app_.settings;
  const bool narrow = size.x < px(app_.navigation.beside() ? 1100 : 900);
  Sheet sheet{.app = app_,
              .shared = viewport_.view(),
              .view = *viewport_.view(),
              .map = viewport_.map(),
              .folded = viewport_.folded(),
              .selection = content.selection,
              .found = content.found,
              .merged = settings.column(Column::After).visible &&
                        (narrow || !settings.column(Column::Before).visible),
              .cramped = size.x < px(640),
              .wraps = wraps,
              .rowHeight = rowHeight(wraps),
              .headerTop = corner.y,
              .top = corner.y + headerHeight(),
              .bottom = corner.y + size.y,
              .scroll = viewport_.scroll()};
  const float mouse = ImGui::GetIO().MousePos.y;
  float top = sheet.top;
  for (auto index = static_cast<std::size_t>(sheet.scroll);
       index < sheet.map.size() && top < sheet.bottom; ++index) {
    const Line line = sheet.map.lineAt(index);
    const DiffLine &rows = sheet.view.diff().line(line);
    sheet.lines.push_back({line, rows, top, !instrAt(sheet.view, line),
                           hovered && mouse >= top && mouse < top + sheet.rowHeight});
    top += sheet.rowHeight;
    if (!rows.after)
      continue;
    if (sheet.spans.empty() || rowAfter(sheet.spans.back().last) != *rows.after)
      sheet.spans.push_back({*rows.after, *rows.after});
    sheet.spans.back().last = *rows.after;
  }
  return sheet;
}

void Pane::drawGround(const Sheet &sheet, float left, float right) const {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  for (const SheetLine &line : sheet.lines) {
    // A moved instruction has two lines, and both are the selection.
    const bool selected =
        viewport_.inRange(line.line) ||
        (sheet.selection.instr && instrAt(sheet.view, line.line) == sheet.selection.instr);
    const ImU32 plain = line.isLabel ? palette().surface : 0;
    list.AddRectFilled({left, line.top}, {right, line.top + sheet.rowHeight},
                       selected ? palette().selected : (line.hovered ? palette().hovered : plain));
  }
  list.AddRectFilled({left, sheet.top - 1}, {right, sheet.top}, palette().border);
}

void Pane::drawOutlines(const Sheet &sheet, float left, float right,
                        const ScrollMarks &marks) const {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  for (const SheetLine &line : sheet.lines) {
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

ScrollMarks Pane::marksOf(const PaneContent &content) const {
  constexpr std::size_t mostMarks = 200;
  const PassView &view = *viewport_.view();
  ScrollMarks marks{.changes = changes_, .hits = content.hits, .cursor = viewport_.cursor()};
  if (content.scene.analysed() && content.selection.reg)
    marks.intervals = view.liveness().overlapping(*content.selection.reg);
  const auto mark = [&](InstrId id) {
    if (const auto line = lineOf(view, id))
      marks.findings.push_back(*line);
  };
  // What is said of a pass holds for its result, not for the steps on the way.
  if (view.step() && indexOf(*view.step()) < view.steps().size())
    return marks;
  if (const PassCheck *check = app_.findings.of(position_.run).report.find(position_))
    for (std::size_t i = 0; i < std::min(check->findings.size(), mostMarks); ++i)
      if (check->findings[i].instr)
        mark(check->findings[i].instr->id);
  const auto &complaints = view.pass().complaints;
  for (std::size_t i = 0; complaints && i < std::min(complaints->size(), mostMarks); ++i)
    if ((*complaints)[i].instr)
      mark(*(*complaints)[i].instr);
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
  if (sheet.pointedFold && !menu)
    return viewport_.toggleFold(*sheet.pointedFold);
  if (sheet.pointedInstr && !menu)
    return app_.navigation.go(position_, {.instr = sheet.pointedInstr});

  Selection selection{.reg = sheet.pointedReg};
  const auto line = std::ranges::find(sheet.lines, true, &SheetLine::hovered);
  if (line != sheet.lines.end()) {
    if (menu && viewport_.inRange(line->line) && !sheet.pointedReg)
      return;
    selection.instr = instrAt(sheet.view, line->line);
    viewport_.setCursor(line->line, io.KeyShift);
  } else if (!overRows && !sheet.pointedReg) {
    return;
  }
  if (position_.run == app_.position().run)
    app_.navigation.selectInPlace(selection);
  else
    app_.navigation.go(position_, selection);
}

} // namespace mirscope::gui
