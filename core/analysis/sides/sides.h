/// Two states of a function on shared lines, with all views of both and what differs in each: the
/// two ends of a pass, or the same moment of two runs. The window and the page draw from this.
#pragma once

#include "analysis/pass_view.h"
#include "analysis/sides/interval_lanes.h"
#include "support/lazy.h"
#include "trace/walkthrough.h"

namespace mirscope {

class Sides;
using SidesRef = std::shared_ptr<const Sides>;

struct SidesRequest {
  Position position;
  /// The pass whose result is "before", if not the previous one.
  std::optional<PassIndex> baseline;
  DebugInstrs debug = DebugInstrs::Hidden;

  bool operator==(const SidesRequest &) const = default;
};

class Sides {
public:
  /// `neighbour`, if given, is of the same function, and lends the results that fit.
  static SidesRef ofPass(const Trace &trace, const SidesRequest &request,
                         const Sides *neighbour = nullptr);
  /// The results of two runs' passes. `first` stands where "before" would.
  static SidesRef ofRuns(const Sides &first, const Sides &second);

  Sides(PassViewRef before, PassViewRef after, Across across);

  bool isOfRuns() const { return across_ == Across::Runs; }
  /// Its `after` is that side, and its analyses are of that side.
  const PassViewRef &view(Side side) const { return views_.at(indexOf(side)); }
  const Listing &listing(Side side) const { return view(side)->after(); }
  const Diff &diff() const;
  /// Whether the two are one and the same code.
  bool isUnchanged() const { return &listing(Side::Before) == &listing(Side::After); }

  /// The side and row that stand for a line: the later where it has both.
  std::pair<Side, Row> subjectOf(Line line) const;
  /// Null on a label, and where the side lacks the line.
  const Instr *instrAt(Side side, Line line) const;
  /// Of the side that stands for the line.
  const Instr *instrAt(Line line) const { return instrAt(subjectOf(line).first, line); }
  /// Ids hold for one run, which is that of `side`. In a pass, where the instruction is on that
  /// side, or else on the other.
  std::optional<Line> lineOf(Side side, InstrId id) const;
  /// For each operand of an instruction that both sides have; else empty.
  std::vector<Edited> editsAt(Side side, Row row) const;

  const std::vector<LineRange> &quietStretches() const;
  const IntervalLanes &lanes() const;
  /// The later rows that depend on EXEC, and run under another mask than they did; in order.
  const std::vector<Row> &maskChanges() const;
  /// Whether the pressure of the two sides can be compared.
  bool countSameRegisters() const;
  /// How many more dwords are live at a later row than at its twin. Empty where it has none, or the
  /// two sides do not count the same registers.
  std::optional<int> pressureChange(Row row, Bank bank) const;
  /// Whether the link of a chain from one row to another is on `side` alone.
  bool isOwnLink(Side side, Row from, Row to) const;

private:
  std::array<PassViewRef, 2> views_;
  Across across_;
  mutable Lazy<Diff> diff_;
  mutable Lazy<std::vector<LineRange>> quiet_;
  mutable Lazy<IntervalLanes> lanes_;
  mutable Lazy<std::vector<Row>> maskChanges_;
};

} // namespace mirscope
