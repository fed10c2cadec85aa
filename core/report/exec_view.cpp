#include "report/rows.h"
#include "report/table.h"

#include <nlohmann/json.hpp>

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

Json execJson(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const ExecRegions &exec = subject.view.exec();
  Json out = placeJson(subject);
  Json &regions = out["regions"] = Json::array();
  for (const ExecRegion &region : exec.regions) {
    Json restores = Json::array();
    for (const Row row : region.restores)
      restores.push_back(rowJson(listing, row));
    regions.push_back({{"kind", regionKindName(region.kind)},
                       {"mask", region.mask},
                       {"depth", region.depth},
                       {"parent", region.parent ? Json(*region.parent) : Json()},
                       {"opened", optionalRowJson(listing, region.opened)},
                       {"save", optionalRowJson(listing, region.save)},
                       {"saved_in", region.savedIn ? Json(mirName(*region.savedIn)) : Json()},
                       {"restores", std::move(restores)}});
  }
  out["rows"] = exec.rows;
  return out;
}

} // namespace mirscope::report
