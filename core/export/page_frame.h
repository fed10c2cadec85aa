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
  /// Each frame and state goes to the open list of `out` at once, as together they are large.
  PageFrames(JsonWriter &out, PageTables &tables) : pieces_(out), tables_(tables) {}

  /// These return the frame's position. The first is for a pass of IR or assembly, which has only
  /// text.
  int addText(const FunctionTrace &function, PassIndex pass);
  int add(const Sides &sides);

private:
  int addPiece(const std::function<void(JsonWriter &)> &writeFields);
  int addState(const Sides &sides, Side side);
  int addPlainState(const std::string &kinds, const Numbers &ids = {});

  Interned pieces_;
  PageTables &tables_;
  /// The views whose states were added last.
  std::deque<std::pair<PassViewRef, int>> recent_;
};

} // namespace mirscope::exports
