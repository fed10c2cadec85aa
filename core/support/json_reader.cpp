#include "support/json_reader.h"

#include <nlohmann/json.hpp>

namespace mirscope {

nlohmann::json parseJson(std::string_view text) {
  nlohmann::json whole = nlohmann::json::parse(text);
  std::vector<nlohmann::json *> work{&whole};
  while (!work.empty()) {
    nlohmann::json &parent = *work.back();
    work.pop_back();
    for (nlohmann::json &item : parent) {
      if (item.is_structured())
        work.push_back(&item);
      else if (item.is_number_float() && (item < 0 || item > std::numeric_limits<int>::max()))
        item = nullptr;
    }
  }
  return whole;
}

} // namespace mirscope
