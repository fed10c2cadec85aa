/// Finds text in a listing, in the exact MIR and in its compact form, whatever the case.
#pragma once

#include "gui/listing/pane.h"

namespace mirscope::gui {

class Search {
public:
  explicit Search(App &app) : app_(app) {}

  /// Shows the bar and puts the caret in it.
  void open() { open_ = wantsFocus_ = true; }
  void close() { open_ = false; }
  bool isOpen() const { return open_; }
  /// Goes to the next hit after the cursor, or the previous, once the hits are known.
  void advance(bool forward);

  /// In lower case; empty while the bar is closed.
  std::string_view text() const { return open_ ? lowered_ : std::string_view(); }
  /// Null until they are known.
  const std::vector<Line> *hits() const { return hits_; }

  /// Call before each frame.
  void update(Pane &pane);
  void drawBar(const Pane &pane);

private:
  enum class Move : std::uint8_t { None, Nearest, Next, Previous };

  App &app_;
  bool open_ = false;
  bool wantsFocus_ = false;
  std::string typed_;
  std::string lowered_;
  Move move_ = Move::None;
  Async<std::pair<SidesKey, std::string>, std::vector<Line>> find_;
  const std::vector<Line> *hits_ = nullptr;
};

/// The first of the sorted `lines` after `from`, or the last before it. Wraps around.
Line neighbourIn(const std::vector<Line> &lines, std::optional<Line> from, bool forward);

} // namespace mirscope::gui
