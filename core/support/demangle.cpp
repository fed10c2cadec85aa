#include "support/demangle.h"

// That of the C++ runtime may not know the half-precision types.
#include <llvm/Demangle/Demangle.h>

namespace mirscope {

std::string demangled(std::string_view name) {
  // The demangler recurses.
  constexpr std::size_t longest = 10'000;
  return name.starts_with("_Z") && name.size() <= longest ? llvm::demangle(name)
                                                          : std::string(name);
}

} // namespace mirscope
