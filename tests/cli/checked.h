/// Runs `mirscope check --json`.
#pragma once

#include "harness/programs.h"

#include <nlohmann/json.hpp>

namespace mirscope::test {

using Json = nlohmann::json;

struct Checked {
  int status;
  Json json;
  std::string err;

  std::string first(const char *key) const { return json.at("findings").at(0).at(key); }
  std::size_t total() const {
    return json.at("checked").get<std::size_t>() + json.at("partly_checked").get<std::size_t>() +
           json.at("not_checked").get<std::size_t>();
  }
};

inline Checked runCheck(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"check", "--json"});
  const ProgramResult result = runMirscope(arguments);
  return {result.status, Json::parse(result.out, nullptr, false), result.err};
}

} // namespace mirscope::test
