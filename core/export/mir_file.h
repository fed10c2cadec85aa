/// The text of a MIR file as `llc` prints it: the IR module, then one document for each function.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mirscope::exports {

struct PrintedFunction {
  /// The value of `name:`, with any quotes.
  std::string_view name;
  std::string_view document;
  /// Trimmed, and with no blank ones.
  std::vector<std::string_view> body;
};

/// The result points into `file`.
std::optional<PrintedFunction> findPrinted(std::string_view file, std::string_view function);

enum class KillFlags : std::uint8_t { Count, Ignore };

/// Whether two bodies differ only in the numbers of registers, blocks, slots and metadata, which
/// change when MIR is printed and read again.
bool sameCode(const std::vector<std::string_view> &a, const std::vector<std::string_view> &b,
              KillFlags killFlags);

} // namespace mirscope::exports
