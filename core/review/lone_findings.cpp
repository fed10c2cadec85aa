#include "review/lone_findings.h"

#include "check/check.h"

#include <algorithm>

namespace mirscope {
namespace {

struct SideReport {
  /// Null for a side that lacks the function.
  const FunctionTrace *function = nullptr;
  CheckReport report;

  /// Whether a fault in this pass would have been seen. One that did not run has none.
  bool hasChecked(const PassName &pass) const {
    return std::ranges::none_of(report.passes, [&](const PassCheck &check) {
      return function->pass(check.position.pass).name.argument == pass.argument &&
             check.verdict > Verdict::PartlyChecked;
    });
  }
};

std::vector<LoneFinding> findingsOnlyIn(const SideReport &own, const SideReport &other) {
  const std::vector<const Finding *> others = other.report.findings();
  std::vector<LoneFinding> lone;
  for (const Finding *finding : own.report.findings())
    if (std::ranges::none_of(others, [&](const Finding *it) {
          return it->severity == finding->severity && it->pass.argument == finding->pass.argument;
        }))
      lone.push_back(
          {*finding, own.function->label(finding->position.pass), other.hasChecked(finding->pass)});
  return lone;
}

} // namespace

void FindingSeeker::addFindings(const FunctionComparison &pair, ReviewedFunction &function) {
  const auto check = [&](Checked &side, std::optional<FunctionIndex> index) {
    return index ? SideReport{&side.run.function(*index),
                              checkFunction(side.run, *index, side.references, stop_)}
                 : SideReport();
  };
  const SideReport a = check(a_, pair.a);
  const SideReport b = check(b_, pair.b);
  function.newFindings = findingsOnlyIn(b, a);
  function.goneFindings = findingsOnlyIn(a, b);
}

} // namespace mirscope
