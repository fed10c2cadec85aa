// Copy chains as paths over a track for each bank. Those of the selection are drawn, or else the
// costliest in view; the moves of other chains are small dots.
#include "gui/columns/column.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

constexpr std::array trackBanks{Bank::Sgpr, Bank::Vgpr, Bank::Stack, Bank::Agpr};

float trackOf(const Strip &strip, Bank bank) {
  const Bank vector = bank == Bank::Av ? Bank::Vgpr : bank;
  const auto *track = std::ranges::find(trackBanks, bank == Bank::Mask ? Bank::Sgpr : vector);
  const float place =
      track == trackBanks.end() ? 0.5F : static_cast<float>(track - trackBanks.begin());
  return std::floor(strip.left + ((place + 0.5F) * strip.width() / trackBanks.size()));
}

std::span<const ChainNode> nodesAt(const CopyChain &chain, Row row) {
  return std::ranges::equal_range(chain.nodes, row, {}, &ChainNode::row);
}

std::vector<ChainIndex> selectedChains(const Sheet &sheet, Side side) {
  constexpr std::size_t mostChains = 8;
  const CopyChains &copies = sheet.view(side).copies();
  const std::optional<Reg> reg = sheet.selectedReg(side);
  const std::optional<Row> selected = sheet.selectedRow(side);
  const auto holdsSelection = [&](const ChainNode &node) { return node.place.reg.overlaps(*reg); };
  std::set<ChainIndex> chains;
  for (const SheetLine &line : sheet.lines)
    if (const auto row = line.rows.on(side);
        row && reg && (reg->isVirtual() || !sheet.selection.instr || row == selected))
      for (const ChainIndex chain : copies.through(*row))
        if (std::ranges::any_of(nodesAt(copies.chain(chain), *row), holdsSelection))
          chains.insert(chain);
  if (selected && chains.empty())
    std::ranges::copy(copies.through(*selected), std::inserter(chains, chains.end()));
  std::vector<ChainIndex> costliest(chains.begin(), chains.end());
  costliest.resize(std::min(costliest.size(), mostChains));
  return costliest;
}

void drawLink(ImVec2 from, ImVec2 to, ImU32 colour, float thickness, bool dashed) {
  // An edge that goes back up, around a loop, bows out to clear those that come down.
  const float bow = to.y < from.y ? -px(12) : 0;
  const float middle = (from.y + to.y) / 2;
  const ImVec2 first(from.x + bow, bow == 0 ? middle : from.y);
  const ImVec2 second(to.x + bow, bow == 0 ? middle : to.y);
  ImDrawList &list = *ImGui::GetWindowDrawList();
  if (!dashed)
    return list.AddBezierCubic(from, first, second, to, colour, thickness, 16);
  const auto at = [&](float t) {
    const auto mix = [t, u = 1 - t](float a, float b, float c, float d) {
      return (u * u * ((u * a) + (3 * t * b))) + (t * t * ((3 * u * c) + (t * d)));
    };
    return ImVec2(mix(from.x, first.x, second.x, to.x), mix(from.y, first.y, second.y, to.y));
  };
  constexpr float mostDashes = 80;
  const float dashes =
      std::clamp(std::floor(std::hypot(to.x - from.x, to.y - from.y) / px(7)), 2.0F, mostDashes);
  for (int dash = 0; dash < static_cast<int>(dashes); ++dash)
    list.AddLine(at(static_cast<float>(dash) / dashes),
                 at((static_cast<float>(dash) + 0.55F) / dashes), colour, thickness);
}

