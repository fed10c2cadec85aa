/// Which operations may be in flight at each instruction, across branches and loops.
///
///   v0 = GLOBAL_LOAD_DWORD      v0
///   v1 = GLOBAL_LOAD_DWORD      v0 (one younger), v1
///   S_WAITCNT vmcnt(1)          v1
///
/// A wait for n retires an operation that has at least n younger ones in its own queue: were it
/// still in flight, so would they be. Every edge of the graph counts as one that can be taken.
#pragma once

#include "analysis/waits/demands.h"
#include "analysis/waits/walker.h"

#include <functional>

namespace mirscope::waits {

using isa::Flight;

class InFlight {
public:
  struct Listener {
    /// `flight` is as the instruction found it.
    std::function<void(Row, const Flight &)> retired;
    /// Nothing has retired `flight`, and a rule that is no mere caution needs it.
    std::function<void(Row, const Flight &, const isa::Need &)> missed;
    std::function<void(Row, std::span<const Flight>)> after;
  };

  /// What becomes of an operation that is used too early. It ends there if one lost wait is to be
  /// one finding, or if its wait is still to be inserted. It goes on if a later wait is to show all
  /// that it retires.
  enum class Missed : std::uint8_t { Ends, GoesOn };

  /// `timeline` and `demands` must outlive this.
  InFlight(const isa::Timeline &timeline, const Demands &demands, Missed missed);

  /// Goes once over the blocks that can be reached, in the order of the layout.
  void replay(const Listener &listener) const;

  std::optional<isa::Need> needAt(Row row, const Flight &flight) const;

  /// Follows one operation from `start`. `visit(row, flight)` sees it as it arrives at each row.
  template <class Visit> bool follow(Walker &walker, Row start, Flight flight, Visit visit) const {
    constexpr unsigned mostRows = 5000;
    return walker.walk(start, {flight.younger}, mostRows, [&](Row row, Progress &progress) {
      flight.younger = progress.distance;
      const Onward onward = visit(row, std::as_const(flight));
      if (onward != Onward::Go)
        return onward;
      const bool goesOn = outlasts(timeline_[row], flight);
      progress.distance = flight.younger;
      return goesOn ? Onward::Go : Onward::LeavePath;
    });
  }

private:
  using State = std::vector<Flight>;

  static bool isQueuedBehind(const isa::Issued &issued, const Flight &flight);
  /// Takes `flight` past an instruction that does not wait for it. False where it ends there.
  bool outlasts(const isa::Issued &issued, Flight &flight) const;
  static bool merge(const State &from, State &into);
  void step(Row row, State &state, const Listener &listener) const;

  const isa::Timeline &timeline_;
  const Demands &demands_;
  Missed missed_;
  /// By block.
  std::vector<State> atStart_;
};

} // namespace mirscope::waits
