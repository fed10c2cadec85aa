/// Finds the program's own files beside the running executable, wherever that was put.
#pragma once

#include <filesystem>

namespace mirscope {

/// Of `mirscope` and `mirscope-worker`.
std::filesystem::path programPath();
std::filesystem::path workerPath();

/// `samples/...`, `assets/...`, `fonts/text.ttf` or `fonts/code.ttf`.
std::filesystem::path bundledFile(const std::filesystem::path &relative);

} // namespace mirscope
