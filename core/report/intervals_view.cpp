#include "analysis/liveness/halves_name.h"
#include "report/rows.h"
#include "report/table.h"
#include "report/written_views.h"

#include <fmt/format.h>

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

void writeSegments(JsonWriter &out, const Segments &segments) {
  out.key("segments").objectsOf(segments, [&](const Segment &segment) {
    out.field("from", pointText(segment.from)).field("to", pointText(segment.to));
  });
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

void writeIntervals(const Subject &subject, JsonWriter &out) {
  const auto writeInterval = [&](const Interval &interval) {
    out.field("register", mirName(interval.reg))
        .field("class", interval.info.regClass)
        .field("bank", bankName(interval.bank()))
        .field("dwords", interval.info.dwords())
        .field("assigned",
               interval.assigned ? std::optional(mirName(*interval.assigned)) : std::nullopt)
        .field("provenance", provenanceName(interval.provenance));
    writeSegments(out, interval.segments);
    out.key("subranges").objectsOf(interval.subRanges, [&](const SubRange &range) {
      writeSegments(out.field("part", halvesName(range.halves)), range.segments);
    });
    out.field("defs", interval.defs).field("uses", interval.uses);
  };
  out.object([&] {
    writePlace(out, subject)
        .key("intervals")
        .objectsOf(subject.view.liveness().intervals, writeInterval);
  });
}

} // namespace mirscope::report
