/// Reads the JSON of traces, journals and settings.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string_view>

namespace mirscope {

/// As `nlohmann::json::parse`, but a number such as 1e30 or -1.5 becomes null. Reading one as an
/// integer would be undefined behaviour, where reading null is an error.
nlohmann::json parseJson(std::string_view text);

} // namespace mirscope
