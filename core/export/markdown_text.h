/// Puts a user's text into Markdown, where it stays text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mirscope::exports {

/// GitHub refuses a comment of more characters. Bytes are counted here, which is never less.
inline constexpr std::size_t commentLimit = 65'536;
/// No one title, note or command may take more, so that every section fits by itself.
inline constexpr std::size_t longestField = 8'000;

std::string shortened(std::string_view raw);

enum class CodeSpans : std::uint8_t { Escaped, Kept };

/// Renders as the same words on the same lines.
std::string prose(std::string_view text, std::string_view lineEnd, CodeSpans spans);
std::string oneLine(std::string_view text);
std::string fenced(std::string_view language, std::string_view text);

} // namespace mirscope::exports
