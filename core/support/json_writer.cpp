#include "support/json_writer.h"

#include <nlohmann/json.hpp>

namespace mirscope {

char *JsonWriter::makeRoom(std::size_t bytes) {
  constexpr std::size_t longText = 1 << 18;
  const char last = empty() ? ':' : text().back();
  if (text_.size() > longText && overflow_ != nullptr) {
    (*overflow_)(text());
    text_.clear();
  }
  if (last != '{' && last != '[' && last != ':')
    text_.push_back(',');
  text_.resize(text_.size() + bytes);
  return text_.end() - bytes;
}

void JsonWriter::writeReal(double number) { put(nlohmann::json(number).dump()); }

void JsonWriter::writeString(std::string_view text) {
  // With no early exit, the compiler tests sixteen bytes at a time.
  std::uint8_t needsEscapes = 0;
  for (const char c : text)
    needsEscapes |= static_cast<std::uint8_t>(static_cast<signed char>(c) < ' ') |
                    static_cast<std::uint8_t>(c == '"') | static_cast<std::uint8_t>(c == '\\');
  if (needsEscapes != 0)
    put(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  else
    put("\"", text, "\"");
}

} // namespace mirscope
