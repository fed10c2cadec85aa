// A lane for each interval that reaches the lines in view: those that changed or all, with the
// pinned and the selected ones among them. Where they do not fit, only the latter have lanes,
// beside a map of all registers.
#include "gui/columns/register_map.h"
#include "gui/widgets/widgets.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

using Positions = std::vector<std::uint32_t>;

struct Lane {
  const IntervalLane *ranges = nullptr;
  float left = 0;
  float width = 0;
  bool pinned = false;
  bool selected = false;

  float middle() const { return left + std::floor(width / 2); }
};

/// `v4:7`, as a lane has no room for brackets.
std::string laneName(Reg reg) {
  std::string name = compactName(reg);
  std::erase_if(name, [](char letter) { return letter == '[' || letter == ']' || letter == ' '; });
  return name;
}

const Interval &namedIn(const Sheet &sheet, const IntervalLane &lane) {
  const Interval *own =
      lane.on(sheet.sides.isOfRuns() && sheet.drawsBoth() ? sheet.own : sheet.mainSide());
  return own != nullptr ? *own : lane.main();
}

bool hasGhost(const Sheet &sheet, const IntervalLane &lane) {
  return sheet.drawsBoth() && lane.changed && lane.on(Side::Before) != nullptr;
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

void drawEvents(const Sheet &sheet, Side side, const Interval &interval, float x, float reach,
                bool isGhost) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  for (const LineRange range : sheet.ranges) {
    for (const Row def : rowsIn(interval.defs, sheet.sides.diff(), side, range))
      list.AddCircleFilled({x, sheet.middleOf(side, def)}, px(isGhost ? 3.5F : 4.5F),
                           isGhost ? sheet.ghostColour() : rangeColour(interval));
    for (const Row use : rowsIn(interval.uses, sheet.sides.diff(), side, range))
      list.AddRectFilled({x - reach, sheet.middleOf(side, use) - px(1)},
                         {x + reach, sheet.middleOf(side, use) + px(1)},
                         isGhost ? sheet.ghostColour() : palette().text);
  }
}

void drawLane(const Sheet &sheet, const Lane &lane, bool pointed) {
  const Interval *interval = lane.ranges->on(sheet.mainSide());
  const ImU32 colour = rangeColour(namedIn(sheet, *lane.ranges));
  if (lane.selected || pointed)
    ImGui::GetWindowDrawList()->AddRectFilled({lane.left, sheet.top},
                                              {lane.left + lane.width, sheet.bottom},
                                              fade(colour, lane.selected ? 0.13F : 0.06F));
  const bool ghost = hasGhost(sheet, *lane.ranges);
  const float apart = ghost && interval != nullptr ? px(5) : 0;
  if (ghost) {
    const Interval &earlier = *lane.ranges->on(Side::Before);
    const float x = lane.middle() - apart;
    drawRange(sheet, Side::Before, earlier.segments,
              {x - px(2), x + px(3), fade(sheet.ghostColour(), 0.9F), true});
    drawEvents(sheet, Side::Before, earlier, x, px(4), true);
  }
  if (interval == nullptr)
    return;
  const float strength = lane.selected ? 1 : 0.55F;
  const float x = lane.middle() + apart;
  const auto parts = static_cast<float>(interval->subRanges.size());
  const float half = parts == 0 ? px(3) : std::min((lane.width / 2) - apart - px(1), parts * px(2));
  drawRange(sheet, sheet.mainSide(), interval->segments,
            {x - half, x + half, fade(colour, parts == 0 ? strength : 0.15F)});
  float left = x - half;
  for (const SubRange &part : interval->subRanges) {
    const float pitch = 2 * half / parts;
    drawRange(sheet, sheet.mainSide(), part.segments,
              {left, left + pitch - (pitch >= 2 ? 1 : 0), fade(colour, strength)});
    left += pitch;
  }
  drawEvents(sheet, sheet.mainSide(), *interval, x, std::max(half + px(1), px(apart > 0 ? 5 : 6)),
             false);
}

