#include "gui/state/findings.h"

#include "check/check.h"
#include "gui/state/app.h"

#include <fmt/format.h>

namespace mirscope::gui {
namespace {

/// Hands results to the UI thread a few times a second, as a library has thousands of passes.
class Batches {
public:
  using Deliver = std::function<void(const std::vector<PassCheck> &, std::size_t total)>;
  Batches(JobContext &job, Deliver deliver) : job_(job), deliver_(std::move(deliver)) {}

  void add(const PassCheck &check, std::size_t done, std::size_t total) {
    constexpr std::chrono::milliseconds interval(250);
    waiting_.push_back(check);
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < interval && check.findings.empty())
      return;
    last_ = now;
    job_.report({fmt::format("{} of {} passes", done, total),
                 static_cast<float>(done) / static_cast<float>(total)});
    job_.post([deliver = deliver_, checks = std::exchange(waiting_, {}), total] {
      deliver(checks, total);
    });
  }

private:
  JobContext &job_;
  Deliver deliver_;
  std::vector<PassCheck> waiting_;
  std::chrono::steady_clock::time_point last_;
};

} // namespace

const Findings::OfRun &Findings::of(RunIndex run) const {
  static const OfRun unreached;
  const auto found = runs_.find(run);
  return found == runs_.end() ? unreached : found->second;
}

void Findings::restart() {
  job_ = {};
  runs_.clear();
  current_.reset();
}

const Finding *Findings::current() const {
  const PassCheck *check =
      current_ ? of(current_->first.run).report.find(current_->first) : nullptr;
  return check != nullptr && current_->second < check->findings.size()
             ? &check->findings[current_->second]
             : nullptr;
}

void Findings::setCurrent(const Finding &finding) {
  const PassCheck *check = of(finding.position.run).report.find(finding.position);
  for (std::size_t i = 0; check != nullptr && i < check->findings.size(); ++i)
    if (&check->findings[i] == &finding)
      current_ = {finding.position, i};
}

void Findings::update(Jobs &jobs, const Document &document) {
  if (std::exchange(generation_, document.generation()) != document.generation())
    restart();
  if (automatic_ && !checking() && !document.loading() &&
      runs_.size() < document.trace().runs.size())
    start(jobs, document, idAt<RunIndex>(runs_.size()));
}

void Findings::start(Jobs &jobs, const Document &document, RunIndex run) {
  OfRun *results = &runs_[run];
  const auto extend = [results](const std::vector<PassCheck> &checks, std::size_t total) {
    results->report.passes.insert(results->report.passes.end(), checks.begin(), checks.end());
    results->list = results->report.findings();
    results->total = total;
  };
  job_ = jobs.start("Checking", [trace = document.share(), run, results, extend](JobContext &job) {
    runAtLowPriority();
    Batches batches(job, extend);
    const auto report = std::make_shared<CheckReport>(
        checkRun(trace->run(run), run, {job.stop(), std::bind_front(&Batches::add, &batches)}));
    job.post([results, report, complete = !job.stop().stop_requested()] {
      results->report = std::move(*report);
      results->list = results->report.findings();
      results->total = std::max(results->total, results->report.passes.size());
      results->complete = complete;
    });
  });
}

void goToFinding(App &app, const Finding &finding) {
  Selection selection;
  if (finding.instr && finding.instr->isMir)
    selection.instr = finding.instr->id;
  app.navigation.setBaseline(std::nullopt);
  app.navigation.go(finding.position, selection);
  app.findings.setCurrent(finding);
  app.host.showPanel("findings");
}

} // namespace mirscope::gui
