/// What the shell and the widgets tell each other about the frame that is being built.
#pragma once

#include "gui/platform/frame_report.h"

struct ImDrawList;

namespace mirscope::gui {

struct FrameState {
  /// The key that no command took, with its modifiers.
  std::string key;
  bool mouseRested = false;

  /// Something under the mouse has a tooltip, and waits for it to rest.
  bool tooltipWaiting = false;
  /// Of the tooltip, which takes its width from its text and so has no edge to wrap at.
  const ImDrawList *tooltip = nullptr;
  std::vector<std::pair<std::string, Spot>> landmarks;
  /// Counts the items of each id stack, so that equal texts get ids of their own.
  std::map<unsigned, int> itemCounts;
};

FrameState &frameState();

} // namespace mirscope::gui
