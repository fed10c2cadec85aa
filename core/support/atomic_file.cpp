#include "support/atomic_file.h"

#include "support/error.h"

#include <fmt/format.h>

#include <atomic>
#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <unistd.h>
#include <utility>

namespace mirscope {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  static std::atomic<unsigned> serial = 0;
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::is_regular_file(status))
    path_ = fs::canonical(path_);
  if (fs::is_regular_file(status) || !fs::exists(status))
    temporary_ = fmt::format("{}.{}-{}.part", path_.string(), getpid(), serial++);
  descriptor_ = open((temporary_.empty() ? path_ : temporary_).c_str(),
                     O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    fail();
  if (fs::is_regular_file(status))
    fs::permissions(temporary_, status.permissions(), ignored);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
  if (!temporary_.empty())
    unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(written));
    else if (errno != EINTR)
      fail();
  }
}

void AtomicFile::commit() {
  if (temporary_.empty())
    return;
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
      rename(temporary_.c_str(), path_.c_str()) != 0)
    fail();
  temporary_.clear();
}

void AtomicFile::fail() const {
  throw UserError(
      fmt::format("{}: cannot write: {}", path_.string(), std::generic_category().message(errno)));
}

void writeFile(const fs::path &path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

std::string readFile(const fs::path &path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in)
    throw UserError(
        fmt::format("{}: cannot read: {}", path.string(), std::generic_category().message(errno)));
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return std::move(bytes).str();
}

} // namespace mirscope