class IntervalsColumn : public ColumnView {
public:
  void drawRows(Sheet &sheet, const Strip &strip) override {
    const IntervalLanes &all = sheet.sides.lanes();
    Positions inView = all.reaching(sheet.ranges);
    std::erase_if(inView, [&](std::uint32_t i) { return !isDrawn(sheet, all.lanes()[i]); });
    const Positions selected =
        lanesOf(sheet, sheet.selection.reg ? std::set{*sheet.selection.reg} : std::set<Reg>());
    const Positions pinned = lanesOf(sheet, sheet.app.navigation.pinned());
    const Positions focus = findFocus(sheet, selected, pinned);
    Positions chosen = inView;
    if (filtered(sheet))
      std::erase_if(chosen, [&](std::uint32_t i) { return !all.lanes()[i].changed; });
    chosen.insert(chosen.end(), focus.begin(), focus.end());
    std::ranges::sort(chosen);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    std::ranges::stable_partition(
        chosen, [&](std::uint32_t i) { return std::ranges::count(pinned, i) > 0; });

    map_.reset();
    strip.wanted =
        std::min(widthOf(sheet, chosen, false), widthOf(sheet, chosen, true) + px(80)) + px(10);
    if (isAllocating(sheet) || widthOf(sheet, chosen, true) > strip.width() - px(8)) {
      // Lanes that came and went with the selection would move the map under the mouse.
      const float room =
          std::max(std::floor(strip.width() / 5 / px(27)), static_cast<float>(pinned.size() + 1)) *
          px(27);
      chosen = focus;
      while (!chosen.empty() && widthOf(sheet, chosen, true) > std::min(room, strip.width() / 2))
        chosen.pop_back();
      map_.emplace(sheet, strip.left + px(10) + std::min(room, strip.width() / 2), strip.right);
      map_->drawRows(sheet, strip, inView, selected, findSubject(sheet));
      strip.wanted =
          std::min(isAllocating(sheet) ? px(560) : strip.wanted, map_->wanted() + px(100));
    }
    placeLanes(sheet, strip, chosen, selected, pinned);
    const float mouse = ImGui::GetIO().MousePos.x;
    for (const Lane &lane : lanes_) {
      const bool pointed = mouse >= lane.left && mouse < lane.left + lane.width &&
                           (strip.hovered || (strip.headerHovered && !overLinks_));
      drawLane(sheet, lane, pointed);
      if (pointed)
        pointAtLane(sheet, *lane.ranges);
    }
    drawConflict(sheet);
  }

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    drawLinks(sheet, strip);
    const UseFont font(Font::SmallCode);
    if (map_)
      map_->drawHeader(sheet);
    for (const Lane &lane : lanes_) {
      const Interval &interval = namedIn(sheet, *lane.ranges);
      const std::string name = laneName(interval.reg);
      const std::string place = interval.assigned ? laneName(*interval.assigned) : "";
      const ImU32 colour = lane.ranges->on(sheet.mainSide()) != nullptr ? rangeColour(interval)
                                                                        : sheet.ghostColour();
      if (upright_) {
        const float room = sheet.top - sheet.headerTop - px(22);
        const float x = lane.middle() - px(place.empty() ? 7 : 13);
        drawUpright(strip, {x, sheet.top - px(3)}, colour, elide(name, room));
        drawUpright(strip, {x + px(12), sheet.top - px(3)}, palette().dim, elide(place, room));
      } else {
        drawText({lane.middle() - (textWidth(name) / 2), headerLine(sheet, place.empty() ? 0 : 1)},
                 colour, name);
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
  static bool isAllocating(const Sheet &sheet) {
    return sheet.mainView().step() && sheet.mainView().pass().details->allocation;
  }

  /// The selected register, or else the first of the step's that still exists.
  static const Interval *findSubject(const Sheet &sheet) {
    std::vector<Reg> wanted(sheet.stepRegisters.begin(), sheet.stepRegisters.end());
    if (sheet.selection.reg)
      wanted.insert(wanted.begin(), *sheet.selection.reg);
    for (const Reg reg : isAllocating(sheet) ? wanted : std::vector<Reg>())
      if (const auto found = sheet.mainView().liveness().overlapping(reg);
          reg.isVirtual() && !found.empty())
        return found.data();
    return nullptr;
  }

  /// Where the two registers of the selected copy kept the coalescer from joining them.
  void drawConflict(const Sheet &sheet) const {
    const PassView &view = sheet.mainView();
    const std::optional<Row> row = sheet.selectedRow(sheet.mainSide());
    const auto conflict = row ? view.conflictAt(*row) : std::nullopt;
    for (const Lane &lane : lanes_)
      if (conflict && std::ranges::count(conflict->registers, lane.ranges->main().reg) > 0)
        drawRange(
            sheet, sheet.mainSide(), conflict->ranges,
            {lane.left + px(1), lane.left + lane.width - px(1), fade(palette().error, 0.35F)});
  }

  static bool filtered(const Sheet &sheet) {
    return !sheet.app.settings.allIntervals && sheet.sides.lanes().anyChanged();
  }

  static bool isDrawn(const Sheet &sheet, const IntervalLane &lane) {
    return lane.on(sheet.mainSide()) != nullptr || hasGhost(sheet, lane);
  }

  static void addLanes(const Sheet &sheet, Side side, Reg reg, Positions &lanes) {
    for (const std::uint32_t lane : sheet.sides.lanes().of(side, reg))
      if (isDrawn(sheet, sheet.sides.lanes().lanes()[lane]) && std::ranges::count(lanes, lane) == 0)
        lanes.push_back(lane);
  }

  static Positions lanesOf(const Sheet &sheet, const std::set<Reg> &regs) {
    Positions lanes;
    for (const Side side : {Side::After, Side::Before})
      for (const Reg reg : regs)
        if (side == sheet.own || !sheet.sides.isOfRuns())
          addLanes(sheet, side, reg, lanes);
    std::ranges::sort(lanes);
    return lanes;
  }

  /// The lanes that are always in view, the most wanted first: the selected register, the pinned
  /// ones, and those of the selected instruction and of the step.
  Positions findFocus(const Sheet &sheet, const Positions &selected, const Positions &pinned) {
    constexpr std::size_t mostLooks = 4;
    Positions focus = selected;
    std::ranges::copy_if(pinned, std::back_inserter(focus),
                         [&](std::uint32_t i) { return std::ranges::count(selected, i) == 0; });
    // A click on a lane selects a register, and must not move the lanes under the mouse.
    if (!sheet.selection.reg || !ImGui::IsWindowHovered())
      leading_ = sheet.selection.instr;
    for (const Reg reg : sheet.stepRegisters)
      addLanes(sheet, Side::After, reg, focus);
    std::vector<Line> lines(sheet.lookedAt.begin(),
                            sheet.lookedAt.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                         sheet.lookedAt.size(), mostLooks)));
    if (const auto line = leading_ ? sheet.sides.lineOf(sheet.own, *leading_) : std::nullopt)
      lines.insert(lines.begin(), *line);
    for (const Line line : lines)
      for (const Side side : {Side::After, Side::Before})
        if (const Instr *instr = sheet.sides.instrAt(side, line))
          for (const Operand &operand : instr->operands())
            if (operand.isReg() || operand.kind == OperandKind::StackSlot)
              addLanes(sheet, side, operand.reg().whole(), focus);
    return focus;
  }

