/// Follows one dword backwards through moves to the instruction that computed it.
///
///   1  %1 = DS_READ_B128 ...
///   2  %2 = COPY %1.sub2
///   3  SI_SPILL_V32_SAVE %2, %stack.0
///   4  %3 = SI_SPILL_V32_RESTORE %stack.0        %3 below here: moves 4, 3, 2; computed at 1
///
/// Where paths bring several values, it takes one from the deepest loop and says that it chose.
#pragma once

#include "analysis/copies/moves.h"

namespace mirscope {

struct ValueTrail {
  /// The nearest first.
  std::vector<Row> moves;
  /// Empty for a value that is live on entry or undefined.
  std::optional<Row> computed;
  /// Where that instruction put it.
  Place place;
  /// Other definitions reach the same place.
  bool oneOfSeveral = false;
};

class ValueTrails {
public:
  explicit ValueTrails(const Listing &listing);

  /// Of what `place` holds as `row` begins to execute.
  ValueTrail into(Row row, Place place) const;
  /// Of what `place` holds once `row` has executed.
  ValueTrail outOf(Row row, Place place) const;

private:
  void noteWrites(Row row);
  /// The writes that reach the point in `block` above row `end`, the deepest in loops last.
  std::vector<Row> reaching(BlockIndex block, Row end, Place place) const;
  ValueTrail follow(BlockIndex block, Row end, Place place) const;

  const Listing &listing_;
  std::map<Place, std::vector<Row>> writes_;
};

} // namespace mirscope
