/// The files that tests read and write.
#pragma once

#include "support/scratch.h"

#include <filesystem>
#include <string>
#include <vector>

namespace mirscope::test {

/// A file of the checkout, such as `tests/cases/phi_endcf.bad.mir`.
std::filesystem::path sourceFile(const std::filesystem::path &relative);

/// A file of `samples`.
std::filesystem::path sample(const std::filesystem::path &relative);

/// A file of `tests/faults`.
std::filesystem::path fault(const std::filesystem::path &name);

/// Writes the GEMM kernel of about `size` instructions that `tests/bench/gen_kernel.py` makes.
std::filesystem::path generateKernel(const Scratch &scratch, unsigned size, unsigned seed = 1);

} // namespace mirscope::test
