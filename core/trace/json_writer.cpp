#include "trace/json_writer.h"

#include <nlohmann/json.hpp>

namespace mirscope {

void JsonWriter::writeString(std::string_view text) {
  // With no early exit, the compiler tests sixteen bytes at a time.
  std::uint8_t needsEscapes = 0;
  for (const char c : text)
    needsEscapes |= static_cast<std::uint8_t>(static_cast<signed char>(c) < ' ') |
                    static_cast<std::uint8_t>(c == '"') | static_cast<std::uint8_t>(c == '\\');
  if (needsEscapes != 0) {
    writeTree(text);
    return;
  }
  put("\"");
  text_.append(text) += '"';
}

void JsonWriter::writeTree(const nlohmann::json &tree) {
  put(tree.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

} // namespace mirscope
