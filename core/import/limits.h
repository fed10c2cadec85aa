/// How much input is accepted. Each limit is far above real use; `docs/inputs.md` lists them.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace mirscope::limits {

/// MIR, IR or bitcode, which is held in memory, and also one dump of a log.
inline constexpr std::uint64_t sourceBytes = std::uint64_t{1} << 30U;
/// A log or a trace, which is streamed.
inline constexpr std::uint64_t logBytes = std::uint64_t{64} << 30U;
inline constexpr std::size_t lineBytes = std::size_t{64} << 20U;
/// Of brackets, in one line of IR or MIR.
inline constexpr std::size_t nesting = 1000;

inline std::string sourceTooLarge(const std::string &name) {
  return fmt::format("{}: this is more than the limit of {} GiB for one module; cut out the "
                     "function that you need with llvm-extract",
                     name, sourceBytes >> 30U);
}

inline std::string logTooLarge(const std::string &name) {
  return fmt::format("{}: this is more than the limit of {} GiB for a log or trace; make a smaller "
                     "log with -print-changed and -filter-print-funcs",
                     name, logBytes >> 30U);
}

inline std::string lineTooLong(const std::string &name, std::size_t line) {
  return fmt::format("{}:{}: the line is longer than the limit of {} MiB; check that the file is "
                     "text and still has its line breaks",
                     name, line, lineBytes >> 20U);
}

} // namespace mirscope::limits
