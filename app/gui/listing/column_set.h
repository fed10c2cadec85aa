/// The columns of the listing side by side: their widths, titles and dividers.
#pragma once

#include "gui/columns/column.h"

namespace mirscope::gui {

class ColumnSet {
public:
  ColumnSet();

  /// Whether two columns of text would each have room for the start of an instruction.
  static bool fitsTwoTexts(const Settings &settings, bool ofRuns, float total);
  /// Draws the headers and rows between `left` and `right`. `analysed` says whether more than the
  /// text is ready, and `hovered` whether the mouse is free to point at the listing.
  void draw(Sheet &sheet, float left, float right, bool analysed, bool hovered);
  /// Columns grow to what they show on arrival, and not as one scrolls. Call this on arrival.
  void listenToContent() { listening_ = listeningFrames; }
  /// Columns never shrink within a function. This starts over.
  void forgetContent();

private:
  static constexpr unsigned listeningFrames = 3;
  using Widths = std::array<float, columnNames.size()>;

  struct Slot {
    const ColumnRow *row;
    /// For the EXEC column of one of two runs.
    std::optional<Side> side;
  };
  static std::vector<Slot> slotsOf(const Settings &settings, bool merged, bool ofRuns);
  Widths widthsFor(const Sheet &sheet, const std::vector<Slot> &slots, float total) const;
  void drawColumn(Sheet &sheet, const ColumnRow &row, const Strip &strip, bool ready);
  void resize(Settings &settings, const Widths &widths, Column left, Column right, float by) const;

  std::array<std::unique_ptr<ColumnView>, columnNames.size()> views_;
  std::array<bool, columnNames.size()> used_{};
  Widths wanted_{};
  unsigned listening_ = 0;
};

} // namespace mirscope::gui
