#include "report/rows.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string waitsText(const Subject &subject) {
  constexpr std::size_t mostAwaited = 4;
  const Listing &listing = subject.view.after();
  const auto lineOf = [&](std::string_view label, Row row) {
    return fmt::format("  {:10} {:>6}  {}\n", label, indexOf(row),
                       row == Row{} ? "what the caller left in flight"
                                    : std::string(trim(indentedText(listing, row))));
  };
  std::string text = subject.heading() + '\n';
  for (const Wait &wait : subject.view.waits().list) {
    text += fmt::format("\n{}, row {}: {}\n  {}\n", listing.block(listing.blockOf(wait.row)).name(),
                        indexOf(wait.row), trim(indentedText(listing, wait.row)), wait.story());
    const std::size_t shown = std::min(wait.awaited.size(), mostAwaited);
    if (shown < wait.awaited.size())
      text += fmt::format("  {:10} {:>6}  {} before these\n", "waits for", "",
                          wait.awaited.size() - shown);
    for (const Awaited &awaited : std::span(wait.awaited).last(shown))
      text += lineOf(wait.isForHazard ? "after" : "waits for", awaited.row);
    if (wait.neededBy)
      text += lineOf("needed by", *wait.neededBy);
  }
  if (listing.hasVirtualRegisters())
    return text + "Waits are explained once registers are allocated; choose a later --pass.\n";
  return subject.view.waits().list.empty() ? text + "It has no waits or nops.\n" : text;
}

Json waitsJson(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const auto orNull = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
  Json out = Json::array();
  for (const Wait &wait : subject.view.waits().list) {
    Json entry = rowJson(listing, wait.row);
    Json &awaited = entry["waits_for"] = Json::array();
    for (const Awaited &each : wait.awaited)
      if (each.row != Row{})
        awaited.push_back(rowJson(listing, each.row));
    entry["needed_by"] = optionalRowJson(listing, wait.neededBy);
    entry["reason"] = wait.reason;
    entry["register"] = wait.reg ? Json(mirName(*wait.reg)) : Json();
    entry["rule"] = orNull(wait.rule);
    entry["source"] = orNull(wait.source);
    entry["enough"] = orNull(wait.enough);
    out.push_back(std::move(entry));
  }
  return out;
}

} // namespace mirscope::report
