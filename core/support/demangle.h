/// `_Z4gemmPKDF16_Pf` is `gemm(_Float16 const*, float*)`.
#pragma once

#include <string>
#include <string_view>

namespace mirscope {

/// Any other name stays as it is.
std::string demangled(std::string_view name);

} // namespace mirscope
