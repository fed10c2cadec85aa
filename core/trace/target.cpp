#include "trace/target.h"

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

constexpr auto traitNames = std::to_array<std::string_view>({"terminator",
                                                             "branch",
                                                             "conditional-branch",
                                                             "indirect-branch",
                                                             "barrier",
                                                             "return",
                                                             "call",
                                                             "may-load",
                                                             "may-store",
                                                             "side-effects",
                                                             "commutable",
                                                             "convergent",
                                                             "pseudo",
                                                             "meta",
                                                             "move-immediate",
                                                             "move-register",
                                                             "rematerializable",
                                                             "compare",
                                                             "generic",
                                                             "salu",
                                                             "valu",
                                                             "smem",
                                                             "vmem",
                                                             "lds",
                                                             "export",
                                                             "dpp",
                                                             "sdwa",
                                                             "mai",
                                                             "wqm",
                                                             "disable-wqm",
                                                             "spill",
                                                             "atomic"});
static_assert(traitNames.size() == static_cast<std::size_t>(Trait::Atomic) + 1);

} // namespace

std::vector<std::string> Traits::names() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < traitNames.size(); ++i)
    if (has(static_cast<Trait>(i)))
      names.emplace_back(traitNames[i]);
  return names;
}

void Traits::add(std::string_view name) {
  const auto *found = std::ranges::find(traitNames, name);
  if (found != traitNames.end())
    add(static_cast<Trait>(found - traitNames.begin()));
}

} // namespace mirscope
