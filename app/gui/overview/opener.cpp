#include "gui/overview/opener.h"

#include "trace/lookup.h"

#include <algorithm>

namespace mirscope::gui {

FunctionOpener::Target FunctionOpener::targetOf(const ReviewedFunction &function,
                                                std::optional<Cost> cost) {
  const auto at = [&](const ReviewedPass &pass) {
    return Target{function.name, pass.name, pass.inB};
  };
  if (cost && function.since.at(indexOf(*cost)))
    return at(*function.since.at(indexOf(*cost)));
  if (!function.newFindings.empty())
    return {function.name, function.newFindings.front().finding.pass, true, true};
  if (!function.goneFindings.empty())
    return {function.name, function.goneFindings.front().finding.pass, false, true};
  for (const std::optional<ReviewedPass> &pass : function.since)
    if (pass)
      return at(*pass);
  return function.partsAt ? at(*function.partsAt)
                          : Target{function.name, {}, function.b.has_value()};
}

void FunctionOpener::open(const ReviewEntry &entry, std::optional<Cost> cost) {
  Target target = targetOf(*entry.function, cost);
  if (!app_.overview.plan()) {
    target_ = std::move(target);
    return app_.host.redrawAfter({});
  }
  app_.host.afterClosing([this, target, plan = *app_.overview.plan(),
                          origin = entry.compile->origin, inA = entry.function->a.has_value(),
                          inB = entry.function->b.has_value()] {
    const auto requestOf = [&](const SideChoice &side) {
      Request request = plan.requestFor(origin, side);
      request.function = target.function;
      return request;
    };
    app_.document.open(requestOf(inA ? plan.a : *plan.b));
    target_ = target;
    if (inA && inB)
      target_->second = requestOf(*plan.b);
  });
}

void FunctionOpener::update() {
  Document &document = app_.document;
  app_.overview.follow(document, target_.has_value());
  if (!target_ || document.loading())
    return;
  const bool isOpen = app_.hasPass() && !(app_.overview.plan() && document.refused());
  if (isOpen && target_->second)
    document.addRun(*std::exchange(target_->second, std::nullopt));
  else if (!isOpen || arrive(*target_))
    target_.reset();
}

bool FunctionOpener::arrive(const Target &target) {
  const auto [a, b] = sidesOf(app_.trace(), app_.position().run);
  Position at{.run = target.isInB ? b : a};
  const Run &run = app_.trace().run(at.run);
  at.function = run.functions.size() == 1 ? FunctionIndex{} : findFunction(run, target.function);
  const FunctionTrace &function = run.function(at.function);
  if (function.passes.empty())
    return true;
  at.pass = findPass(function, std::nullopt);
  const std::vector<const Finding *> &findings = app_.findings.of(at.run).list;
  const auto finding = std::ranges::find_if(findings, [&](const Finding *it) {
    return it->position.function == at.function && (a == b || it->pass == target.pass);
  });
  if (const auto named = std::ranges::find(function.passes, target.pass, &PassRun::name);
      named != function.passes.end()) {
    at.pass = idAt<PassIndex>(named - function.passes.begin());
  } else if (a == b && finding == findings.end()) {
    const Figures::OfFunction *figures = app_.figures.get(app_.jobs, app_.document, at);
    if (figures == nullptr && app_.figures.error().empty())
      return false;
    if (const auto jump = figures != nullptr ? figures->metrics.biggestJump() : std::nullopt)
      at.pass = jump->pass;
  }
  app_.overview.hide();
  if (a != b)
    app_.navigation.setBeside(target.isInB ? a : b);
  if (finding != findings.end()) {
    goToFinding(app_, **finding);
    return true;
  }
  app_.navigation.go(at, {});
  if (a != b)
    app_.host.showPanel(target.isFinding ? "findings" : "compare");
  return true;
}

} // namespace mirscope::gui
