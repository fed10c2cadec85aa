/// The bytes that a request names: a file, a pipe, standard input or pasted text. They are read
/// once, from start to end.
#pragma once

#include "driver/request.h"
#include "load/sniff.h"

#include <streambuf>

namespace mirscope {

class Source : public std::streambuf {
public:
  /// Throws a `UserError` for what cannot be read or is of no known kind. `request` must outlive
  /// this.
  explicit Source(const Request &request);
  Source(const Source &) = delete;
  Source &operator=(const Source &) = delete;
  ~Source() override;

  /// As the user gave it, for messages.
  const std::string &name() const { return name_; }
  /// Without its folder.
  std::string fileName() const;
  FileKind kind() const { return kind_; }
  /// How much has been read, where the size is known.
  std::optional<float> fraction() const;

  /// The next piece, which lasts until the next call; empty at the end.
  std::string_view next();
  /// All of an input for the compiler. Text loses its BOM, its CRs and the marks of a paste, and
  /// ends in a newline.
  Input readInput();
  /// What the user should know of that input.
  const std::vector<std::string> &notes() const { return notes_; }

private:
  int_type underflow() override;
  void open(const std::filesystem::path &path);
  void fill();
  FileKind findKind() const;

  std::string name_;
  std::vector<std::string> flags_;
  std::vector<std::string> notes_;
  FileKind kind_ = FileKind::Log;
  std::shared_ptr<std::FILE> file_;
  std::string_view pasted_;
  std::string_view unedited_;
  std::string buffer_;
  std::uint64_t read_ = 0;
  std::optional<std::uint64_t> size_;
};

} // namespace mirscope
