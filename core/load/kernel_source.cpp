#include "load/kernel_source.h"

#include "support/error.h"
#include "support/shell.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace mirscope {
namespace {

/// Not where a diagnostic in a build log quotes the line.
bool hasLineThatStarts(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(split(text, '\n'),
                             [&](std::string_view line) { return startsWithAny(line, starts); });
}

/// Clang finds those of a ROCm installation by itself, but not Debian's, which may also be too old
/// for its default code object.
std::vector<std::string> deviceLibraryFlags() {
  const std::string debian = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";
  std::error_code ignored;
  if (!std::filesystem::exists(debian, ignored))
    return {};
  std::vector<std::string> flags{"--rocm-device-lib-path=" + debian};
  if (!std::filesystem::exists(debian + "/oclc_abi_version_600.bc", ignored))
    flags.emplace_back("-mcode-object-version=5");
  return flags;
}

} // namespace

void refuseKernelSource(std::string_view text, const std::string &path, const std::string &cpu) {
  const std::string extension = std::filesystem::path(path).extension();
  const bool isOpenCl = extension == ".cl" || hasLineThatStarts(text, {"__kernel ", "kernel void"});
  if (!isOpenCl && !isOneOf(extension, {".hip", ".cu"}) &&
      !hasLineThatStarts(text, {"__global__ ", "extern \"C\" __global__ ", "#include <hip/"}))
    return;
  std::vector<std::string> command{"clang-22", "-x"};
  if (isOpenCl)
    command.insert(command.end(),
                   {"cl", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa", "-mcpu=" + cpu});
  else
    command.insert(command.end(), {"hip", "--offload-device-only", "--offload-arch=" + cpu});
  std::ranges::copy(deviceLibraryFlags(), std::back_inserter(command));
  const std::string source = path == "<stdin>" ? "-" : (path.starts_with('-') ? "./" : "") + path;
  const std::string output =
      source == "-" ? "kernel.ll" : std::filesystem::path(source).replace_extension(".ll").string();
  command.insert(command.end(), {"-O3", "-S", "-emit-llvm", source, "-o", output});
  throw UserError(fmt::format("{}: this is {} source; compile it to IR for your GPU, and open "
                              "that:\n  {}",
                              path, isOpenCl ? "OpenCL" : "HIP", shellWords(command)));
}

} // namespace mirscope
