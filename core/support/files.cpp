#include "support/files.h"

#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <array>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace mirscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotWrite(const fs::path &path, std::string_view cause) {
  throw UserError(
      fmt::format("{}: cannot write: {}", path == "-" ? "standard output" : path.string(), cause));
}

[[noreturn]] void cannotWrite(const fs::path &path) {
  cannotWrite(path, std::generic_category().message(errno));
}

/// `stream` is what `-` stands for.
std::optional<struct stat> statusOf(const fs::path &path, int stream) {
  struct stat status = {};
  if ((path == "-" ? fstat(stream, &status) : stat(path.c_str(), &status)) != 0)
    return std::nullopt;
  return status;
}

bool areOneFile(const std::optional<struct stat> &a, const std::optional<struct stat> &b) {
  return a && b && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/// Follows links, also to a file that is not there yet. Empty for an open descriptor, such as
/// `/dev/stderr`, whose file is not ours to replace.
fs::path targetOf(const fs::path &path) {
  constexpr int mostLinks = 40;
  fs::path target = path;
  std::error_code error;
  for (int links = 0; links < mostLinks; ++links) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(target).parent_path(), error);
    if (folder.string().starts_with("/proc/"))
      return {};
    if (!fs::is_symlink(target, error))
      return folder.empty() ? target : folder / target.filename();
    target = folder / fs::read_symlink(target);
  }
  cannotWrite(path, std::generic_category().message(ELOOP));
}

/// The mode counts too, as root may write anything.
void refuseReadOnly(const fs::path &path) {
  const auto status = path == "-" ? std::nullopt : statusOf(path, STDOUT_FILENO);
  if (status && S_ISREG(status->st_mode) &&
      ((status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0))
    cannotWrite(path, "the file is read-only; name another, or make it writable");
}

bool areOneOutput(const fs::path &a, const fs::path &b) {
  const auto status = statusOf(a, STDOUT_FILENO);
  if (!status)
    return targetOf(a) == targetOf(b);
  return areOneFile(status, statusOf(b, STDOUT_FILENO)) &&
         !areOneFile(status, statusOf("/dev/null", STDOUT_FILENO));
}

} // namespace

OutputFile::OutputFile(fs::path path) : name_(std::move(path)) {
  refuseReadOnly(name_);
  const auto status = statusOf(name_, STDOUT_FILENO);
  if (isStandardOutput(name_)) {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (target_ = targetOf(name_); target_.empty() || (status && !S_ISREG(status->st_mode))) {
    descriptor_ = open(name_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    part_.emplace(target_);
    descriptor_ = open(part_->path(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0 && status)
      fchmod(descriptor_, status->st_mode & ACCESSPERMS);
  }
  if (descriptor_ < 0)
    cannotWrite(name_);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(written));
    else if (errno != EINTR)
      cannotWrite(name_);
  }
}

void OutputFile::commit() {
  if (part_ && (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
                rename(part_->path(), target_.c_str()) != 0))
    cannotWrite(name_);
  part_.reset();
}

void writeFile(const fs::path &path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void checkOutputs(const std::vector<fs::path> &outputs, const std::vector<fs::path> &inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto status = statusOf(*output, STDOUT_FILENO);
    for (const fs::path &input : inputs)
      if (status && S_ISREG(status->st_mode) && areOneFile(status, statusOf(input, STDIN_FILENO)))
        cannotWrite(*output,
                    fmt::format("this is the input{}, which would be lost; name another file",
                                input == *output || input == "-" ? "" : " " + input.string()));
    for (auto other = outputs.begin(); other != output; ++other)
      if (areOneOutput(*output, *other))
        cannotWrite(*output, "two outputs would go there; give each its own name");
    refuseReadOnly(*output);
  }
}

bool isStandardOutput(const fs::path &path) {
  return path == "-" || areOneFile(statusOf(path, STDOUT_FILENO), statusOf("-", STDOUT_FILENO));
}

std::optional<FileStamp> stampOf(const fs::path &path) {
  const auto status = statusOf(path, STDOUT_FILENO);
  if (!status)
    return std::nullopt;
  return FileStamp{status->st_dev, status->st_ino, status->st_size,
                   (status->st_mtim.tv_sec * std::nano::den) + status->st_mtim.tv_nsec};
}

std::vector<std::filesystem::path> filesIn(const std::filesystem::path &path,
                                           std::initializer_list<std::string_view> extensions) {
  if (!std::filesystem::is_directory(path))
    return {path};
  std::vector<std::filesystem::path> files;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(
           path, std::filesystem::directory_options::skip_permission_denied))
    if (isOneOf(entry.path().extension().native(), extensions) && !entry.is_directory())
      files.push_back(entry.path());
  if (files.empty())
    throw UserError(fmt::format("{}: this folder has no {} or {} file", path.string(),
                                fmt::join(extensions.begin(), extensions.end() - 1, ", "),
                                *(extensions.end() - 1)));
  std::ranges::sort(files);
  return files;
}

std::string readFile(const fs::path &path) {
  std::ifstream in(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (in.read(piece.data(), piece.size()) || in.gcount() > 0)
    bytes.append(piece.data(), in.gcount());
  if (!in.eof())
    throw UserError(
        fmt::format("{}: cannot read: {}", path.string(), std::generic_category().message(errno)));
  return bytes;
}

} // namespace mirscope
