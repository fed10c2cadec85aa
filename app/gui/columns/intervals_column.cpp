// A lane for each interval that reaches the rows in view: the pinned ones, then those that the pass
// touched or all, with the selected one among them.
#include "gui/columns/interval_index.h"
#include "gui/widgets/explain.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

struct Lane {
  const Interval *interval = nullptr;
  float left = 0;
  float width = 0;
  bool pinned = false;
  bool selected = false;
  bool pointed = false;

  float middle() const { return left + std::floor(width / 2); }
};

/// `v4:7`, as a lane has no room for brackets.
std::string laneName(Reg reg) {
  std::string name = compactName(reg);
  std::erase_if(name, [](char letter) { return letter == '[' || letter == ']' || letter == ' '; });
  return name;
}

ImU32 colourOf(const Interval &interval) {
  return interval.reg.file == RegFile::Vcc ? palette().sgpr : palette().bank(interval.bank());
}

float yOf(const Sheet &sheet, Point point, bool isEnd) {
  const Row row = rowAt(point);
  if (slotAt(point) == Slot::Start && isEnd && row != Row{})
    return sheet.topOf(rowBefore(row)) + sheet.rowHeight;
  constexpr std::array depths{0.0F, 0.3F, 0.5F, 0.75F};
  return sheet.topOf(row) + std::floor(depths.at(indexOf(slotAt(point))) * sheet.rowHeight);
}

void drawSegments(const Sheet &sheet, const Segments &segments, float left, float right,
                  ImU32 colour) {
  for (const RowSpan span : sheet.spans)
    for (const Segment &segment : segmentsIn(segments, span)) {
      const bool fromAbove = rowAt(segment.from) < span.first;
      const bool goesOn = segment.to > pointAt(rowAfter(span.last), Slot::Start);
      const float top =
          span.first == sheet.spans.front().first ? sheet.top : sheet.topOf(span.first);
      const float bottom = span.last == sheet.spans.back().last
                               ? sheet.bottom
                               : sheet.topOf(span.last) + sheet.rowHeight;
      ImGui::GetWindowDrawList()->AddRectFilled(
          {left, fromAbove ? top : yOf(sheet, segment.from, false)},
          {right, goesOn ? bottom : yOf(sheet, segment.to, true)}, colour);
    }
}

/// Writes upwards from `foot`, the lower left corner.
void drawUpright(const Strip &strip, ImVec2 foot, ImU32 colour, std::string_view text) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  const int first = list.VtxBuffer.Size;
  // ImGui drops glyphs outside the clip rectangle, so the text is laid out inside it and then
  // moved.
  const ImVec2 start(std::floor(strip.left), std::floor(foot.y - ImGui::GetTextLineHeight()));
  drawText(start, colour, text);
  for (int i = first; i < list.VtxBuffer.Size; ++i) {
    ImVec2 &at = list.VtxBuffer[i].pos;
    at = {foot.x + (at.y - start.y), foot.y - (at.x - start.x)};
  }
}

void explain(const Listing &listing, const Interval &interval) {
  showTooltip([&] {
    code(compactName(interval.reg), colourOf(interval));
    ImGui::SameLine();
    provenanceBadge(interval.provenance);
    paragraph(explainReg(listing, interval.reg));
    paragraph(explainInterval(interval), palette().dim);
    paragraph("Click to select it, and press P to pin it.", palette().faint);
  });
}

