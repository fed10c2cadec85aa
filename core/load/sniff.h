/// Tells what a file is from how it begins, and from its name where that leaves doubt.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mirscope {

enum class FileKind : std::uint8_t {
  Trace,
  Bitcode,
  /// Of modules for several GPUs.
  OffloadBundle,
  Ir,
  Mir,
  /// Blocks or instructions, with no YAML around them.
  MirBody,
  /// Also any other text, as the dumps in a log may begin anywhere.
  Log
};

/// How much of a file `sniff` wants to see.
inline constexpr std::size_t sniffBytes = std::size_t{1} << 20U;

/// Throws a `UserError` with the cause and the cure for what is empty, UTF-16, compressed or
/// binary.
FileKind sniff(std::string_view start, const std::string &name);

/// Whether the text has signs of IR or MIR.
bool holdsCode(std::string_view text);

/// Whether it is a log by its dumps, and not for want of other signs.
bool holdsDumps(std::string_view text);

} // namespace mirscope
