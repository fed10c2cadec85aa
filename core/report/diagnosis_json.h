/// The `answer` of the views that give one.
#pragma once

#include "analysis/figures/diagnosis.h"
#include "report/view.h"

namespace mirscope::report {

Json diagnosisJson(const FunctionTrace &function, const Diagnosis &diagnosis);

} // namespace mirscope::report
