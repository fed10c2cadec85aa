#include "support/escape.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

/// The bytes of the control character that `text` begins with; 0 where it has none there.
std::size_t controlLength(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first == 0xC2)
    return text.size() > 1 && (static_cast<unsigned char>(text[1]) & 0xE0U) == 0x80 ? 2 : 0;
  return (first < ' ' && first != '\n' && first != '\t') || first == 0x7F ? 1 : 0;
}

template <class Spell> std::string replaceControls(std::string_view text, Spell spell) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = controlLength(text);
    if (length == 0)
      result += text.front();
    else
      spell(text.substr(0, length), result);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

} // namespace

std::string escapeControls(std::string_view text) {
  return replaceControls(text, [](std::string_view control, std::string &out) {
    for (const unsigned char byte : control)
      out += fmt::format("\\{:02X}", byte);
  });
}

std::string escapeControlsInJson(std::string_view json) {
  return replaceControls(json, [](std::string_view control, std::string &out) {
    out += fmt::format("\\u{:04x}", static_cast<unsigned char>(control.back()));
  });
}

} // namespace mirscope
