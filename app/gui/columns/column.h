/// A column of the listing, and the sheet of shared rows that it draws on. A column touches only
/// the rows of the sheet, so a frame costs the same for any size of function.
#pragma once

#include "gui/columns/line_map.h"
#include "gui/state/app.h"
#include "gui/widgets/theme.h"

namespace mirscope::gui {

struct SheetLine {
  Line line{};
  /// Of neither side, for a folded stretch.
  DiffLine rows;
  float top = 0;
  bool isLabel = false;
  bool hovered = false;
  /// How many lines it stands for, if it is a folded stretch.
  std::size_t folded = 0;
};

struct Sheet {
  App &app;
  const Sides &sides;
  const LineMap &map;
  const std::set<BlockId> &folded;
  /// The side that the selection is of.
  Side own = Side::After;
  Selection selection;
  /// What the two sides are called: `before`, `off`.
  std::array<std::string, 2> names;
  /// The lines that the current step looks at, and its sentence.
  std::span<const Line> lookedAt;
  std::string_view stepSentence;
  /// Those that a step of the allocator is about.
  std::span<const Reg> stepRegisters;
  /// The search text, in lower case.
  std::string_view found;
  /// Whether the later text also shows what only the earlier has, as there is no column for that.
  bool merged = false;
  /// Whether rows are tall enough for two lines of text. Two runs that are `merged` take one each.
  bool wraps = false;

  float rowHeight = 0;
  float headerTop = 0;
  float top = 0;
  float bottom = 0;
  /// How many lines lie above `top`.
  double scroll = 0;
  std::vector<SheetLine> lines;
  /// The lines on screen, between the folds.
  std::vector<LineRange> ranges;

  /// Set by a column: what a click would select besides the row, or do in its place.
  std::optional<Reg> pointedReg;
  std::optional<InstrId> pointedInstr;
  std::optional<BlockId> pointedFold;
  /// The side that those are of, where that matters.
  std::optional<Side> pointedSide;
  /// Set by a text column: whether some text wants more width than it has.
  bool overflowed = false;

  const PassView &view(Side side) const { return *sides.view(side); }
  /// Whether the columns that are pictures draw that side.
  bool draws(Side side) const;
  /// The side that they draw in full. The other, if they draw it, is a ghost.
  Side mainSide() const { return draws(Side::After) ? Side::After : Side::Before; }
  bool drawsBoth() const { return draws(Side::Before) && draws(Side::After); }
  const PassView &mainView() const { return view(mainSide()); }
  ImU32 ghostColour() const;

  /// Far off the screen, it is only somewhere on that side.
  float topOf(Line line) const;
  float middleOf(Side side, Row row) const {
    return topOf(sides.diff().lineOf(side, row)) + (rowHeight / 2);
  }
  /// Bows to the left of `x`, between two rows of the main side.
  void drawArc(float x, Row from, Row to, ImU32 colour, float thickness) const;
  /// Where text in the current font starts, to stand in the middle of a line.
  float textTop(float lineTop) const;
  /// The selected instruction, or its twin.
  std::optional<Row> selectedRow(Side side) const;
  /// The selected register, by the name that it has on that side.
  std::optional<Reg> selectedReg(Side side) const;
};

/// The part of the sheet that one column has. Drawing is clipped to it.
struct Strip {
  float left = 0;
  float right = 0;
  /// Whether the mouse is over its rows, or its header.
  bool hovered = false;
  bool headerHovered = false;
  /// Pixels by which the user scrolled it sideways in this frame.
  float sideways = 0;
  /// For a column that two runs have one each of.
  std::optional<Side> side;
  /// Set by the column: the width that it would like for what is in view.
  mutable float wanted = 0;

  float width() const { return right - left; }
};

class ColumnView {
public:
  virtual ~ColumnView() = default;

  /// These are called only once the results that the column needs are ready.
  virtual bool hasContent(const PassView & /*view*/) const { return true; }
  /// Under the title, and after `drawRows`.
  virtual void drawHeader(Sheet & /*sheet*/, const Strip & /*strip*/) {}
  virtual void drawRows(Sheet &sheet, const Strip &strip) = 0;
};

/// The lines of a header below its title, counted up from the lowest.
float headerLine(const Sheet &sheet, unsigned line);

std::unique_ptr<ColumnView> makeBeforeColumn();
std::unique_ptr<ColumnView> makeExecColumn();
std::unique_ptr<ColumnView> makeAfterColumn();
std::unique_ptr<ColumnView> makeInsertedColumn();
std::unique_ptr<ColumnView> makeIntervalsColumn();
std::unique_ptr<ColumnView> makePressureColumn();
std::unique_ptr<ColumnView> makeCopiesColumn();
std::unique_ptr<ColumnView> makeWaitsColumn();
std::unique_ptr<ColumnView> makePicksColumn();

struct ColumnRow {
  Column column;
  std::string_view title;
  /// For where the title does not fit.
  std::string_view shortTitle;
  std::string_view help;
  /// It is as wide as its content wants, between these, as far as there is room.
  float narrowest;
  float widest;
  /// How wide it may grow before the others get more than their `narrowest`.
  float preferred;
  /// Its width until it first `hasContent`, which it gives up where others want more.
  float idle;
  std::unique_ptr<ColumnView> (*make)();

  bool isText() const { return column == Column::Before || column == Column::After; }
  bool needsLiveness() const { return column >= Column::Intervals && column <= Column::Copies; }
};

/// Indexed by `Column`.
const std::array<ColumnRow, columnNames.size()> &columnTable();

} // namespace mirscope::gui
