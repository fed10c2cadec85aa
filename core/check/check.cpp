#include "check/check.h"

namespace mirscope {

bool needsCheck(const PassRun &pass) {
  return pass.changed && (pass.kind == PassKind::Machine || pass.kind == PassKind::Fix);
}

PassCheck checkPass(const Run & /*run*/, const Position &position) {
  return {position, Verdict::NotChecked, "this build has no wave simulator"};
}

CheckReport checkRun(const Run &run, RunIndex index, const CheckObserver &observer) {
  CheckReport report;
  for (std::size_t f = 0; f < run.functions.size(); ++f)
    for (std::size_t p = 0; p < run.functions[f].passes.size(); ++p)
      if (needsCheck(*run.functions[f].passes[p]) && !observer.stop.stop_requested())
        report.passes.push_back(
            checkPass(run, {index, idAt<FunctionIndex>(f), idAt<PassIndex>(p)}));
  return report;
}

} // namespace mirscope
