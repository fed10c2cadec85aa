/// Before and after on shared lines, paired by instruction identity.
///
///   before                 after
///   %1 = V_MOV 0           %1 = V_MOV 0          Same
///   %2 = V_ADD %1, %0                            MovedAway
///                          %5 = COPY %0          Inserted
///   %3 = V_MUL %0, %0      %3 = V_MUL %5, %0     Changed
///                          %2 = V_ADD %1, %0     MovedHere
///
/// Of instructions whose order changed, the fewest that explain it count as moved.
#pragma once

#include "analysis/compare/renaming.h"
#include "mir/listing.h"

namespace mirscope {

/// One line of the side-by-side view.
enum class Line : std::uint32_t {};

constexpr Line &operator++(Line &line) { return line = idAt<Line>(indexOf(line) + 1); }

/// Half open.
struct LineRange {
  Line first{};
  Line end{};

  bool operator==(const LineRange &) const = default;
};

enum class Side : std::uint8_t { Before, After };
inline constexpr std::array bothSides{Side::Before, Side::After};
constexpr Side otherSide(Side side) { return side == Side::Before ? Side::After : Side::Before; }

enum class Change : std::uint8_t { Same, Changed, Inserted, Removed, MovedAway, MovedHere };

/// "same", "changed", "inserted", "removed", "moved-away" or "moved-here".
std::string_view changeName(Change change);

struct DiffLine {
  std::optional<Row> before;
  std::optional<Row> after;
  /// For a label, `Changed` means its number, successors or live-ins.
  Change change = Change::Same;
  /// It is `Changed`, but only in names and flags.
  bool renamed = false;

  std::optional<Row> on(Side side) const { return side == Side::Before ? before : after; }
  bool isQuiet() const { return change == Change::Same || renamed; }
};

/// Of instructions, but for `blocks`. One that moved and changed counts as both, and a debug
/// instruction as neither.
struct DiffCounts {
  std::size_t inserted = 0;
  std::size_t removed = 0;
  std::size_t moved = 0;
  std::size_t changed = 0;
  /// Blocks that were added, removed, moved or given a new header.
  std::size_t blocks = 0;
  /// Changed only in names and flags, and not among the `changed`.
  std::size_t renamed = 0;

  /// `+2 -1 ~4`, `2 moved, 8 renamed`; empty where all are 0.
  std::string summary() const;
};

struct Diff {
  std::vector<DiffLine> lines;
  DiffCounts counts;
  /// Indexed by row.
  std::vector<Line> linesOfBefore;
  std::vector<Line> linesOfAfter;
  /// By side and row: the same instruction's or block's row on the other side, or `noTwin`.
  std::array<std::vector<Row>, 2> twins;
  Renaming renaming;

  static constexpr Row noTwin{~0U};

  std::optional<Row> twinOf(Side side, Row row) const {
    const Row twin = twins.at(indexOf(side))[indexOf(row)];
    return twin == noTwin ? std::nullopt : std::optional(twin);
  }
  Line lineOf(Side side, Row row) const {
    return side == Side::Before ? lineOfBefore(row) : lineOfAfter(row);
  }
  const DiffLine &line(Line index) const { return lines[indexOf(index)]; }
  Line lineOfBefore(Row row) const { return linesOfBefore[indexOf(row)]; }
  Line lineOfAfter(Row row) const { return linesOfAfter[indexOf(row)]; }
};

Diff findDiff(const Listing &before, const Listing &after);

/// For the code of two runs, whose ids say nothing of each other. The pairing is inferred.
Diff findDiffAcrossRuns(const Listing &first, const Listing &second);

/// The stretches of quiet lines that are worth folding away, which leave a few around each change.
std::vector<LineRange> findQuietStretches(const Diff &diff);

/// The counts alone, parsing only what changed. Either snapshot may be null.
DiffCounts countChanges(const SnapshotRef &before, const SnapshotRef &after);

/// For each operand of `instr`, whether `other`, another version of it, lacks that operand.
std::vector<bool> changedOperands(const Instr &instr, const Instr &other);

} // namespace mirscope
