/// Every register in view as a thin column, at its place in its file, with the files side by side.
#pragma once

#include "gui/columns/ranges.h"

namespace mirscope::gui {

class RegisterFiles {
public:
  /// Lays the files out between `left` and `right`.
  RegisterFiles(const Sheet &sheet, float left, float right);

  /// The width that would give each dword a pixel or two.
  float wanted() const { return wanted_; }
  /// `lanes` and `marked` are sorted positions in `IntervalLanes::lanes`. With a `subject`, the
  /// registers that are in its way stand out.
  void drawRows(Sheet &sheet, const Strip &strip, std::span<const std::uint32_t> lanes,
                std::span<const std::uint32_t> marked, const Interval *subject) const;
  void drawHeader(const Sheet &sheet) const;

private:
  struct Extent {
    float left = 0;
    float perDword = 0;
    std::uint32_t dwords = 0;
  };
  std::pair<float, float> edgesOf(const MapPlace &place) const;

  /// By file.
  std::vector<Extent> extents_;
  float wanted_ = 0;
};

} // namespace mirscope::gui
