/// Reads a whole file, and is the one writer of files. Every failure is a `UserError` that names
/// the cause.
#pragma once

#include "support/part_file.h"

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace mirscope {

/// Writes beside the file that `path` leads to and renames on `commit`, so that a failure leaves
/// the earlier file whole. Standard output (`-`), a pipe and a device are written as they stand.
class OutputFile {
public:
  /// Refuses a read-only file.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;
  /// Without `commit`, removes what was written.
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();
  /// Whether nobody sees what is written before `commit`.
  bool isPrivate() const { return part_.has_value(); }

private:
  std::filesystem::path name_;
  std::filesystem::path target_;
  std::optional<PartFile> part_;
  int descriptor_ = -1;
};

void writeFile(const std::filesystem::path &path, std::string_view bytes);

/// Call this before the work. Refuses an output that is read-only, or the same file as an input or
/// another output, under whatever name. Among the inputs, `-` is standard input.
void checkOutputs(const std::vector<std::filesystem::path> &outputs,
                  const std::vector<std::filesystem::path> &inputs);

/// True for `-`, and for any other name of the same file.
bool isStandardOutput(const std::filesystem::path &path);

/// Differs once a file has been written or replaced.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t nanoseconds = 0;

  bool operator==(const FileStamp &) const = default;
};

/// Empty where there is no such file.
std::optional<FileStamp> stampOf(const std::filesystem::path &path);

std::string readFile(const std::filesystem::path &path);

/// In order, the files with these extensions in and under a folder, which must have one. What is no
/// folder stands for itself.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path &path,
                                           std::initializer_list<std::string_view> extensions);

} // namespace mirscope
