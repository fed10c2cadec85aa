/// The frames of a page: each has two states on shared lines, and all that differs between them.
/// `assets/page/types.d.ts` describes each field.
#pragma once

#include "export/page_side.h"

#include <deque>

namespace mirscope::exports {

/// Works out all that `PageFrames::add` will ask of it, which any thread may do.
void analyseAhead(const Sides &sides);

class PageFrames {
public:
  explicit PageFrames(PageTables &tables) : tables_(tables) {}

  /// These return the frame's position. The first is for a pass of IR or assembly, which has only
  /// text.
  int addText(const FunctionTrace &function, PassIndex pass);
  int add(const Sides &sides);

  void moveInto(JsonWriter &page);

private:
  int addState(const Sides &sides, Side side);

  PageTables &tables_;
  Interned frames_;
  Interned states_;
  /// The views whose states were added last.
  std::deque<std::pair<PassViewRef, int>> recent_;
};

} // namespace mirscope::exports
