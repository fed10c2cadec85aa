#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

const ChainNode *nodeFor(const CopyChain &chain, std::optional<std::uint32_t> forcing,
                         ChainNode::Role role) {
  if (forcing)
    return &chain.nodes[*forcing];
  const auto node = std::ranges::find(chain.nodes, role, &ChainNode::role);
  return node == chain.nodes.end() ? nullptr : &*node;
}

class ChainsPanel : public Panel {
public:
  explicit ChainsPanel(App &app) : app_(app) {}

  std::string title() const override { return "Chains"; }

  void draw() override {
    const PassViewRef view = app_.scene.analysed();
    if (!view)
      return pending(app_.scene.error());
    if (!view->halfDone().empty())
      return paragraph(view->halfDone(), palette().dim);
    const CopyChains &copies = view->copies();
    if (copies.chains.empty())
      return paragraph("No value is copied after this pass.", palette().dim);
    if (!ImGui::BeginTable("chains", 6,
                           ImGuiTableFlags_ScrollY | ImGuiTableFlags_Resizable |
                               ImGuiTableFlags_NoBordersInBody,
                           {0, -ImGui::GetStyle().ItemSpacing.y}))
      return;
    drawHeader();
    const std::optional<InstrId> id = app_.selection().instr;
    const std::optional<Row> row = id ? view->after().rowOf(*id) : std::nullopt;
    const std::vector<ChainIndex> selected = row ? copies.through(*row) : std::vector<ChainIndex>();
    visibleRows(copies.chains.size(), [&](std::size_t i) {
      ImGui::TableNextRow();
      if (std::ranges::count(selected, idAt<ChainIndex>(i)) > 0)
        ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, palette().selected);
      drawChain(view->after(), copies.chains[i], i);
    });
    ImGui::EndTable();
  }

private:
  static void drawHeader() {
    constexpr std::array titles{"COST",
                                "DWORDS",
                                "DEPTH",
                                "CROSSINGS",
                                "DEF THAT FORCES ITS BANK",
                                "USE THAT FORCES ITS BANK"};
    constexpr std::array<float, titles.size()> widths{48, 56, 44, 84, 0, 0};
    for (std::size_t i = 0; i < titles.size(); ++i)
      ImGui::TableSetupColumn(titles.at(i),
                              widths.at(i) > 0 ? ImGuiTableColumnFlags_WidthFixed
                                               : ImGuiTableColumnFlags_WidthStretch,
                              px(widths.at(i)));
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow();
    for (const char *title : titles) {
      ImGui::TableNextColumn();
      heading(title);
    }
  }

  void drawChain(const Listing &listing, const CopyChain &chain, std::size_t rank) {
    ImGui::TableNextColumn();
    if (link(fmt::format("{:.0f}", chain.cost)))
      selectCostliestMove(listing, chain);
    tooltip("Dwords moved, times 8 for each loop around the move. A rank, not cycles.");
    landmark(fmt::format("chain:{}", rank + 1), plus(ImGui::GetItemRectMin(), {px(3), px(6)}));
    for (const unsigned figure : {chain.dwords, chain.loopDepth}) {
      ImGui::TableNextColumn();
      label(std::to_string(figure));
    }
    ImGui::TableNextColumn();
    label(fmt::format("{}{}", chain.crossings, chain.roundTrips > 0 ? ", round trip" : ""),
          chain.crossings > 0 ? palette().warning : palette().dim);
    drawEnd(listing, nodeFor(chain, chain.forcingDef, ChainNode::Role::Def));
    drawEnd(listing, nodeFor(chain, chain.forcingUse, ChainNode::Role::Use));
  }

  void drawEnd(const Listing &listing, const ChainNode *node) {
    ImGui::TableNextColumn();
    if (node == nullptr)
      return label("none", palette().dim);
    ImGui::PushID(node);
    badge(bankName(node->bank), palette().bank(node->bank));
    ImGui::SameLine();
    if (listing.instr(node->row) == nullptr)
      label("live on entry", palette().dim);
    else if (const std::optional<Selection> clicked = mirText(app_, listing, node->row))
      app_.navigation.select(*clicked);
    ImGui::PopID();
  }

  void selectCostliestMove(const Listing &listing, const CopyChain &chain) {
    const ChainNode &node = *std::ranges::max_element(chain.nodes, {}, [&](const ChainNode &each) {
      return std::tuple(each.role == ChainNode::Role::Move, listing.loopDepth(each.row),
                        each.crossesBanks);
    });
    if (const Instr *instr = listing.instr(node.row))
      app_.navigation.select({.instr = instr->id()});
  }

  App &app_;
};

} // namespace

std::unique_ptr<Panel> makeChainsPanel(App &app) { return std::make_unique<ChainsPanel>(app); }

} // namespace mirscope::gui
