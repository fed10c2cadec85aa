/// What the user knows of a kernel's launch, and its code does not say.
#pragma once

#include <optional>

namespace mirscope {

struct Launch {
  /// Of each work-group, on top of what the trace shows the kernel to take.
  std::optional<unsigned> ldsBytes;

  bool operator==(const Launch &) const = default;
};

} // namespace mirscope
