#include "driver/legacy_passes.h"

#include "passes/passes.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

/// Empty for nesting, and for what the legacy manager runs by itself when it is needed.
std::string_view legacyName(std::string_view name) {
  if (isOneOf(name, {"cgscc", "free-machine-function", "function", "gisel-value-tracking",
                     "machine-function", "module", "no-op-machine-function", "reg-usage"}))
    return "";
  const KnownPass *known = findKnownPass(name);
  return known != nullptr ? known->name : name;
}

/// `require<live-vars>` and `print<live-vars>` both come down to running the analysis.
std::string_view passOf(std::string_view entry) {
  if (consume(entry, "require<") || consume(entry, "print<") || consume(entry, "verify<"))
    return entry.substr(0, entry.find('>'));
  if (entry == "print" || entry.starts_with("invalidate<"))
    return {};
  if (contains(entry, "<") && !isOneOf(entry, {"greedy<all>", "regallocfast<filter=all>"}))
    throw UserError(fmt::format("-passes: {} has parameters, which the legacy pass manager of the "
                                "linked LLVM cannot take; run your own llc on it with --llc",
                                entry));
  return entry.substr(0, entry.find('<'));
}

} // namespace

std::string legacyPassList(std::string_view pipeline) {
  std::string list;
  while (!pipeline.empty()) {
    const std::string_view entry = pipeline.substr(0, pipeline.find_first_of(",()"));
    pipeline.remove_prefix(std::min(pipeline.size(), entry.size() + 1));
    if (const std::string_view name = legacyName(passOf(trim(entry))); !name.empty())
      list.append(list.empty() ? "" : ",").append(name);
  }
  return list.empty() ? "none" : list;
}

} // namespace mirscope
