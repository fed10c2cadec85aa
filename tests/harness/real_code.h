/// Real code to test on: LLVM's own tests, and ROCm's device libraries.
#pragma once

#include "harness/files.h"

namespace mirscope::test {

/// Whether `$MIRSCOPE_LLVM_TESTS` names a copy of LLVM's AMDGPU tests.
bool hasLlvmTests();

/// The `.ll` and `.mir` files of that folder, in order; with `$MIRSCOPE_LLVM_TESTS_STRIDE` set to
/// N, every Nth. Without it, pieces of the device libraries, each with a RUN line. Throws where
/// there is no file.
const std::vector<std::filesystem::path> &suiteFiles();

/// Writes `ocml.bc` or `ockl.bc` without the few functions that some CPU lacks an instruction for.
std::filesystem::path deviceLibrary(const Scratch &scratch, const std::string &name);

} // namespace mirscope::test
