#include "check/finding.h"

#include <algorithm>
#include <array>
#include <bit>

namespace mirscope {

std::string_view severityName(Severity severity) {
  return severity == Severity::Wrong ? "wrong" : "suspicious";
}

std::string_view verdictName(Verdict verdict) {
  constexpr std::array<std::string_view, 5> names{
      "differs", "no difference found", "partly checked", "nothing observed", "not checked"};
  return names.at(indexOf(verdict));
}

void CheckCounts::add(const PassCheck &pass) {
  const Verdict verdict = pass.verdict;
  if (!pass.changedCode)
    return;
  if (verdict == Verdict::Differs || verdict == Verdict::NoDifference)
    ++checked;
  else if (verdict == Verdict::PartlyChecked)
    ++partlyChecked;
  else
    ++notChecked;
}

const PassCheck *CheckReport::find(const Position &position) const {
  const Position whole{position.run, position.function, position.pass};
  const auto found = std::ranges::lower_bound(passes, whole, {}, &PassCheck::position);
  return found != passes.end() && found->position == whole ? &*found : nullptr;
}

std::vector<const Finding *> CheckReport::findings() const {
  std::vector<const Finding *> all;
  for (const Severity severity : {Severity::Wrong, Severity::Suspicious})
    for (const PassCheck &pass : passes)
      for (const Finding &finding : pass.findings)
        if (finding.severity == severity)
          all.push_back(&finding);
  return all;
}

CheckCounts CheckReport::counts() const {
  CheckCounts counts;
  for (const PassCheck &pass : passes)
    if (!pass.isIr)
      counts.add(pass);
  return counts;
}

CheckCounts CheckReport::irCounts() const {
  CheckCounts counts;
  for (const PassCheck &pass : passes)
    if (pass.isIr)
      counts.add(pass);
  return counts;
}

std::string laneRanges(LaneMask lanes) {
  std::string text;
  while (lanes != 0) {
    const int first = std::countr_zero(lanes);
    const int count = std::countr_one(lanes >> first);
    text.append(text.empty() ? "" : ", ").append(std::to_string(first));
    if (count > 1)
      text.append("-").append(std::to_string(first + count - 1));
    lanes &= lanes + (LaneMask{1} << first);
  }
  return text.empty() ? "none" : text;
}

} // namespace mirscope
