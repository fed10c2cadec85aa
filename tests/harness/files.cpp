#include "harness/files.h"

#include "harness/programs.h"
#include "support/installation.h"

#include <fmt/format.h>

namespace mirscope::test {

namespace fs = std::filesystem;

fs::path sourceFile(const fs::path &relative) {
  return fs::canonical(bundledFile("samples")).parent_path() / relative;
}

fs::path sample(const fs::path &relative) { return sourceFile("samples" / relative); }

std::filesystem::path fault(const std::filesystem::path &name) {
  return sourceFile("tests/faults" / name);
}

fs::path generateKernel(const Scratch &scratch, unsigned size, unsigned seed) {
  const ProgramResult result = runProgram({"python3", sourceFile("tests/bench/gen_kernel.py"),
                                           std::to_string(size), "--seed", std::to_string(seed)});
  if (result.status != 0)
    throw std::runtime_error(result.err);
  return scratch.write(fmt::format("gemm-{}-{}.ll", size, seed), result.out);
}

} // namespace mirscope::test
