/// Bytes as text, for the formats that can hold only text.
#pragma once

#include <string>
#include <string_view>

namespace mirscope::exports {

/// As in RFC 4648, with padding.
inline std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = (bits << 8U) | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= group.size() ? digits[(bits >> (18 - (6 * i))) & 63U] : '=';
  }
  return text;
}

} // namespace mirscope::exports
