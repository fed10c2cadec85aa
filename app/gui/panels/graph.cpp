#include "gui/panels/graph_canvas.h"
#include "gui/panels/graph_loops.h"
#include "gui/panels/panel.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <utility>

namespace mirscope::gui {
namespace {

class GraphPanel : public Panel {
public:
  explicit GraphPanel(App &app) : app_(app) {
    app.commands.add({.id = "graph.large",
                      .title = "Graph in place of the listing",
                      .menu = Menu::View,
                      .keys = {"G"},
                      .run =
                          [this] {
                            large_ = !large_;
                            canvas_.restart();
                          },
                      .checked = [this] { return large_; }});
    app.commands.add({.id = "graph.loops",
                      .title = "Table of loops",
                      .menu = Menu::View,
                      .keys = {"L"},
                      .run = [this] {
                        showsLoops_ = true;
                        app_.host.showPanel("graph");
                      }});
  }

  std::string title() const override { return "Graph"; }
  bool wantsMainArea() const override { return large_ && app_.pass().mir; }
  void drawMain() override { drawGraph(); }

  void draw() override {
    if (!app_.pass().mir)
      paragraph("There is no graph until the function has MIR.", palette().dim);
    else if (large_ || showsLoops_)
      drawLoops();
    else
      drawGraph();
  }

private:
  /// While the next pass is being analysed this is still the last one's, so that nothing flickers.
  const GraphPicture *currentPicture() {
    const Owner owner(app_.document.generation(), app_.position().run, app_.position().function);
    if (const PassViewRef &view = app_.scene.analysed()) {
      const auto make = [view, earlier = picture_.latest()](const auto &) {
        return makeGraphPicture(view, earlier.get());
      };
      if (picture_.get(app_.jobs, view, make) != nullptr && std::exchange(owner_, owner) != owner)
        canvas_.restart();
    }
    return owner_ == owner ? picture_.latest().get() : nullptr;
  }

  void drawLoops() {
    if (chip("Loops", true) && !large_)
      showsLoops_ = false;
    ImGui::SameLine();
    label(elide(loopsLegend, ImGui::GetContentRegionAvail().x), palette().dim);
    loops_.draw(app_);
  }

  void drawToolbar(const GraphPicture &picture) {
    if (!large_) {
      showsLoops_ = chip("Loops", false);
      ImGui::SameLine();
    }
    if (chip("Large", large_))
      app_.commands.request("graph.large");
    ImGui::SameLine();
    if (chip("Fit", false))
      canvas_.fit();
    const auto note = [](const std::string &text, ImU32 colour) {
      ImGui::SameLine();
      label(text, colour);
    };
    note(fmt::format("{} blocks at {:.0f}%", picture.cfg.blocks.size(), 100 * canvas_.zoom()),
         palette().dim);
    note("loop", palette().moved);
    note("EXEC region", palette().exec);
    note("changed", palette().changed);
    if (picture.view != app_.scene.analysed())
      note("of the previous pass; updating", palette().dim);
    else if (!picture.layout->byGraphviz)
      note("too large for Graphviz: in layout order", palette().dim);
    else
      note("drag to pan, wheel to zoom", palette().faint);
  }

  void drawGraph() {
    const GraphPicture *picture = currentPicture();
    if (picture == nullptr)
      return pending(picture_.error());
    if (picture->cfg.blocks.empty())
      return paragraph("The function has no blocks.", palette().dim);
    drawToolbar(*picture);
    const Listing &listing = picture->view->after();
    const std::optional<InstrId> id = app_.selection().instr;
    const std::optional<Row> row = id ? listing.rowOf(*id) : std::nullopt;
    const std::optional<BlockIndex> clicked =
        canvas_.draw(*picture, row ? std::optional(listing.blockOf(*row)) : std::nullopt);
    if (!clicked)
      return;
    const Block &block = *listing.block(*clicked).block;
    if (block.instrs.empty())
      app_.navigation.showBlock(block.header.id);
    else
      app_.navigation.select({.instr = block.instrs.front()->id()});
  }

  using Owner = std::tuple<Generation, RunIndex, FunctionIndex>;

  App &app_;
  Async<PassViewRef, GraphPicture> picture_;
  /// The function of the latest picture.
  std::optional<Owner> owner_;
  GraphCanvas canvas_;
  LoopTable loops_;
  bool large_ = false;
  bool showsLoops_ = false;
};

} // namespace

std::unique_ptr<Panel> makeGraphPanel(App &app) { return std::make_unique<GraphPanel>(app); }

} // namespace mirscope::gui
