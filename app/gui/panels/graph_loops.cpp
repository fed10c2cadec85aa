#include "gui/panels/graph_loops.h"

#include "gui/widgets/widgets.h"

namespace mirscope::gui {
namespace {

bool isCost(const LoopColumn &column) {
  return column.figure == &LoopFigures::spilled || column.figure == &LoopFigures::reloaded ||
         column.figure == &LoopFigures::crossBank;
}

void drawLoop(App &app, const Listing &listing, const LoopFigures &loop) {
  const ListedBlock &header = listing.block(loop.header);
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  if (link(header.name()))
    app.navigation.showBlock(header.block->header.id);
  for (const LoopColumn &column : loopColumns) {
    const unsigned figure = loop.*column.figure;
    ImGui::TableNextColumn();
    label(std::to_string(figure),
          figure == 0 ? palette().dim : (isCost(column) ? palette().warning : 0));
  }
}

} // namespace

void LoopTable::draw(App &app) {
  const PassViewRef &view = app.scene.analysed();
  const auto *loops = !view ? nullptr : loops_.get(app.jobs, view, [view](const auto &) {
    return findLoops(view->after(), view->banks());
  });
  if (loops == nullptr)
    return pending(app.scene.error());
  if (loops->empty())
    return paragraph("The function has no loops.", palette().dim);
  if (!ImGui::BeginTable("loops", loopColumns.size() + 1,
                         ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchProp,
                         {0, -ImGui::GetStyle().ItemSpacing.y}))
    return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableNextColumn();
  heading("loop");
  for (const LoopColumn &column : loopColumns) {
    ImGui::TableNextColumn();
    heading(column.title);
  }
  visibleRows(loops->size(), [&](std::size_t i) { drawLoop(app, view->after(), (*loops)[i]); });
  ImGui::EndTable();
}

} // namespace mirscope::gui
