/// The name of a file that is still being written. The file is removed with this object, or when a
/// signal ends the program.
#pragma once

#include <filesystem>

namespace mirscope {

class PartFile {
public:
  /// Takes a new name in the folder of `target`, and creates nothing.
  explicit PartFile(const std::filesystem::path &target);
  PartFile(const PartFile &) = delete;
  PartFile &operator=(const PartFile &) = delete;
  ~PartFile();

  const char *path() const;

  /// For an end that runs no destructor. Allocates nothing.
  static void removeAll();

private:
  std::size_t slot_ = 0;
};

} // namespace mirscope
