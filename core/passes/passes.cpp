#include "passes/passes.h"

#include "support/text.h"

#include <unordered_map>

namespace mirscope {

const KnownPass *findKnownPass(std::string_view spelling) {
  static const auto bySpelling = [] {
    std::unordered_map<std::string_view, const KnownPass *> index;
    for (const KnownPass &pass : passTable()) {
      index.insert({{pass.name, &pass}, {pass.title, &pass}});
      for (const std::string_view alias : split(pass.aliases, ' '))
        index.emplace(alias, &pass);
    }
    index.erase("");
    return index;
  }();
  const auto found = bySpelling.find(spelling);
  return found == bySpelling.end() ? nullptr : found->second;
}

bool hasRole(std::string_view pass, PassRole role) {
  const KnownPass *known = findKnownPass(pass);
  return known != nullptr && known->roles.has(role);
}

bool allocatesRegisters(std::string_view pass) {
  return hasRole(pass, PassRole::Assigns) || hasRole(pass, PassRole::Rewrites);
}

std::optional<std::size_t> pipelinePosition(std::string_view pass) {
  const KnownPass *known = findKnownPass(pass);
  if (known == nullptr || known->stage == Stage::Any)
    return std::nullopt;
  return known - passTable().data();
}

} // namespace mirscope
