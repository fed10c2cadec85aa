/// The columns of one listing side by side: their widths, titles and dividers.
#pragma once

#include "gui/columns/column.h"

namespace mirscope::gui {

class ColumnSet {
public:
  ColumnSet();

  /// Draws the headers and rows between `left` and `right`. `analysed` says whether more than the
  /// text is ready, and `hovered` whether the mouse is free to point at the listing.
  void draw(Sheet &sheet, float left, float right, bool analysed, bool hovered);
  /// Columns with nothing to show are narrow until they first have something. This starts over.
  void forgetContent();

private:
  using Widths = std::array<float, columnNames.size()>;
  Widths widthsFor(const Sheet &sheet, float total) const;
  void shareSlack(Widths &narrow, float slack) const;
  void drawColumn(Sheet &sheet, const ColumnRow &row, const Strip &strip, bool ready);
  void resize(Settings &settings, const Widths &widths, Column left, Column right, float by) const;

  std::array<std::unique_ptr<ColumnView>, columnNames.size()> views_;
  std::array<bool, columnNames.size()> used_{};
  /// The width that the longest line so far would like.
  float widestText_ = 0;
};

} // namespace mirscope::gui
