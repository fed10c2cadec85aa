/// The JSON that the exports build, and the parts of it that several of them share.
#pragma once

#include "check/finding.h"
#include "trace/trace.h"

#include <nlohmann/json.hpp>

namespace mirscope::exports {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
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
