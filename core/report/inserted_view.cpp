#include "report/rows.h"
#include "report/table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string insertedText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const std::vector<InsertedCopy> &copies = subject.view.inserted();
  if (copies.empty())
    return subject.heading() + ": no copy was inserted\n";
  Table table({"kind", ">dwords", "banks", "block", ">loop depth", "inserted by", "instruction"});
  for (const InsertedCopy &copy : copies) {
    const std::string_view maker = responsibleFunction(copy.insertedBy);
    table.add({std::string(copyKindName(copy.kind)), std::to_string(copy.dwords),
               copy.from == Bank::Unknown
                   ? std::string(bankName(copy.to))
                   : fmt::format("{} to {}", bankName(copy.from), bankName(copy.to)),
               listing.block(listing.blockOf(copy.row)).name(), std::to_string(copy.loopDepth),
               maker.empty() ? "not recorded" : std::string(maker),
               rowText(listing, copy.row, TextStyle::Compact)});
  }
  return fmt::format("{}: {} inserted\n{}", subject.heading(), copies.size(), table.text());
}

Json insertedJson(const Subject &subject) {
  Json out = Json::array();
  for (const InsertedCopy &copy : subject.view.inserted()) {
    Json &entry = out.emplace_back(placeJson(subject));
    entry.update(rowJson(subject.view.after(), copy.row));
    entry["kind"] = copyKindName(copy.kind);
    entry["dwords"] = copy.dwords;
    entry["loop_depth"] = copy.loopDepth;
    entry["from"] = bankName(copy.from);
    entry["to"] = bankName(copy.to);
    entry["inserted_by"] = copy.insertedBy ? *copy.insertedBy : CallStack();
  }
  return out;
}

} // namespace mirscope::report
