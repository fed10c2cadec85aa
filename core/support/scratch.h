/// A new folder for temporary files, which is removed with this object.
#pragma once

#include <filesystem>
#include <string_view>

namespace mirscope {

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

} // namespace mirscope
