// A band for each EXEC region, its mask where it begins, its save and restores, and a mark
// where an instruction runs under another mask than on the other side.
#include "gui/columns/column.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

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

/// Breaks between words. Empty where a word is too wide, or it takes more than `most` lines.
std::vector<std::string> breakIntoLines(std::string_view text, float room, std::size_t most) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, ' ')) {
    if (!lines.empty() && textWidth(fmt::format("{} {}", lines.back(), word)) <= room)
      lines.back().append(" ").append(word);
    else if (textWidth(word) <= room && lines.size() < most)
      lines.emplace_back(word);
    else
      return {};
  }
  return lines;
}

/// No word is ever cut. A formula that is too long keeps its last terms, as the bands stand for the
/// earlier ones, and then only its first word.
std::vector<std::string> fitCaption(const std::string &text, float room, std::size_t most) {
  std::vector<std::string> lines = breakIntoLines(text, room, most);
  const std::size_t start = text.find("entry & ");
  for (std::size_t term = text.find(" & ");
       lines.empty() && start != std::string::npos && term != std::string::npos;
       term = text.find(" & ", term + 1))
    lines = breakIntoLines(text.substr(0, start) + "…" + text.substr(term + 1), room, most);
  return lines.empty() ? breakIntoLines(text.substr(0, text.find_first_of(": ")), room, 1) : lines;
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

void explain(const Listing &listing, const ExecRegions &exec, Row row, const std::string &other) {
  const ExecRegion &region = exec.region(regionOf(exec, row));
  const auto where = [&](Row at) { return listing.block(listing.blockOf(at)).name(); };
  showTooltip([&] {
    paragraph("EXEC here: " + captionOf(exec.regionAt(row)));
    if (!other.empty())
      paragraph(other, palette().changed);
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
    side_ = strip.side.value_or(sheet.mainSide());
    const ExecRegions &exec = sheet.view(side_).exec();
    if (exec.rows.empty())
      return;
    focus_.reset();
    if (const auto row = sheet.selectedRow(side_))
      focus_ = regionOf(exec, *row);
    const UseFont font(Font::SmallCode);
    const std::vector<Row> rows = rowsUnder(sheet);
    std::vector<Label> labels;
    labels.reserve(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      labels.push_back(labelOf(sheet, sheet.lines[i]));
    std::optional<RegionIndex> captioned;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const SheetLine &line = sheet.lines[i];
      const RegionIndex region = exec.rows[indexOf(rows[i])];
      if (labels[i].isChange)
        ImGui::GetWindowDrawList()->AddRectFilled({strip.left, line.top},
                                                  {strip.right, line.top + sheet.rowHeight},
                                                  fade(palette().changed, 0.2F));
      const float x = drawBands(sheet, strip, line, rows[i]);
      const bool captions = labels[i].text.empty() && line.rows.on(side_) &&
                            std::exchange(captioned, region) != region;
      const Label label = captions
                              ? Label{captionOf(exec.region(region)), colourOf(exec.region(region))}
                              : labels[i];
      std::size_t end = i + 1;
      while (end < rows.size() && end < i + mostRows && labels[end].text.empty() &&
             exec.rows[indexOf(rows[end])] == region)
        ++end;
      write(sheet, strip, {x, line.top}, label, captions ? end - i : 1);
      if (line.hovered && strip.hovered && line.rows.on(side_))
        point(sheet, rows[i]);
    }
  }

private:
  static constexpr std::size_t mostRows = 4;

  struct Label {
    std::string text;
    ImU32 colour = 0;
    bool isChange = false;
  };

  /// For each line its row, or else the next that the side has.
  std::vector<Row> rowsUnder(const Sheet &sheet) const {
    const std::vector<Line> &lines =
        side_ == Side::Before ? sheet.sides.diff().linesOfBefore : sheet.sides.diff().linesOfAfter;
    std::vector<Row> rows;
    rows.reserve(sheet.lines.size());
    for (const SheetLine &line : sheet.lines)
      rows.push_back(idAt<Row>(std::min<std::size_t>(
          std::ranges::lower_bound(lines, line.line) - lines.begin(), lines.size() - 1)));
    return rows;
  }

  /// The row on the other side, if that runs under another mask.
  std::optional<Row> differingTwin(const Sheet &sheet, Row row) const {
    const std::optional<Row> twin = sheet.sides.diff().twinOf(side_, row);
    const bool differs =
        twin && (sheet.drawsBoth() || sheet.sides.isOfRuns()) &&
        std::ranges::binary_search(sheet.sides.maskChanges(), side_ == Side::After ? row : *twin);
    return differs ? twin : std::nullopt;
  }

  Label labelOf(const Sheet &sheet, const SheetLine &line) const {
    const ExecRegions &exec = sheet.view(side_).exec();
    const std::optional<Row> row = line.rows.on(side_);
    if (!row)
      return {};
    if (const std::optional<Row> twin = differingTwin(sheet, *row))
      return {sheet.sides.isOfRuns() && !sheet.merged
                  ? "≠ " + exec.regionAt(*row).mask
                  : "≠ was " + sheet.view(otherSide(side_)).exec().regionAt(*twin).mask,
              palette().changed, true};
    const auto remark = exec.remarks.find(*row);
    return remark == exec.remarks.end()
               ? Label()
               : Label{remark->second, pairs(exec, *row) ? palette().text : palette().dim};
  }

  /// Whether `row` is the save or a restore of the selected region.
  bool pairs(const ExecRegions &exec, Row row) const {
    return focus_ && (exec.region(*focus_).save == row ||
                      std::ranges::count(exec.region(*focus_).restores, row) != 0);
  }

  /// Returns where text may start.
  float drawBands(const Sheet &sheet, const Strip &strip, const SheetLine &line, Row row) const {
    const ExecRegions &exec = sheet.view(side_).exec();
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const std::vector<RegionIndex> bands = exec.bandsAt(row);
    const float pitch =
        std::clamp(strip.width() / 2 / static_cast<float>(bands.size()), 0.1F, px(8));
    float x = strip.left + px(6);
    for (const RegionIndex band : bands) {
      const ExecRegion &region = exec.region(band);
      const float strength = region.depth == 0 ? 0.3F : (band == focus_ ? 1 : 0.65F);
      list.AddRectFilled({x, line.top}, {x + (pitch * 5 / 8), line.top + sheet.rowHeight},
                         fade(colourOf(region), strength));
      x += pitch;
    }
    if (line.rows.on(side_) && pairs(exec, row)) {
      const ImVec2 dot(strip.left + px(8.5F) +
                           (pitch * static_cast<float>(exec.region(*focus_).depth)),
                       line.top + (sheet.rowHeight / 2));
      list.AddCircleFilled(dot, px(4), palette().text);
      x = std::max(x, dot.x + px(6));
    }
    return x + px(1);
  }

  static void write(const Sheet &sheet, const Strip &strip, ImVec2 at, const Label &label,
                    std::size_t rows) {
    if (label.text.empty())
      return;
    strip.wanted = std::max(
        strip.wanted, at.x - strip.left + (textWidth(label.text) / (rows > 1 ? 1.6F : 1)) + px(8));
    const std::size_t most = rows == 1 && sheet.wraps ? 2 : rows;
    const std::vector<std::string> lines = fitCaption(label.text, strip.right - at.x - px(2), most);
    const float pitch = ImGui::GetTextLineHeight();
    at.y = sheet.textTop(at.y) - (sheet.wraps && lines.size() > 1 ? std::floor(pitch / 2) : 0);
    for (const std::string &text : lines) {
      drawText(at, label.colour, text);
      at.y += pitch;
    }
  }

  void point(Sheet &sheet, Row row) const {
    const ExecRegions &exec = sheet.view(side_).exec();
    const Listing &listing = sheet.sides.listing(side_);
    sheet.pointedSide = side_;
    const ExecRegion &region = exec.region(regionOf(exec, row));
    std::optional<Row> partner;
    if (region.save == row && !region.restores.empty())
      partner = region.restores.front();
    else if (std::ranges::count(region.restores, row) != 0)
      partner = region.save;
    if (partner && listing.instr(*partner) != nullptr)
      sheet.pointedInstr = listing.instr(*partner)->id();
    if (!tooltipDue())
      return;
    const std::optional<Row> twin = differingTwin(sheet, row);
    const Side other = otherSide(side_);
    explain(listing, exec, row,
            twin ? fmt::format("EXEC {}: {}", sheet.names.at(indexOf(other)),
                               captionOf(sheet.view(other).exec().regionAt(*twin)))
                 : "");
  }

  std::optional<RegionIndex> focus_;
  Side side_ = Side::After;
};

} // namespace

std::unique_ptr<ColumnView> makeExecColumn() { return std::make_unique<ExecColumn>(); }

} // namespace mirscope::gui
