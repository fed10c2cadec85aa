/// Releases after LLVM 22 name the processor in the triple.
///
///   amdgpu9.42-amd-amdhsa      amdgcn-amd-amdhsa with gfx942
///   amdgpu10.3--               amdgcn-- with gfx10-3-generic
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mirscope {

struct LinkedTarget {
  std::string triple;
  /// Empty for a bare `amdgpu`.
  std::string cpu;
};

/// What the linked LLVM calls the same target. Empty for a triple that needs no translation.
std::optional<LinkedTarget> translateTriple(std::string_view triple);

} // namespace mirscope
