#include "support/installation.h"

namespace mirscope {
namespace {

std::filesystem::path programFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

} // namespace

std::filesystem::path programPath() { return programFolder() / "mirscope"; }

std::filesystem::path workerPath() { return programFolder() / "mirscope-worker"; }

std::filesystem::path bundledFile(const std::filesystem::path &relative) {
  return programFolder().parent_path() / "share/mirscope" / relative;
}

} // namespace mirscope
