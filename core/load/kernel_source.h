/// Tells who opens HIP or OpenCL source how to make IR of it.
#pragma once

#include <string>
#include <string_view>

namespace mirscope {

/// Throws a `UserError` with the `clang` command for `cpu`, if `text` is such source.
void refuseKernelSource(std::string_view text, const std::string &path, const std::string &cpu);

} // namespace mirscope
