#include "gui/panels/panel.h"

namespace mirscope::gui {

std::span<const PanelRow> panelTable() {
  using enum PanelPlace;
  static const auto table = std::to_array<PanelRow>({
      {"flags", None, makeFlagsDialog},
      {"palette", None, makePalette},
      {"input", None, makeInputPanel},
      {"keys", None, makeKeyList},
      {"findings", Tab, makeFindingsPanel},
      {"source", Tab, makeSourcePanel},
      {"instruction", Tab, makeInstructionPanel},
      {"history", Tab, makeHistoryPanel},
      {"peak", Tab, makePeakPanel},
      {"chains", Tab, makeChainsPanel},
      {"graph", Tab, makeGraphPanel},
      {"lanes", Tab, makeLanesPanel},
      {"compare", Tab, makeComparePanel},
      {"walkthrough", Tab, makeWalkthroughPanel},
      {"run", Tab, makeRunPanel},
      {"chart", Corner, makeChartPanel},
      {"ir", None, makeIrPanel},
      {"assembly", None, makeAssemblyPanel},
      {"export", None, makeExportPanel},
  });
  return table;
}

} // namespace mirscope::gui
