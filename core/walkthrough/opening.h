/// Where to look first in a trace of a fix: the pass, the instruction and the register at which off
/// goes wrong, and one sentence on what does.
#pragma once

#include "walkthrough/fix_modes.h"

namespace mirscope {

struct FixOpening {
  Position position;
  Selection selection;
  /// What the checker holds against off. Null where it holds nothing.
  const Finding *finding = nullptr;
  /// Empty where the trace lacks off or on.
  std::string sentence;
  /// Whether the sentence is that of the bug, as this input shows it.
  bool showsBug = false;
};

/// Points into the checks that `modes` were found with.
FixOpening findOpening(const FixModes &modes);

} // namespace mirscope