/// Of a side that is a ghost, only the links that the other lacks.
void drawEdges(const Sheet &sheet, const Strip &strip, Side side, const CopyChain &chain,
               float strength) {
  // Nodes just off the screen have edges that cross it. A chain may have thousands further away.
  constexpr std::ptrdiff_t margin = 32;
  constexpr std::ptrdiff_t mostNodes = 400;
  const bool isGhost = side != sheet.mainSide();
  const auto lineOf = [&](const ChainNode &node) {
    return sheet.sides.diff().lineOf(side, node.row);
  };
  const std::ptrdiff_t first =
      std::ranges::lower_bound(chain.nodes, sheet.ranges.front().first, {}, lineOf) -
      chain.nodes.begin();
  const std::ptrdiff_t last =
      std::ranges::lower_bound(chain.nodes, sheet.ranges.back().end, {}, lineOf) -
      chain.nodes.begin();
  const std::ptrdiff_t end =
      std::min(std::min(last, first + mostNodes) + margin, std::ssize(chain.nodes));
  const float aside = isGhost ? -px(4) : 0;
  for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(first - margin, 0); i < end; ++i)
    for (const std::uint32_t source : chain.nodes[i].sources) {
      const ChainNode &node = chain.nodes[i];
      const ChainNode &origin = chain.nodes[source];
      const ImVec2 from(trackOf(strip, origin.bank) + aside, sheet.middleOf(side, origin.row));
      const ImVec2 to(trackOf(strip, node.bank) + aside, sheet.middleOf(side, node.row));
      if (std::max(from.y, to.y) < sheet.top || std::min(from.y, to.y) > sheet.bottom ||
          from.y == to.y)
        continue;
      if (sheet.drawsBoth() && sheet.sides.isOwnLink(side, origin.row, node.row))
        drawLink(from, to, fade(isGhost ? palette().removed : palette().inserted, strength),
                 px(1) * 1.5F, isGhost);
      else if (!isGhost)
        drawLink(from, to, fade(palette().bank(origin.bank), strength), px(1) * 1.5F, false);
    }
}

void drawNode(const ChainNode &node, ImVec2 at) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  const ImU32 colour = palette().bank(node.bank);
  const float size = px(4);
  if (node.crossesBanks) {
    const float reach = px(6);
    list.AddQuadFilled(plus(at, {0, -reach}), plus(at, {reach, 0}), plus(at, {0, reach}),
                       plus(at, {-reach, 0}), colour);
  } else if (node.role == ChainNode::Role::Use) {
    list.AddRectFilled(plus(at, {-size - 1, -px(1)}), plus(at, {size + 1, px(2)}), colour);
  } else {
    list.AddCircleFilled(at, size, colour);
  }
  if (node.roundTrip)
    list.AddCircle(at, px(8), palette().warning, 0, px(1) * 1.5F);
}

void nameNode(const Sheet &sheet, const Strip &strip, const ChainNode &node, ImVec2 at) {
  const std::string name = node.role == ChainNode::Role::Use ? "use" : placeName(node.place);
  const float gap = px(node.roundTrip ? 11 : 8);
  const float width = textWidth(name);
  const float left = at.x + gap + width < strip.right ? at.x + gap : at.x - gap - width;
  if (left <= strip.left)
    return;
  const ImVec2 corner(left, sheet.textTop(at.y - (sheet.rowHeight / 2)));
  ImGui::GetWindowDrawList()->AddRectFilled(
      plus(corner, {-px(1), 0}), plus(corner, {width + px(1), ImGui::GetTextLineHeight()}),
      fade(palette().canvas, 0.85F), px(3));
  drawText(corner, palette().bank(node.bank), name);
}

void explain(const CopyChains &copies, Row row) {
  constexpr std::size_t mostChains = 6;
  const std::vector<ChainIndex> chains = copies.through(row);
  if (chains.empty() || !tooltipDue())
    return;
  showTooltip([&] {
    for (std::size_t i = 0; i < std::min(chains.size(), mostChains); ++i) {
      const CopyChain &chain = copies.chain(chains[i]);
      const ChainNode &node = nodesAt(chain, row).back();
      code(placeName(node.place), palette().bank(node.bank));
      ImGui::SameLine();
      label(chain.describe());
    }
  });
}

class CopiesColumn : public ColumnView {
public:
  bool hasContent(const PassView &view) const override { return !view.copies().chains.empty(); }

