#include "gui/state/overview.h"

#include "trace/other_runs.h"

namespace mirscope::gui {

void Overview::open(Jobs &jobs, const Document &document, ReviewPlan plan) {
  opening_ = document.opening();
  plan_ = std::move(plan);
  planned_.reset();
  job_ = jobs.start(plan_->b ? "Comparing" : "Compiling", [this, plan = *plan_](JobContext &job) {
    const auto review = std::make_shared<const Review>(
        makeReview(plan, {job.stop(), [&](const Progress &progress) { job.report(progress); }}));
    job.post([this, review] { planned_ = review; });
  });
}

void Overview::follow(const Document &document, bool opensOwnFunction) {
  if (std::exchange(opening_, document.opening()) == opening_ || opensOwnFunction)
    return;
  job_ = {};
  plan_.reset();
  planned_.reset();
}

std::shared_ptr<const Review> Overview::get(Jobs &jobs, const Document &document, RunIndex run) {
  if (plan_ || document.loading() || indexOf(run) >= document.trace().runs.size())
    return planned_;
  const auto make = [trace = document.share(), run](const std::stop_token &stop) {
    const auto [a, b] = sidesOf(*trace, run);
    ReviewedCompile compile =
        a == b ? surveyRun(trace->run(a), stop)
               : reviewRuns(trace->run(a), trace->run(b), {.keepsFinalDiff = true}, stop);
    compile.origin.name = trace->run(a).header.input.name;
    return Review{.hasTwoSides = a != b,
                  .compiles = {std::make_shared<const ReviewedCompile>(std::move(compile))}};
  };
  return ofTrace_.get(jobs, {document.revision(), run}, make) != nullptr ? ofTrace_.latest()
                                                                         : nullptr;
}

std::pair<RunIndex, RunIndex> sidesOf(const Trace &trace, RunIndex run) {
  const RunIndex other = partnerOf(trace, run).value_or(run);
  return standsLeftOf(trace, run, other) ? std::pair(run, other) : std::pair(other, run);
}

} // namespace mirscope::gui
