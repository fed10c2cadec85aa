/// Where the user is in the trace and what is selected. Panels watch this and never call each
/// other.
///
///   app.navigation.go({run, function, pass}, {.instr = id});
///
/// A move takes effect after the frame is built, so every panel of one frame sees the same place.
#pragma once

#include "trace/other_runs.h"

namespace mirscope::gui {

/// What the listing is to scroll to.
struct Reveal {
  /// Differs for each request.
  std::uint64_t serial = 0;
  /// Empty for the selection.
  std::optional<BlockId> block;
};

/// Which of the two sides the EXEC, interval, pressure and chain columns draw.
enum class Drawn : std::uint8_t { Both, Before, After };

class Navigation {
public:
  /// Exists in the trace whenever `App::hasPass`.
  const Position &position() const { return place_.position; }
  const Selection &selection() const { return place_.selection; }

  /// Keeps the selection, unless the run or the function changes. A position that does not exist is
  /// ignored.
  void go(const Position &position);
  /// Also scrolls to the selection.
  void go(const Position &position, const Selection &selection);
  /// Selects, and scrolls there if it is out of sight.
  void select(const Selection &selection);
  /// Selects what the user has just clicked, without scrolling.
  void selectInPlace(const Selection &selection);
  /// Scrolls to a block's label.
  void showBlock(BlockId block);
  const Reveal &reveal() const { return reveal_; }

  bool canGoBack() const { return !back_.empty(); }
  bool canGoForward() const { return !forward_.empty(); }
  void back();
  void forward();

  /// Registers whose intervals are always shown.
  const std::set<Reg> &pinned() const { return pinned_; }
  void togglePin(Reg reg);

  /// While set, "before" is the result of this pass of the same function, not of the previous one.
  std::optional<PassIndex> baseline() const { return baseline_; }
  void setBaseline(std::optional<PassIndex> pass) { baseline_ = pass; }

  /// The run that is shown together with `position().run`. Going there swaps the two roles.
  std::optional<RunIndex> beside() const { return beside_; }
  void setBeside(std::optional<RunIndex> run) { beside_ = run; }

  Drawn drawn() const { return drawn_; }
  void flipDrawn() { drawn_ = idAt<Drawn>((indexOf(drawn_) + 1) % 3); }

  /// Carries out the last move. Returns whether there was one.
  bool commit(const Trace &trace);
  /// Starts afresh, with no history.
  void reset(const Position &position);

private:
  struct Place {
    Position position;
    Selection selection;

    bool operator==(const Place &) const = default;
  };
  enum class Move : std::uint8_t { Jump, InPlace, Back, Forward };
  struct Pending {
    Move move = Move::Jump;
    Position position;
    /// Empty to keep it.
    std::optional<Selection> selection;
  };
  void arrive(const Trace &trace, const Place &place);

  Place place_;
  std::optional<Pending> pending_;
  std::vector<Place> back_;
  std::vector<Place> forward_;
  Reveal reveal_;
  std::set<Reg> pinned_;
  std::optional<PassIndex> baseline_;
  std::optional<RunIndex> beside_;
  Drawn drawn_ = Drawn::Both;
};

} // namespace mirscope::gui
