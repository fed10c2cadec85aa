#include "report/rows.h"
#include "report/table.h"
#include "report/written_views.h"

#include <fmt/format.h>

namespace mirscope::report {

namespace {

/// For each inserted copy, where the value that it moves comes from.
std::vector<SourceName> findSources(const Subject &subject) {
  const Listing &listing = subject.view.after();
  std::vector<SourceName> sources(subject.view.inserted().size());
  if (sources.empty() || !hasDebugLocations(listing))
    return sources;
  const SourceNames names(subject.function(), subject.passIndex, listing);
  const ValueTrails trails(listing);
  std::ranges::transform(subject.view.inserted(), sources.begin(), [&](const InsertedCopy &copy) {
    const Instr *value = copy.kind == CopyKind::Remat ? listing.instr(copy.row)
                                                      : findMovedValue(listing, trails, copy.row);
    return value != nullptr ? names.of(*value) : SourceName();
  });
  return sources;
}

} // namespace

std::string insertedText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const std::vector<InsertedCopy> &copies = subject.view.inserted();
  if (copies.empty())
    return subject.heading() + ": no copy was inserted\n";
  Table table({"kind", ">dwords", "banks", "block", ">loop depth", "inserted by", "instruction"});
  const std::vector<SourceName> sources = findSources(subject);
  for (const InsertedCopy &copy : copies) {
    const SourceName &source = sources[&copy - copies.data()];
    const std::string_view maker = responsibleFunction(copy.insertedBy);
    table.add({std::string(copyKindName(copy.kind)), std::to_string(copy.dwords),
               copy.from == Bank::Unknown
                   ? std::string(bankName(copy.to))
                   : fmt::format("{} to {}", bankName(copy.from), bankName(copy.to)),
               listing.block(listing.blockOf(copy.row)).name(), std::to_string(copy.loopDepth),
               maker.empty() ? "not recorded" : std::string(maker),
               rowText(listing, copy.row, TextStyle::Compact) +
                   (source.line != 0 ? "   ; " + source.describe() : "")});
  }
  return fmt::format("{}: {} inserted\n{}", subject.heading(), copies.size(), table.text());
}

void writeInserted(const Subject &subject, JsonWriter &out) {
  const std::vector<SourceName> sources = findSources(subject);
  auto source = sources.begin();
  out.objectsOf(subject.view.inserted(), [&](const InsertedCopy &copy) {
    writeRow(writePlace(out, subject), subject.view.after(), copy.row)
        .field("kind", copyKindName(copy.kind))
        .field("dwords", copy.dwords)
        .field("loop_depth", copy.loopDepth)
        .field("from", bankName(copy.from))
        .field("to", bankName(copy.to))
        .field("inserted_by",
               copy.insertedBy ? std::span(*copy.insertedBy) : std::span<const std::string>())
        .key("own_source")
        .object([&] { writeSource(out, *source++); });
  });
}

} // namespace mirscope::report
