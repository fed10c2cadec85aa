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

std::span<const ChainNode> nodesIn(const CopyChain &chain, RowSpan span) {
  return {std::ranges::lower_bound(chain.nodes, span.first, {}, &ChainNode::row),
          std::ranges::upper_bound(chain.nodes, span.last, {}, &ChainNode::row)};
}

std::vector<ChainIndex> selectedChains(const Sheet &sheet) {
  constexpr std::size_t mostChains = 8;
  const CopyChains &copies = sheet.view.copies();
  const auto holdsSelection = [&](const ChainNode &node) {
    return node.place.reg.overlaps(*sheet.selection.reg);
  };
  std::set<ChainIndex> chains;
  for (const SheetLine &line : sheet.lines)
    if (line.rows.after && sheet.selection.reg &&
        (sheet.selection.reg->isVirtual() || !sheet.selection.instr ||
         line.rows.after == sheet.selectedRow()))
      for (const ChainIndex chain : copies.through(*line.rows.after))
        if (std::ranges::any_of(nodesIn(copies.chain(chain), {*line.rows.after, *line.rows.after}),
                                holdsSelection))
          chains.insert(chain);
  if (const auto row = sheet.selectedRow(); row && chains.empty())
    std::ranges::copy(copies.through(*row), std::inserter(chains, chains.end()));
  std::vector<ChainIndex> costliest(chains.begin(), chains.end());
  costliest.resize(std::min(costliest.size(), mostChains));
  return costliest;
}

void drawEdges(const Sheet &sheet, const Strip &strip, const CopyChain &chain, float strength) {
  // Nodes just off the screen have edges that cross it. A chain may have thousands further away.
  constexpr std::ptrdiff_t margin = 32;
  constexpr std::ptrdiff_t mostNodes = 400;
  const auto inView = nodesIn(chain, {sheet.spans.front().first, sheet.spans.back().last});
  const std::ptrdiff_t first = inView.data() - chain.nodes.data();
  const std::ptrdiff_t end =
      std::min(first + std::min(std::ssize(inView), mostNodes) + margin, std::ssize(chain.nodes));
  for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(first - margin, 0); i < end; ++i)
    for (const std::uint32_t source : chain.nodes[i].sources) {
      const ChainNode &node = chain.nodes[i];
      const ChainNode &origin = chain.nodes[source];
      const ImVec2 from(trackOf(strip, origin.bank), sheet.middleOf(origin.row));
      const ImVec2 to(trackOf(strip, node.bank), sheet.middleOf(node.row));
      if (std::max(from.y, to.y) < sheet.top || std::min(from.y, to.y) > sheet.bottom)
        continue;
      // An edge that goes back up, around a loop, bows out to clear those that come down.
      const float bow = to.y < from.y ? -px(12) : 0;
      const float middle = (from.y + to.y) / 2;
      ImGui::GetWindowDrawList()->AddBezierCubic(
          from, {from.x + bow, bow == 0 ? middle : from.y}, {to.x + bow, bow == 0 ? middle : to.y},
          to, fade(palette().bank(origin.bank), strength), px(1) * 1.5F, 16);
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
  const ImVec2 corner(left, sheet.textTop(sheet.topOf(node.row)));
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
      const ChainNode &node = nodesIn(chain, {row, row}).back();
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
    if (!hasContent(sheet.view)) {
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
    if (sheet.spans.empty())
      return;
    const CopyChains &copies = sheet.view.copies();
    std::vector<ChainIndex> chains = selectedChains(sheet);
    const auto costliest = drawOtherMoves(sheet, strip);
    const float strength = chains.empty() ? 0.6F : 1;
    if (chains.empty() && costliest)
      chains.push_back(*costliest);
    for (const ChainIndex chain : chains)
      drawEdges(sheet, strip, copies.chain(chain), strength);

    const UseFont font(Font::SmallCode);
    for (const SheetLine &line : sheet.lines)
      if (line.rows.after)
        drawNodes(sheet, strip, line, chains);
  }

private:
  /// Returns the costliest chain that has a move in view.
  static std::optional<ChainIndex> drawOtherMoves(const Sheet &sheet, const Strip &strip) {
    const CopyChains &copies = sheet.view.copies();
    std::optional<ChainIndex> costliest;
    for (const SheetLine &line : sheet.lines) {
      if (!line.rows.after)
        continue;
      const Row row = *line.rows.after;
      for (const ChainIndex chain : copies.through(row)) {
        const auto nodes = nodesIn(copies.chain(chain), {row, row});
        const auto move = std::ranges::find(nodes, ChainNode::Role::Move, &ChainNode::role);
        if (move == nodes.end())
          continue;
        costliest = std::min(costliest.value_or(chain), chain);
        ImGui::GetWindowDrawList()->AddCircleFilled(
            {trackOf(strip, move->bank), sheet.middleOf(row)}, px(2),
            fade(palette().bank(move->bank), 0.6F));
        break;
      }
    }
    return costliest;
  }

  static void drawNodes(Sheet &sheet, const Strip &strip, const SheetLine &line,
                        const std::vector<ChainIndex> &chains) {
    const Row row = *line.rows.after;
    const ChainNode *named = nullptr;
    for (const ChainIndex chain : chains)
      for (const ChainNode &node : nodesIn(sheet.view.copies().chain(chain), {row, row})) {
        drawNode(node, {trackOf(strip, node.bank), sheet.middleOf(row)});
        if (named == nullptr || trackOf(strip, node.bank) > trackOf(strip, named->bank))
          named = &node;
      }
    if (named != nullptr)
      nameNode(sheet, strip, *named, {trackOf(strip, named->bank), sheet.middleOf(row)});
    if (!line.hovered || !strip.hovered)
      return;
    if (named != nullptr)
      sheet.pointedReg = named->place.reg.whole();
    explain(sheet.view.copies(), row);
  }
};

} // namespace

std::unique_ptr<ColumnView> makeCopiesColumn() { return std::make_unique<CopiesColumn>(); }

} // namespace mirscope::gui
