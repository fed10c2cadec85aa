/// The files that tests read and write.
#pragma once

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

/// A new folder that is removed with this object.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  const std::filesystem::path &path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path &name) const { return path_ / name; }
  std::filesystem::path write(const std::filesystem::path &name, std::string_view content) const;

private:
  std::filesystem::path path_;
};

/// Writes the GEMM kernel of about `size` instructions that `tests/bench/gen_kernel.py` makes.
std::filesystem::path generateKernel(const Scratch &scratch, unsigned size, unsigned seed = 1);

} // namespace mirscope::test
