/// Writes a file so that a failure leaves the earlier one whole.
#pragma once

#include <filesystem>
#include <string_view>

namespace mirscope {

/// Writes beside `path` and renames on `commit`. A path that is no regular file, such as
/// `/dev/stdout`, is written in place. Every failure is a `UserError` that names the cause.
class AtomicFile {
public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile &) = delete;
  AtomicFile &operator=(const AtomicFile &) = delete;
  /// Without `commit`, removes what was written.
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

void writeFile(const std::filesystem::path &path, std::string_view bytes);

/// Throws a `UserError` that names the cause.
std::string readFile(const std::filesystem::path &path);

} // namespace mirscope
