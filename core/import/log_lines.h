/// Gets the compiler's own lines back from a log as it was saved.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace mirscope {

/// Undoes what a terminal or a web page does to a line: drops colour codes, and turns no-break
/// spaces outside strings into spaces. The result is `line` itself, or is held in `storage`.
std::string_view plainLine(std::string_view line, std::string &storage);

/// Cuts a stream into plain lines, without their line ends or a BOM.
class LineSplitter {
public:
  using Sink = std::function<void(std::string_view line)>;

  /// `name` is for the `UserError` about a line that is too long.
  LineSplitter(std::string name, Sink sink);

  void feed(std::string_view bytes);
  /// Hands over a last line that has no newline.
  void finish();
  /// Of the line that was handed over last, from 1.
  std::size_t lineNumber() const { return lines_; }

private:
  void emit(std::string_view line);

  std::string name_;
  Sink sink_;
  std::string partial_;
  std::string plain_;
  std::size_t lines_ = 0;
};

/// What a CI service or a build tool puts before each line, such as `2025-03-01T10:00:07.12Z `. It
/// is learnt from the text before a banner; its numbers and their padding may then vary.
class LinePrefix {
public:
  /// Keeps the prefix that it has where `start` begins with that.
  void learn(std::string_view start);
  /// A line that lacks the prefix is left whole.
  std::string_view strip(std::string_view line) const;

private:
  std::string example_;
};

} // namespace mirscope
