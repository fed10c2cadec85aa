/// Chrome's trace events: a process for each run, a thread for each function, a slice for each
/// pass, and counters that change as a pass ends.
#include "analysis/figures/metrics.h"
#include "export/command.h"
#include "export/formats.h"
#include "walkthrough/anchor.h"

#include <algorithm>
#include <cmath>
#include <utility>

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
  /// Events go to the open list of `out`.
  Profile(JsonWriter &out, const Subject &subject) : out_(out), subject_(subject) {}

  /// Returns the notes for the user.
  std::vector<std::string> write(const std::vector<PassRange> &functions) {
    std::optional<RunIndex> run;
    for (const PassRange &passes : functions) {
      if (std::exchange(run, passes.first.run) != passes.first.run)
        beginRun(passes.first);
      beginFunction(passes.first);
      for (const Position &at : passes.positions())
        addPass(at);
    }
    return std::move(notes_);
  }

private:
  /// Writes the fields that every event has.
  JsonWriter &begin(const Position &at, std::string_view phase, std::string_view name) {
    return out_.field("ph", phase)
        .field("name", name)
        .field("pid", indexOf(at.run) + 1)
        .field("tid", indexOf(at.function) + 1);
  }

  void addLabel(const Position &at, std::string_view name, std::string_view key,
                std::string_view text) {
    out_.object([&] { begin(at, "M", name).key("args").object([&] { out_.field(key, text); }); });
  }

  void addPass(const Position &at) {
    const PassRun &pass = functionAt(subject_.trace, at).pass(at.pass);
    if (timed_ && !pass.time)
      return;
    const PassTime time = pass.time.value_or(PassTime{untimedSeconds * slices_++, untimedSeconds});
    addSlice(at, pass, time);
    addCounters(at, time);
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
    addLabel(at, "process_name", "name", name);
    addLabel(at, "process_labels", "labels",
             run.header.compiler.describe() + "; " + commandOf(run.header));
  }

  void beginFunction(const Position &at) {
    metrics_ = findMetrics(subject_.trace.run(at.run), at.function, {}, subject_.stop);
    subject_.throwIfStopped();
    addLabel(at, "thread_name", "name", functionAt(subject_.trace, at).info.name);
  }

  void addSlice(const Position &at, const PassRun &pass, const PassTime &time) {
    const FunctionTrace &function = functionAt(subject_.trace, at);
    out_.object([&] {
      begin(at, "X", function.label(at.pass)).key("args").object([&] {
        out_.field("title", pass.title)
            .field("function", function.info.name)
            .field("changed", pass.changed)
            .field("instructions", metrics_.passes.at(indexOf(at.pass)).instrs)
            .field("timed", timed_);
      });
      out_.field("cat", passKindName(pass.kind))
          .field("ts", std::llround(time.startSeconds * microsecondsPerSecond))
          .field("dur", std::llround(time.seconds * microsecondsPerSecond));
    });
  }

  void addCounters(const Position &at, const PassTime &time) {
    const PassMetrics &figures = metrics_.passes.at(indexOf(at.pass));
    for (const Metric metric : allMetrics)
      if (const auto value = figures[metric]; value && metric != Metric::Waves)
        out_.object([&] {
          begin(at, "C", metricName(metric)).key("args").object([&] {
            out_.field("value", value);
          });
          out_.field("ts",
                     std::llround((time.startSeconds + time.seconds) * microsecondsPerSecond));
        });
  }

  JsonWriter &out_;
  const Subject &subject_;
  std::vector<std::string> notes_;
  Metrics metrics_;
  bool timed_ = false;
  unsigned slices_ = 0;
};

} // namespace

Exported writePerfetto(const Subject &subject) {
  const std::vector<PassRange> functions = passesInScope(subject);
  Exported exported;
  JsonWriter out(subject.leadingParts);
  out.object([&] {
    out.field("displayTimeUnit", "ms").key("traceEvents").list([&] {
      exported.notes = Profile(out, subject).write(functions);
    });
  });
  exported.bytes.append(out.text()).push_back('\n');
  return exported;
}

} // namespace mirscope::exports