class IntervalsColumn : public ColumnView {
public:
  void drawRows(Sheet &sheet, const Strip &strip) override {
    lanes_.clear();
    const IntervalIndex *index =
        index_.get(sheet.app.jobs, sheet.shared,
                   [view = sheet.shared](const std::stop_token &) { return IntervalIndex(*view); });
    if (index == nullptr)
      return;
    chooseLanes(sheet, strip, *index);
    placeLanes(sheet, strip);
    const float mouse = ImGui::GetIO().MousePos.x;
    for (Lane &lane : lanes_) {
      lane.pointed = mouse >= lane.left && mouse < lane.left + lane.width &&
                     (strip.hovered || (strip.headerHovered && !overFilter_));
      drawLane(sheet, lane);
      if (!lane.pointed)
        continue;
      sheet.pointedReg = lane.interval->reg;
      if (tooltipDue())
        explain(sheet.view.after(), *lane.interval);
    }
    drawScrollBar(sheet, strip);
  }

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    drawFilter(sheet, strip);
    const UseFont font(Font::SmallCode);
    for (const Lane &lane : lanes_) {
      const Interval &interval = *lane.interval;
      const std::string name = laneName(interval.reg);
      const std::string place = interval.assigned ? laneName(*interval.assigned) : "";
      if (upright_) {
        const float room = sheet.top - sheet.headerTop - px(25);
        const float x = lane.middle() - px(place.empty() ? 7 : 13);
        drawUpright(strip, {x, sheet.top - px(3)}, colourOf(interval), elide(name, room));
        drawUpright(strip, {x + px(12), sheet.top - px(3)}, palette().dim, elide(place, room));
      } else {
        drawText({lane.middle() - (textWidth(name) / 2), headerLine(sheet, place.empty() ? 0 : 1)},
                 colourOf(interval), name);
        drawText({lane.middle() - (textWidth(place) / 2), headerLine(sheet, 0)}, palette().dim,
                 place);
      }
      if (lane.pinned)
        ImGui::GetWindowDrawList()->AddRectFilled({lane.left + px(2), sheet.top - px(2)},
                                                  {lane.left + lane.width - px(2), sheet.top},
                                                  palette().text);
      landmark("interval " + compactName(interval.reg), {lane.middle(), sheet.top - px(10)});
    }
  }