  void drawHeader(Sheet &sheet, const Strip &strip) override {
    const UseFont font(Font::Small);
    if (!hasContent(sheet.mainView()) &&
        !(sheet.drawsBoth() && hasContent(sheet.view(Side::Before)))) {
      drawText({strip.left + px(10), headerLine(sheet, 0)}, palette().faint, "none");
      return;
    }
    const bool roomy = strip.width() / trackBanks.size() > textWidth("VGPR") + px(4);
    for (const Bank bank : trackBanks) {
      const std::string_view name =
          bankName(bank).substr(0, roomy ? 5 : (bank == Bank::Stack ? 2 : 1));
      drawText({trackOf(strip, bank) - (textWidth(name) / 2), headerLine(sheet, 0)},
               fade(palette().bank(bank), 0.8F), name);
    }
  }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    strip.wanted = px(120);
    if (sheet.ranges.empty())
      return;
    if (sheet.drawsBoth())
      drawSide(sheet, strip, Side::Before);
    const std::vector<ChainIndex> chains = drawSide(sheet, strip, sheet.mainSide());
    const UseFont font(Font::SmallCode);
    for (const SheetLine &line : sheet.lines)
      if (const std::optional<Row> row = line.rows.on(sheet.mainSide()))
        drawNodes(sheet, strip, line, *row, chains);
  }

private:
  /// Returns the chains whose links it drew.
  static std::vector<ChainIndex> drawSide(const Sheet &sheet, const Strip &strip, Side side) {
    std::vector<ChainIndex> chains = selectedChains(sheet, side);
    const std::optional<ChainIndex> foremost = drawMoves(sheet, strip, side);
    const float strength = chains.empty() ? 0.7F : 1;
    if (chains.empty() && foremost)
      chains.push_back(*foremost);
    for (const ChainIndex chain : chains)
      drawEdges(sheet, strip, side, sheet.view(side).copies().chain(chain), strength);
    return chains;
  }

  /// A dot for each move in view. Returns the costliest chain of those with a move that the other
  /// side lacks, or else of all.
  static std::optional<ChainIndex> drawMoves(const Sheet &sheet, const Strip &strip, Side side) {
    const CopyChains &copies = sheet.view(side).copies();
    const bool isGhost = side != sheet.mainSide();
    std::optional<std::pair<bool, ChainIndex>> foremost;
    for (const SheetLine &line : sheet.lines) {
      const std::optional<Row> row = line.rows.on(side);
      const bool isOwn = row && sheet.drawsBoth() && !sheet.sides.diff().twinOf(side, *row);
      for (const ChainIndex chain :
           row && (isOwn || !isGhost) ? copies.through(*row) : std::vector<ChainIndex>()) {
        const auto nodes = nodesAt(copies.chain(chain), *row);
        const auto move = std::ranges::find(nodes, ChainNode::Role::Move, &ChainNode::role);
        if (move == nodes.end())
          continue;
        foremost = std::min(foremost.value_or(std::pair(!isOwn, chain)), std::pair(!isOwn, chain));
        const ImU32 colour =
            isOwn ? (isGhost ? palette().removed : palette().inserted) : palette().bank(move->bank);
        ImGui::GetWindowDrawList()->AddCircleFilled(
            {trackOf(strip, move->bank) - (isGhost ? px(4) : 0), sheet.middleOf(side, *row)}, px(2),
            fade(colour, 0.7F));
        break;
      }
    }
    return foremost ? std::optional(foremost->second) : std::nullopt;
  }

  static void drawNodes(Sheet &sheet, const Strip &strip, const SheetLine &line, Row row,
                        const std::vector<ChainIndex> &chains) {
    const CopyChains &copies = sheet.mainView().copies();
    const float y = line.top + (sheet.rowHeight / 2);
    const ChainNode *named = nullptr;
    for (const ChainIndex chain : chains)
      for (const ChainNode &node : nodesAt(copies.chain(chain), row)) {
        drawNode(node, {trackOf(strip, node.bank), y});
        if (named == nullptr || trackOf(strip, node.bank) > trackOf(strip, named->bank))
          named = &node;
      }
    if (named != nullptr)
      nameNode(sheet, strip, *named, {trackOf(strip, named->bank), y});
    if (!line.hovered || !strip.hovered)
      return;
    if (named != nullptr) {
      sheet.pointedReg = named->place.reg.whole();
      sheet.pointedSide = sheet.mainSide();
    }
    explain(copies, row);
  }
};

} // namespace

std::unique_ptr<ColumnView> makeCopiesColumn() { return std::make_unique<CopiesColumn>(); }

} // namespace mirscope::gui
