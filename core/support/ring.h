/// Carries bytes from the worker to the program that started it, through memory that both map.
///
/// A library has a hundred thousand pass runs, and each must be heard of before it starts, in case
/// it kills the worker. A pipe would take a system call for each.
#pragma once

#include <string>

namespace mirscope {

class Ring {
public:
  /// The descriptor of a new file for both ends to map, or -1.
  static int makeFile();

  /// One end only writes, and the other only reads. Throws a `UserError`.
  explicit Ring(int descriptor);
  Ring(const Ring &) = delete;
  Ring &operator=(const Ring &) = delete;
  ~Ring();

  /// Waits while there is no room. What was written can be read whatever becomes of the writer.
  void write(std::string_view bytes);
  /// Moves up to `buffer.size()` bytes to `buffer`, and returns them.
  std::string_view read(std::string &buffer);

private:
  struct Memory;
  Memory *memory_;
};

} // namespace mirscope
