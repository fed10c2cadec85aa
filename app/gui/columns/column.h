/// A column of the listing, and the sheet of shared rows that it draws on. A column touches only
/// the rows of the sheet, so a frame costs the same for any size of function.
#pragma once

#include "gui/columns/line_map.h"
#include "gui/state/app.h"
#include "gui/widgets/theme.h"

namespace mirscope::gui {

struct SheetLine {
  Line line{};
  DiffLine rows;
  float top = 0;
  bool isLabel = false;
  bool hovered = false;
};

/// Rows of the later listing that are on screen with no fold between them.
struct RowSpan {
  Row first{};
  Row last{};
};

struct Sheet {
  App &app;
  const PassViewRef &shared;
  const PassView &view;
  const LineMap &map;
  const std::set<BlockId> &folded;
  Selection selection;
  /// The search text, in lower case.
  std::string_view found;
  /// Whether the later text also shows what the pass removed, as there is no column for the
  /// earlier.
  bool merged = false;

  /// Whether it is too narrow to spend room on empty columns.
  bool cramped = false;
  /// Whether rows are tall enough for two lines of text.
  bool wraps = false;

  float rowHeight = 0;
  float headerTop = 0;
  float top = 0;
  float bottom = 0;
  /// How many lines lie above `top`.
  double scroll = 0;
  std::vector<SheetLine> lines;
  std::vector<RowSpan> spans;

  /// Set by a column: what a click would select besides the row, or do in its place.
  std::optional<Reg> pointedReg;
  std::optional<InstrId> pointedInstr;
  std::optional<BlockId> pointedFold;
  /// Set by a column: the width that its text would like, and whether that is more than it has.
  float widestText = 0;
  bool overflowed = false;

  /// Of a row of the later listing. Far off the screen, it is only somewhere on that side.
  float topOf(Row row) const;
  float middleOf(Row row) const { return topOf(row) + (rowHeight / 2); }
  /// Where text in the current font starts, to stand in the middle of a line.
  float textTop(float lineTop) const;
  /// The selected instruction, in the later listing.
  std::optional<Row> selectedRow() const;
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

struct ColumnRow {
  Column column;
  std::string_view title;
  /// For where the title does not fit.
  std::string_view shortTitle;
  std::string_view help;
  /// Its part of the listing's width, kept between the two limits. 0 for text, which takes the
  /// rest.
  float share;
  float narrowest;
  float widest;
  /// Its width until it first `hasContent`.
  float idle;
  /// Whether it gives way altogether, while idle, in a cramped listing.
  bool vanishes;
  std::unique_ptr<ColumnView> (*make)();

  bool isText() const { return share == 0; }
  bool needsLiveness() const { return column >= Column::Intervals; }
};

/// Indexed by `Column`.
const std::array<ColumnRow, columnNames.size()> &columnTable();

} // namespace mirscope::gui
