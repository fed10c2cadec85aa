#include "analysis/liveness/halves_name.h"
#include "report/rows.h"
#include "report/table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

/// `12r`, with LLVM's letters for the slots.
std::string pointText(Point point) {
  return fmt::format("{}{}", indexOf(rowAt(point)),
                     std::string_view("Berd")[indexOf(slotAt(point))]);
}

std::string segmentsText(const Segments &segments) {
  std::string text;
  for (const Segment &segment : segments)
    text += fmt::format("[{},{})", pointText(segment.from), pointText(segment.to));
  return text.empty() ? "no write reaches a read" : text;
}

Json segmentsJson(const Segments &segments) {
  Json out = Json::array();
  for (const Segment &segment : segments)
    out.push_back({{"from", pointText(segment.from)}, {"to", pointText(segment.to)}});
  return out;
}

} // namespace

std::string intervalsText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  Table code({">row", "instruction"});
  for (Row row{}; row < listing.end(); ++row)
    code.add({std::to_string(indexOf(row)), indentedText(listing, row)});
  Table table({"register", "class", "assigned", "source", "live in rows"});
  for (const Interval &interval : subject.view.liveness().intervals) {
    const std::string_view kind =
        interval.info.regClass.empty() ? bankName(interval.info.bank) : interval.info.regClass;
    table.add({compactName(interval.reg), std::string(kind),
               interval.assigned ? compactName(*interval.assigned) : "",
               std::string(provenanceName(interval.provenance)), segmentsText(interval.segments)});
    for (const SubRange &range : interval.subRanges)
      table.add({"  " + halvesName(range.halves), "", "", "", segmentsText(range.segments)});
  }
  return fmt::format("{}\n{}\n{}", subject.heading(), code.text(), table.text());
}

Json intervalsJson(const Subject &subject) {
  Json out = placeJson(subject);
  Json &intervals = out["intervals"] = Json::array();
  for (const Interval &interval : subject.view.liveness().intervals) {
    Json subRanges = Json::array();
    for (const SubRange &range : interval.subRanges)
      subRanges.push_back(
          {{"part", halvesName(range.halves)}, {"segments", segmentsJson(range.segments)}});
    intervals.push_back(
        {{"register", mirName(interval.reg)},
         {"class", interval.info.regClass},
         {"bank", bankName(interval.bank())},
         {"dwords", interval.info.dwords()},
         {"assigned", interval.assigned ? Json(mirName(*interval.assigned)) : Json()},
         {"provenance", provenanceName(interval.provenance)},
         {"segments", segmentsJson(interval.segments)},
         {"subranges", std::move(subRanges)},
         {"defs", interval.defs},
         {"uses", interval.uses}});
  }
  return out;
}

} // namespace mirscope::report