  static float widthOf(const Sheet &sheet, const IntervalLane &lane, bool upright) {
    const Interval &interval = namedIn(sheet, lane);
    const float least = px(hasGhost(sheet, lane) && lane.on(Side::After) != nullptr ? 24 : 16);
    if (upright)
      return std::max(least, px(interval.assigned ? 27 : 0));
    const UseFont font(Font::SmallCode);
    return px(10) + std::max({textWidth(laneName(interval.reg)), least,
                              interval.assigned ? textWidth(laneName(*interval.assigned)) : 0});
  }

  /// Stops counting well past any width that a column has.
  static float widthOf(const Sheet &sheet, const Positions &lanes, bool upright) {
    float total = 0;
    for (auto lane = lanes.begin(); lane != lanes.end() && total < ImGui::GetIO().DisplaySize.x;
         ++lane)
      total += widthOf(sheet, sheet.sides.lanes().lanes()[*lane], upright);
    return total;
  }

  /// Names stand upright where they would not all fit lying down.
  void placeLanes(const Sheet &sheet, const Strip &strip, const Positions &chosen,
                  const Positions &selected, const Positions &pinned) {
    upright_ = map_ || widthOf(sheet, chosen, false) > strip.width() - px(8);
    lanes_.clear();
    float left = strip.left + px(4);
    for (const std::uint32_t i : chosen) {
      const IntervalLane &ranges = sheet.sides.lanes().lanes()[i];
      lanes_.push_back({&ranges, left, widthOf(sheet, ranges, upright_),
                        std::ranges::count(pinned, i) > 0, std::ranges::count(selected, i) > 0});
      left += lanes_.back().width;
    }
  }

  /// From the right, as many as fit beside the title.
  void drawLinks(Sheet &sheet, const Strip &strip) {
    const UseFont font(Font::Small);
    overLinks_ = false;
    float right = strip.right;
    const auto add = [&](const std::string &text, std::string_view command, std::string_view help) {
      right -= textWidth(text) + px(8);
      if (right < strip.left + px(76))
        return;
      ImGui::SetCursorScreenPos({right, sheet.headerTop + px(6)});
      if (link(text))
        sheet.app.commands.request(command);
      overLinks_ = overLinks_ || ImGui::IsItemHovered();
      tooltip(help);
    };
    if (!sheet.sides.isUnchanged())
      add(sheet.drawsBoth() ? "both" : sheet.names.at(indexOf(sheet.mainSide())), "text.sides",
          "Which side EXEC, intervals, pressure and chains show (B). With both, the earlier range "
          "is an outline.");
    if (!map_)
      add(filtered(sheet) ? "changed" : "all", "text.all-intervals",
          "Show all intervals, or only those that changed, the selected and the pinned ones (I). "
          "Where none changed, all are shown.");
  }

  std::vector<Lane> lanes_;
  std::optional<RegisterFiles> map_;
  std::optional<InstrId> leading_;
  bool upright_ = false;
  bool overLinks_ = false;
};

} // namespace

std::unique_ptr<ColumnView> makeIntervalsColumn() { return std::make_unique<IntervalsColumn>(); }

} // namespace mirscope::gui
