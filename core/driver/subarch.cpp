#include "driver/subarch.h"

#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

std::string cpuOfVersion(std::string_view version) {
  const std::size_t dot = std::min(version.find('.'), version.size());
  const std::string_view major = version.substr(0, dot);
  const std::string_view minor = version.substr(std::min(dot + 1, version.size()));
  if (minor.size() > 1)
    return fmt::format("gfx{}{}", major, minor);
  // The oldest families have no generic processor, and their first stands for them.
  if (isOneOf(major, {"6", "7", "8"}))
    return major == "8" ? "gfx803" : fmt::format("gfx{}00", major);
  return fmt::format("gfx{}{}{}-generic", major, minor.empty() ? "" : "-", minor);
}

} // namespace

std::optional<LinkedTarget> translateTriple(std::string_view triple) {
  if (!consume(triple, "amdgpu"))
    return std::nullopt;
  const std::string_view version = triple.substr(0, triple.find('-'));
  return LinkedTarget{"amdgcn" + std::string(triple.substr(version.size())),
                      version.empty() ? "" : cpuOfVersion(version)};
}

} // namespace mirscope