private:
  static bool filtered(const Sheet &sheet) {
    return !sheet.app.settings.allIntervals && !sheet.view.touchedIntervals().empty();
  }

  /// A click on a lane selects a register, and must not move the lanes under the mouse.
  void followInstruction(const Sheet &sheet) {
    if (sheet.selection.reg)
      return;
    std::set<Reg> named;
    if (const auto row = sheet.selectedRow())
      for (const Operand &operand : sheet.view.after().instr(*row)->operands())
        if (operand.isReg() || operand.kind == OperandKind::StackSlot)
          named.insert(operand.reg().whole());
    if (std::exchange(leading_, named) != leading_)
      offset_ = 0;
  }

  void chooseLanes(const Sheet &sheet, const Strip &strip, const IntervalIndex &index) {
    followInstruction(sheet);
    const Liveness &liveness = sheet.view.liveness();
    const auto intervalsOf = [&](const std::set<Reg> &regs) {
      std::set<const Interval *> found;
      for (const Reg reg : regs)
        for (const Interval &interval : liveness.overlapping(reg))
          if (!interval.segments.empty())
            found.insert(&interval);
      return found;
    };
    const auto pinned = intervalsOf(sheet.app.navigation.pinned());
    const auto leading = intervalsOf(leading_);
    auto all = intervalsOf(sheet.selection.reg ? std::set{*sheet.selection.reg} : std::set<Reg>());
    all.insert(pinned.begin(), pinned.end());
    all.insert(leading.begin(), leading.end());
    for (const std::size_t i : index.reaching(sheet.spans, filtered(sheet)))
      all.insert(&liveness.intervals[i]);

    for (const Interval *interval : all)
      lanes_.push_back(
          {.interval = interval,
           .pinned = pinned.contains(interval),
           .selected = sheet.selection.reg && interval->reg.overlaps(*sheet.selection.reg)});
    // While all lanes are in sight they stay in the order of their registers.
    const bool crowded = static_cast<float>(lanes_.size()) * px(27) > strip.width();
    std::ranges::sort(lanes_, {}, [&](const Lane &lane) {
      return std::tuple(!lane.pinned, crowded && !leading.contains(lane.interval), lane.interval);
    });
  }

  /// Names stand upright where they would not all fit lying down. Keeps only the lanes in sight.
  void placeLanes(const Sheet &sheet, const Strip &strip) {
    const UseFont font(Font::SmallCode);
    const float room = strip.width() - px(8);
    total_ = 0;
    for (auto lane = lanes_.begin(); lane != lanes_.end() && total_ <= room; ++lane) {
      const Interval &interval = *lane->interval;
      lane->width =
          px(10) + std::max({textWidth(laneName(interval.reg)), px(16),
                             interval.assigned ? textWidth(laneName(*interval.assigned)) : 0});
      total_ += lane->width;
    }
    upright_ = total_ > room;
    total_ = 0;
    for (Lane &lane : lanes_) {
      if (upright_)
        lane.width = px(lane.interval->assigned ? 27 : 16);
      lane.left = std::exchange(total_, total_ + lane.width);
    }
    const auto selected = std::ranges::find(lanes_, true, &Lane::selected);
    if (std::exchange(followed_, sheet.selection.reg) != followed_ && selected != lanes_.end())
      offset_ =
          std::min(std::max(offset_, selected->left + selected->width - room), selected->left);
    offset_ = std::clamp(offset_ + strip.sideways, 0.0F, std::max(total_ - room, 0.0F));
    for (Lane &lane : lanes_)
      lane.left += strip.left + px(4) - std::floor(offset_);
    std::erase_if(lanes_, [&](const Lane &lane) {
      return lane.left < strip.left || lane.left + lane.width > strip.right;
    });
  }

  static void drawLane(const Sheet &sheet, const Lane &lane) {
    const Interval &interval = *lane.interval;
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const ImU32 colour = colourOf(interval);
    if (lane.selected || lane.pointed)
      list.AddRectFilled({lane.left, sheet.top}, {lane.left + lane.width, sheet.bottom},
                         fade(colour, lane.selected ? 0.13F : 0.06F));
    const float strength = lane.selected ? 1 : 0.55F;
    const float x = lane.middle();
    const auto parts = static_cast<float>(interval.subRanges.size());
    const float half = parts == 0 ? px(3) : std::min((lane.width / 2) - px(2), parts * px(2));
    drawSegments(sheet, interval.segments, x - half, x + half,
                 fade(colour, parts == 0 ? strength : 0.15F));
    float left = x - half;
    for (const SubRange &part : interval.subRanges) {
      const float pitch = 2 * half / parts;
      drawSegments(sheet, part.segments, left, left + pitch - (pitch >= 2 ? 1 : 0),
                   fade(colour, strength));
      left += pitch;
    }
    for (const RowSpan span : sheet.spans) {
      for (const Row def : rowsIn(interval.defs, span))
        list.AddCircleFilled({x, sheet.middleOf(def)}, px(5), colour);
      const float reach = std::max(half + px(1), px(6));
      for (const Row use : rowsIn(interval.uses, span))
        list.AddRectFilled({x - reach, sheet.middleOf(use) - px(1)},
                           {x + reach, sheet.middleOf(use) + px(1)}, palette().text);
    }
  }

  void drawScrollBar(const Sheet &sheet, const Strip &strip) {
    const float room = strip.width() - px(8);
    if (total_ <= room)
      return;
    const float top = sheet.bottom - px(10);
    ImGui::SetCursorScreenPos({strip.left, top});
    ImGui::InvisibleButton("lanes", {strip.width(), px(10)});
    if (ImGui::IsItemActive())
      offset_ = ((ImGui::GetIO().MousePos.x - strip.left) / strip.width() * total_) - (room / 2);
    const float size = std::max(room * room / total_, px(16));
    const float left =
        strip.left + px(4) + ((room - size) * std::clamp(offset_ / (total_ - room), 0.0F, 1.0F));
    ImDrawList &list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({strip.left + 1, top}, {strip.right, sheet.bottom}, palette().canvas);
    list.AddRectFilled({left, top + px(2)}, {left + size, sheet.bottom - px(2)}, palette().faint,
                       px(3));
  }

  void drawFilter(Sheet &sheet, const Strip &strip) {
    const UseFont font(Font::Small);
    const std::string_view text = filtered(sheet) ? "touched" : "all";
    overFilter_ = false;
    if (strip.width() < px(84) + textWidth(text))
      return;
    ImGui::SetCursorScreenPos({strip.right - textWidth(text) - px(7), sheet.headerTop + px(6)});
    if (link(text))
      sheet.app.commands.request("text.all-intervals");
    overFilter_ = ImGui::IsItemHovered();
    tooltip("Show all intervals, or only those that this pass touched, the selected and the pinned "
            "ones (I). A pass that touched none shows all.");
  }

  Async<ViewKey, IntervalIndex> index_;
  std::vector<Lane> lanes_;
  /// The registers of the selected instruction.
  std::set<Reg> leading_;
  std::optional<Reg> followed_;
  bool upright_ = false;
  bool overFilter_ = false;
  float offset_ = 0;
  float total_ = 0;
};

} // namespace

std::unique_ptr<ColumnView> makeIntervalsColumn() { return std::make_unique<IntervalsColumn>(); }

} // namespace mirscope::gui
