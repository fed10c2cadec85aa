#include "report/rows.h"
#include "report/table.h"
#include "report/written_views.h"

namespace mirscope::report {

std::string execText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const ExecRegions &exec = subject.view.exec();
  Table table({"region", "mask", "", "instruction"});
  for (Row row{}; row < listing.end(); ++row) {
    const ExecRegion &region = exec.regionAt(row);
    const bool first = row == Row{} || &exec.regionAt(rowBefore(row)) != &region;
    const auto remark = exec.remarks.find(row);
    std::string bands(region.depth + 1, '|');
    if (first && region.kind != RegionKind::Entry)
      bands.append(" ").append(regionKindName(region.kind));
    table.add({bands, first ? region.mask : "", remark == exec.remarks.end() ? "" : remark->second,
               indentedText(listing, row)});
  }
  return subject.heading() + '\n' + table.text();
}

void writeExec(const Subject &subject, JsonWriter &out) {
  const Listing &listing = subject.view.after();
  const auto writeOptionalRow = [&](std::string_view key, std::optional<Row> row) {
    if (row)
      out.key(key).object([&] { writeRow(out, listing, *row); });
    else
      out.key(key).null();
  };
  const auto writeRegion = [&](const ExecRegion &region) {
    out.field("kind", regionKindName(region.kind))
        .field("mask", region.mask)
        .field("depth", region.depth)
        .field("parent", region.parent);
    writeOptionalRow("opened", region.opened);
    writeOptionalRow("save", region.save);
    out.field("saved_in", region.savedIn ? std::optional(mirName(*region.savedIn)) : std::nullopt)
        .key("restores")
        .objectsOf(region.restores, [&](Row row) { writeRow(out, listing, row); });
  };
  out.object([&] {
    writePlace(out, subject).key("regions").objectsOf(subject.view.exec().regions, writeRegion);
    out.field("rows", subject.view.exec().rows);
  });
}

} // namespace mirscope::report
