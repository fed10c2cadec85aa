#include "report/diagnosis_json.h"

#include <nlohmann/json.hpp>

namespace mirscope::report {

Json diagnosisJson(const FunctionTrace &function, const Diagnosis &diagnosis) {
  return {{"sentence", diagnosis.sentence},
          {"trouble", troubleKey(diagnosis.trouble)},
          {"bank", bankName(diagnosis.bank)},
          {"met_after", function.label(diagnosis.met)},
          {"spilled_dwords", diagnosis.spilled ? Json(*diagnosis.spilled) : Json()},
          {"over_limit", diagnosis.limit ? Json(*diagnosis.limit) : Json()},
          {"since", diagnosis.since ? Json(function.label(*diagnosis.since)) : Json()}};
}

} // namespace mirscope::report
