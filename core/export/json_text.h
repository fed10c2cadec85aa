/// The JSON that the exports build, and the parts of it that several of them share.
#pragma once

#include "check/finding.h"
#include "support/json_writer.h"
#include "trace/trace.h"

#include <nlohmann/json.hpp>

namespace mirscope::exports {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Adds the fields of `object` to the one that `out` has open.
inline JsonWriter &writeFieldsOf(JsonWriter &out, const Json &object) {
  const std::string text = jsonText(object);
  out.raw(std::string_view(text).substr(1, text.size() - 2));
  return out;
}

template <class Value> Json orNull(const std::optional<Value> &value) {
  return value ? Json(*value) : Json();
}

/// `{"run", "function", "pass", "step"}`, as indices.
Json positionJson(const Position &position);

/// `{"name", "kind", "text"}`, or for bitcode `"base64"` in place of the text.
Json inputJson(const Input &input);

Json findingJson(const Finding &finding);

} // namespace mirscope::exports
