/// Chrome's trace events: a process for each run, a thread for each function, a slice for each
/// pass, and counters that change as a pass ends.
#include "analysis/figures/metrics.h"
#include "export/command.h"
#include "export/formats.h"
#include "export/json_text.h"
#include "walkthrough/anchor.h"

#include <algorithm>

namespace mirscope::exports {
namespace {

constexpr double microsecondsPerSecond = 1e6;
/// The width of each slice in a run whose passes were not timed.
constexpr double untimedSeconds = 1e-3;

bool wasTimed(const Run &run) {
  return std::ranges::any_of(run.functions, [](const FunctionTrace &function) {
    return std::ranges::any_of(function.passes,
                               [](const PassRef &pass) { return pass->time.has_value(); });
  });
}

class Profile {
public:
  explicit Profile(const Subject &subject) : subject_(subject) {}

  void add(const Position &at) {
    const bool newRun = !last_ || last_->run != at.run;
    if (newRun)
      beginRun(at);
    if (newRun || last_->function != at.function)
      beginFunction(at);
    last_ = at;
    const PassRun &pass = functionAt(subject_.trace, at).pass(at.pass);
    if (timed_ && !pass.time)
      return;
    const PassTime time = pass.time.value_or(PassTime{untimedSeconds * slices_++, untimedSeconds});
    addSlice(at, pass, time);
    addCounters(at, time);
  }

  Exported finish() {
    return {jsonText({{"displayTimeUnit", "ms"}, {"traceEvents", std::move(events_)}}) + '\n',
            std::move(notes_)};
  }

private:
  Json &event(const Position &at, const char *phase, std::string_view name, Json arguments) {
    return events_.emplace_back(Json{{"ph", phase},
                                     {"name", name},
                                     {"pid", indexOf(at.run) + 1},
                                     {"tid", indexOf(at.function) + 1},
                                     {"args", std::move(arguments)}});
  }

  void beginRun(const Position &at) {
    const Run &run = subject_.trace.run(at.run);
    timed_ = wasTimed(run);
    slices_ = 0;
    std::string name = run.header.input.name;
    if (subject_.trace.runs.size() > 1)
      name += ", " + describeRun(subject_.trace, at.run);
    if (!timed_) {
      notes_.push_back("The passes of " + name + " were not timed, so each is drawn 1 ms wide.");
      name += " (not timed: each pass is drawn 1 ms wide)";
    }
    event(at, "M", "process_name", {{"name", name}});
    event(at, "M", "process_labels",
          {{"labels", run.header.compiler.describe() + "; " + commandOf(run.header)}});
  }

  void beginFunction(const Position &at) {
    metrics_ = findMetrics(subject_.trace.run(at.run), at.function, {}, subject_.stop);
    subject_.throwIfStopped();
    event(at, "M", "thread_name", {{"name", functionAt(subject_.trace, at).info.name}});
  }

  void addSlice(const Position &at, const PassRun &pass, const PassTime &time) {
    const FunctionTrace &function = functionAt(subject_.trace, at);
    Json &slice = event(at, "X", function.label(at.pass),
                        {{"title", pass.title},
                         {"function", function.info.name},
                         {"changed", pass.changed},
                         {"instructions", metrics_.passes.at(indexOf(at.pass)).instrs},
                         {"timed", timed_}});
    slice["cat"] = passKindName(pass.kind);
    slice["ts"] = std::llround(time.startSeconds * microsecondsPerSecond);
    slice["dur"] = std::llround(time.seconds * microsecondsPerSecond);
  }

  void addCounters(const Position &at, const PassTime &time) {
    const PassMetrics &figures = metrics_.passes.at(indexOf(at.pass));
    for (const Metric metric : allMetrics)
      if (const auto value = figures[metric]; value && metric != Metric::Waves)
        event(at, "C", metricName(metric), {{"value", *value}})["ts"] =
            std::llround((time.startSeconds + time.seconds) * microsecondsPerSecond);
  }

  const Subject &subject_;
  Json events_ = Json::array();
  std::vector<std::string> notes_;
  std::optional<Position> last_;
  Metrics metrics_;
  bool timed_ = false;
  unsigned slices_ = 0;
};

} // namespace

Exported writePerfetto(const Subject &subject) {
  Profile profile(subject);
  for (const Position &at : passesInScope(subject))
    profile.add(at);
  return profile.finish();
}

} // namespace mirscope::exports
