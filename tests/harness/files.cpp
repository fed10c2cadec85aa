#include "harness/files.h"

#include "harness/programs.h"
#include "support/atomic_file.h"
#include "support/installation.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace mirscope::test {

namespace fs = std::filesystem;

fs::path sourceFile(const fs::path &relative) {
  return fs::canonical(bundledFile("samples")).parent_path() / relative;
}

fs::path sample(const fs::path &relative) { return sourceFile("samples" / relative); }

std::vector<fs::path> suiteFiles() {
  const char *folder = std::getenv("MIRSCOPE_LLVM_TESTS");
  if (folder == nullptr)
    return {};
  std::vector<fs::path> all;
  for (const fs::path &path : fs::recursive_directory_iterator(folder))
    if (path.extension() == ".ll" || path.extension() == ".mir")
      all.push_back(path);
  std::ranges::sort(all);
  const char *stride = std::getenv("MIRSCOPE_LLVM_TESTS_STRIDE");
  const std::size_t step = parseNumber<std::size_t>(stride != nullptr ? stride : "").value_or(1);
  std::vector<fs::path> files;
  for (std::size_t i = 0; i < all.size(); i += std::max<std::size_t>(step, 1))
    files.push_back(all[i]);
  return files;
}

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "mirscope-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path &name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  writeFile(path_ / name, content);
  return path_ / name;
}

fs::path generateKernel(const Scratch &scratch, unsigned size, unsigned seed) {
  const ProgramResult result = runProgram({"python3", sourceFile("tests/bench/gen_kernel.py"),
                                           std::to_string(size), "--seed", std::to_string(seed)});
  if (result.status != 0)
    throw std::runtime_error(result.err);
  return scratch.write(fmt::format("gemm-{}-{}.ll", size, seed), result.out);
}

} // namespace mirscope::test
