/// The few operations on pieces of MIR text that the standard library lacks.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mirscope {

/// The number that is all of `text`.
template <class Number> std::optional<Number> parseNumber(std::string_view text, int base = 10) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc{} || end != text.end())
    return std::nullopt;
  return value;
}

/// Drops `prefix` from the front of `text`, if it is there.
inline bool consume(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix))
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Drops `suffix` from the end of `text`, if it is there.
inline bool consumeEnd(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix))
    return false;
  text.remove_suffix(suffix.size());
  return true;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

inline bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view it) { return text.starts_with(it); });
}

inline bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view it) { return contains(text, it); });
}

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos)
    return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

/// Where `name` is in `text` other than as part of a longer word.
inline std::size_t findName(std::string_view text, std::string_view name, std::size_t from = 0) {
  const auto isLetter = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  std::size_t at = text.find(name, from);
  while (at != std::string_view::npos && (isLetter(at - 1) || isLetter(at + name.size())))
    at = text.find(name, at + 1);
  return at;
}

inline bool containsName(std::string_view text, std::string_view name) {
  return findName(text, name) != std::string_view::npos;
}

inline std::string replaceAll(std::string_view text, std::string_view part,
                              std::string_view replacement) {
  std::string result;
  for (std::size_t at = 0; !part.empty() && (at = text.find(part)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + part.size());
  }
  return result.append(text);
}

inline std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char &letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

/// `1 dword`, `2 dwords`.
inline std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

/// The pieces between separators. A final separator starts no piece, so this also gives lines.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return pieces;
}

} // namespace mirscope
