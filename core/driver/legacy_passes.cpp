#include "driver/legacy_passes.h"

#include "trace/text.h"

#include <map>

namespace mirscope {
namespace {

/// An empty name is a pass that the legacy manager runs by itself when it is needed.
std::string_view legacyName(std::string_view name) {
  static const std::map<std::string_view, std::string_view> renamed{
      {"amdgpu-rewrite-partial-reg-uses", "rewrite-partial-reg-uses"},
      {"cgscc", ""},
      {"free-machine-function", ""},
      {"function", ""},
      {"gisel-value-tracking", ""},
      {"live-debug-values", "livedebugvalues"},
      {"live-debug-vars", "livedebugvars"},
      {"live-intervals", "liveintervals"},
      {"live-reg-matrix", "liveregmatrix"},
      {"live-stacks", "livestacks"},
      {"live-vars", "livevars"},
      {"machine-dom-tree", "machinedomtree"},
      {"machine-function", ""},
      {"machine-post-dom-tree", "machinepostdomtree"},
      {"module", ""},
      {"no-op-machine-function", ""},
      {"post-ra-pseudos", "postrapseudos"},
      {"process-imp-defs", "processimpdefs"},
      {"prolog-epilog", "prologepilog"},
      {"reg-usage", ""},
      {"reg-usage-collector", "RegUsageInfoCollector"},
      {"remove-redundant-debug-values", "removeredundantdebugvalues"},
      {"slot-indexes", "slotindexes"},
      {"two-address-instruction", "twoaddressinstruction"},
      {"verify", "machineverifier"},
      {"virt-reg-rewriter", "virtregrewriter"}};
  const auto found = renamed.find(name);
  return found == renamed.end() ? name : found->second;
}

/// `require<live-vars>` and `print<live-vars>` both come down to running the analysis.
std::string_view passOf(std::string_view entry) {
  if (consume(entry, "require<") || consume(entry, "print<") || consume(entry, "verify<"))
    return entry.substr(0, entry.find('>'));
  if (entry == "print" || entry.starts_with("invalidate<"))
    return {};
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
