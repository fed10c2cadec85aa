// A band for each EXEC region, its mask where it begins, and its save and restores.
#include "gui/columns/column.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

ImU32 colourOf(const ExecRegion &region) {
  switch (region.kind) {
  case RegionKind::Unknown:
    return palette().warning;
  case RegionKind::WholeWave:
  case RegionKind::WholeQuad:
    return palette().moved;
  case RegionKind::Kill:
    return palette().removed;
  default:
    return palette().exec;
  }
}

/// The kind is spelt out wherever the colour alone would tell it.
std::string captionOf(const ExecRegion &region) {
  const bool plain = region.kind == RegionKind::Entry || region.kind == RegionKind::If ||
                     region.kind == RegionKind::Masked;
  return plain ? region.mask : fmt::format("{}: {}", regionKindName(region.kind), region.mask);
}

/// A formula that is too long keeps its last terms, as the bands stand for the earlier ones.
std::string fitMask(const std::string &text, float room) {
  const std::size_t start = text.find("entry & ");
  std::string fitted = text;
  for (std::size_t term = text.find(" & ");
       start != std::string::npos && term != std::string::npos && textWidth(fitted) > room;
       term = text.find(" & ", term + 1))
    fitted = text.substr(0, start) + "…" + text.substr(term + 1);
  return fitted;
}

/// The region that `row` saves the mask for or restores it from, or else the one that holds it.
RegionIndex regionOf(const ExecRegions &exec, Row row) {
  constexpr std::size_t lookAhead = 16;
  for (std::size_t i = indexOf(row); i < std::min(indexOf(row) + lookAhead, exec.rows.size()); ++i)
    if (exec.region(exec.rows[i]).save == row || exec.region(exec.rows[i]).opened == row)
      return exec.rows[i];
  for (const RegionIndex band : exec.bandsAt(row))
    if (std::ranges::count(exec.region(band).restores, row) != 0)
      return band;
  return exec.rows[indexOf(row)];
}

void explain(const Listing &listing, const ExecRegions &exec, Row row) {
  const ExecRegion &region = exec.region(regionOf(exec, row));
  const auto where = [&](Row at) { return listing.block(listing.blockOf(at)).name(); };
  showTooltip([&] {
    paragraph("EXEC here: " + captionOf(exec.regionAt(row)));
    if (&region != &exec.regionAt(row))
      paragraph("Its region: " + captionOf(region));
    if (const auto remark = exec.remarks.find(row); remark != exec.remarks.end())
      paragraph(remark->second, palette().dim);
    if (region.save && region.savedIn)
      paragraph(fmt::format("The outer mask is saved in {} in {}.", compactName(*region.savedIn),
                            where(*region.save)),
                palette().dim);
    for (const Row restore : region.restores)
      paragraph(fmt::format("It ends in {}.", where(restore)), palette().dim);
    if (region.save && !region.restores.empty())
      paragraph("Click a save or a restore to go to the other.", palette().faint);
  });
}

class ExecColumn : public ColumnView {
public:
  bool hasContent(const PassView &view) const override { return view.exec().regions.size() > 1; }

  void drawRows(Sheet &sheet, const Strip &strip) override {
    if (sheet.spans.empty())
      return;
    const ExecRegions &exec = sheet.view.exec();
    offset_ = std::clamp(offset_ + strip.sideways, 0.0F, std::max(overflow_, 0.0F));
    overflow_ = 0;
    focus_.reset();
    if (const auto row = sheet.selectedRow())
      focus_ = regionOf(exec, *row);

    const UseFont font(Font::SmallCode);
    std::optional<RegionIndex> captioned;
    Row next = sheet.spans.front().first;
    for (const SheetLine &line : sheet.lines) {
      const Row row = line.rows.after.value_or(next);
      next = line.rows.after ? std::min(rowAfter(row), rowBefore(sheet.view.after().end())) : next;
      const float x = drawBands(sheet, strip, line, row);
      if (!line.rows.after)
        continue;
      const auto remark = exec.remarks.find(row);
      if (remark != exec.remarks.end())
        write(sheet, strip, {x, line.top}, remark->second,
              pairs(exec, row) ? palette().text : palette().dim);
      else if (std::exchange(captioned, exec.rows[indexOf(row)]) != exec.rows[indexOf(row)])
        write(sheet, strip, {x, line.top}, captionOf(exec.regionAt(row)),
              colourOf(exec.regionAt(row)));
      if (line.hovered && strip.hovered)
        point(sheet, row);
    }
  }

private:
  /// Whether `row` is the save or a restore of the selected region.
  bool pairs(const ExecRegions &exec, Row row) const {
    return focus_ && (exec.region(*focus_).save == row ||
                      std::ranges::count(exec.region(*focus_).restores, row) != 0);
  }

  /// Returns where text may start.
  float drawBands(const Sheet &sheet, const Strip &strip, const SheetLine &line, Row row) const {
    const ExecRegions &exec = sheet.view.exec();
    ImDrawList &list = *ImGui::GetWindowDrawList();
    float x = strip.left + px(6) - offset_;
    for (const RegionIndex band : exec.bandsAt(row)) {
      const ExecRegion &region = exec.region(band);
      const float strength = region.depth == 0 ? 0.3F : (band == focus_ ? 1 : 0.65F);
      list.AddRectFilled({x, line.top}, {x + px(5), line.top + sheet.rowHeight},
                         fade(colourOf(region), strength));
      x += px(8);
    }
    if (line.rows.after && pairs(exec, row)) {
      const ImVec2 dot(strip.left + px(8.5F) - offset_ +
                           (px(8) * static_cast<float>(exec.region(*focus_).depth)),
                       line.top + (sheet.rowHeight / 2));
      list.AddCircleFilled(dot, px(4), palette().text);
      x = std::max(x, dot.x + px(6));
    }
    return x + px(1);
  }

  void write(const Sheet &sheet, const Strip &strip, ImVec2 at, const std::string &text,
             ImU32 colour) {
    overflow_ = std::max(overflow_, at.x + offset_ + textWidth(text) + px(4) - strip.right);
    const float room = strip.right - at.x - px(2);
    drawText({at.x, sheet.textTop(at.y)}, colour, elide(fitMask(text, room), room));
  }

  static void point(Sheet &sheet, Row row) {
    const ExecRegions &exec = sheet.view.exec();
    const ExecRegion &region = exec.region(regionOf(exec, row));
    std::optional<Row> partner;
    if (region.save == row && !region.restores.empty())
      partner = region.restores.front();
    else if (std::ranges::count(region.restores, row) != 0)
      partner = region.save;
    if (partner && sheet.view.after().instr(*partner) != nullptr)
      sheet.pointedInstr = sheet.view.after().instr(*partner)->id();
    if (tooltipDue())
      explain(sheet.view.after(), exec, row);
  }

  std::optional<RegionIndex> focus_;
  float offset_ = 0;
  float overflow_ = 0;
};

} // namespace

std::unique_ptr<ColumnView> makeExecColumn() { return std::make_unique<ExecColumn>(); }

} // namespace mirscope::gui
