/// Takes the module of one GPU out of what clang's offload bundler wrote for several: binary, as
/// text, or compressed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mirscope {

bool isOffloadBundle(std::string_view start);

struct Unbundled {
  std::string content;
  /// Names the targets, and the one that was taken.
  std::string note;
};

/// `-mcpu` and `-mattr` among `flags` pick the target. Throws a `UserError` that names the targets
/// where they pick none or several.
Unbundled unbundle(std::string_view bundle, const std::vector<std::string> &flags,
                   const std::string &name);

} // namespace mirscope
