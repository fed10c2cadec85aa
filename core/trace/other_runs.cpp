#include "trace/other_runs.h"

#include <algorithm>

namespace mirscope {
namespace {

std::optional<PassIndex> passNamed(const FunctionTrace &function, const PassName &name) {
  for (std::size_t i = 0; i < function.passes.size(); ++i)
    if (function.passes[i]->name == name)
      return idAt<PassIndex>(i);
  return std::nullopt;
}

std::optional<PassIndex> firstFix(const FunctionTrace &function) {
  const auto fix = std::ranges::find(function.passes, PassKind::Fix, &PassRun::kind);
  return fix == function.passes.end()
             ? std::nullopt
             : std::optional(idAt<PassIndex>(fix - function.passes.begin()));
}

/// Up to and with `pass`, in whatever order: a fix may move a pass.
bool haveRunTheSame(const FunctionTrace &a, const FunctionTrace &b, PassIndex pass) {
  const std::size_t count = indexOf(pass) + 1;
  return count <= b.passes.size() &&
         std::ranges::is_permutation(std::span(a.passes).first(count),
                                     std::span(b.passes).first(count), {}, &PassRun::name,
                                     &PassRun::name);
}

} // namespace

std::optional<RunIndex> partnerOf(const Trace &trace, RunIndex run) {
  const auto &fix = trace.run(run).header.fix;
  std::optional<RunIndex> first;
  for (std::size_t i = 0; i < trace.runs.size(); ++i) {
    const auto &other = trace.runs[i].header.fix;
    if (i == indexOf(run))
      continue;
    if (fix && other && other->mode == (fix->mode == FixMode::On ? FixMode::Off : FixMode::On))
      return idAt<RunIndex>(i);
    first = first.value_or(idAt<RunIndex>(i));
  }
  return first;
}

bool standsLeftOf(const Trace &trace, RunIndex run, RunIndex other) {
  const auto rank = [&](RunIndex index) {
    const auto &fix = trace.run(index).header.fix;
    return std::pair(fix ? fix->mode : FixMode::Off, index);
  };
  return rank(run) < rank(other);
}

std::optional<Position> counterpart(const Trace &trace, const Position &position, RunIndex run) {
  if (!trace.contains(position) || indexOf(run) >= trace.runs.size())
    return std::nullopt;
  const FunctionTrace &own = trace.run(position.run).function(position.function);
  const auto &functions = trace.run(run).functions;
  const auto other = std::ranges::find_if(functions, [&](const FunctionTrace &function) {
    return function.info.name == own.info.name && !function.passes.empty();
  });
  if (other == functions.end())
    return std::nullopt;

  Position found{run, idAt<FunctionIndex>(other - functions.begin()), {}, {}};
  if (!position.step && haveRunTheSame(own, *other, position.pass)) {
    found.pass = position.pass;
    return found;
  }
  for (std::size_t i = indexOf(position.pass) + 1; i-- > 0;) {
    const auto pass = passNamed(*other, own.passes[i]->name);
    if (!pass)
      continue;
    found.pass = *pass;
    const bool samePass = i == indexOf(position.pass);
    const std::size_t decisions = other->pass(*pass).details->decisions.size();
    if (samePass && position.step && decisions != 0 && indexOf(*position.step) <= decisions)
      found.step = position.step;
    break;
  }
  if (!position.step && firstFix(own) && firstFix(own) <= position.pass)
    found.pass = std::max(found.pass, firstFix(*other).value_or(found.pass));
  return found;
}

} // namespace mirscope
