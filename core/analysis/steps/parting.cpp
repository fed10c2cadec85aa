#include "analysis/steps/parting.h"

#include "analysis/compare/pass_compare.h"
#include "trace/other_runs.h"

#include <algorithm>

namespace mirscope {
namespace {

bool sameEdit(const Edit &a, const Edit &b) {
  const auto same = [&]<class Action>(const Action &one) {
    const auto *other = std::get_if<Action>(&b.action);
    bool alike = other != nullptr;
    if constexpr (requires { one.instr; })
      alike = alike && one.instr->text() == other->instr->text();
    if constexpr (requires { one.id; })
      alike = alike && one.id == other->id;
    if constexpr (requires { one.place; })
      alike = alike && one.place == other->place;
    if constexpr (requires { one.header; })
      alike = alike && *one.header == *other->header;
    return alike;
  };
  return std::visit(same, a.action);
}

/// The decisions after the last one that ends with an edit among the first `edits`.
std::span<const Decision> decisionsAfter(const PassRun &pass, std::size_t edits) {
  const auto past =
      std::ranges::upper_bound(pass.details->decisions, edits, {}, &Decision::editsDone);
  const std::size_t done = past == pass.details->decisions.begin() ? 0 : std::prev(past)->editsDone;
  const auto ending =
      std::ranges::lower_bound(pass.details->decisions, done, {}, &Decision::editsDone);
  return {done == 0 ? pass.details->decisions.begin() : std::next(ending),
          pass.details->decisions.end()};
}

std::optional<StepCount> firstDifferentStep(const PassRun &own, const PassRun &other) {
  const auto [mine, theirs] =
      std::ranges::mismatch(own.details->edits, other.details->edits, sameEdit);
  if (mine == own.details->edits.end() && theirs == other.details->edits.end())
    return std::nullopt;
  const std::size_t common = mine - own.details->edits.begin();
  const std::span<const Decision> open = decisionsAfter(own, common);
  const auto [worded, ignored] = std::ranges::mismatch(open, decisionsAfter(other, common), {},
                                                       &Decision::key, &Decision::key);
  const auto edited = std::ranges::upper_bound(open, common, {}, &Decision::editsDone);
  const std::size_t before =
      own.details->decisions.size() - (open.end() - std::min(worded, edited));
  return idAt<StepCount>(std::min(before + 1, own.details->decisions.size()));
}

bool haveSameCode(const Moment &a, const Moment &b) {
  const std::optional<Form> form = commonForm(a.passRun(), b.passRun());
  return form && sameCode(a, b, *form);
}

} // namespace

std::optional<Position> findParting(const Trace &trace, const Position &at, RunIndex other) {
  const FunctionTrace &function = trace.run(at.run).function(at.function);
  for (std::size_t i = 1; i < function.passes.size(); ++i) {
    const PassRun &own = *function.passes[i];
    Position here{at.run, at.function, idAt<PassIndex>(i), StepCount{}};
    const auto there = own.kind == PassKind::Fix ? counterpart(trace, here, other) : std::nullopt;
    if (!there)
      continue;
    const FunctionTrace &twin = trace.run(other).function(there->function);
    if (twin.pass(there->pass).name != own.name || own.details->decisions.empty())
      continue;
    // A fix that moves a pass edits other code in each mode, so only the outcome tells.
    const bool moved = there->pass != here.pass;
    const auto agreeAt = [&](PassIndex mine, PassIndex theirs) {
      return haveSameCode({trace.run(at.run), at.function, mine},
                          {trace.run(other), there->function, theirs});
    };
    if (moved && agreeAt(idAt<PassIndex>(function.passes.size() - 1),
                         idAt<PassIndex>(twin.passes.size() - 1)))
      continue;
    here.step = moved ? StepCount{1} : firstDifferentStep(own, twin.pass(there->pass));
    if (here.step && (moved || !agreeAt(here.pass, there->pass)))
      return here;
  }
  return std::nullopt;
}

} // namespace mirscope
