#include "gui/state/document.h"

#include "gui/state/messages.h"
#include "load/load.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/format/trace_file.h"
#include "walkthrough/carry.h"

#include <fmt/format.h>

#include <fstream>
#include <utility>

namespace mirscope::gui {
namespace {

bool hasPasses(const Trace &trace) { return trace.contains({}); }

bool readsFile(const Request &request) {
  std::error_code ignored;
  return !request.content && std::filesystem::is_regular_file(request.input, ignored);
}

bool isTraceFile(const Request &request) {
  if (!readsFile(request))
    return false;
  std::string start(64, '\0');
  std::ifstream(request.input, std::ios::binary).read(start.data(), std::ssize(start));
  return looksLikeTrace(start);
}

std::string subjectOf(const Request &request) {
  if (request.content)
    return request.content->name;
  return request.input.empty() && request.fix ? request.fix->name
                                              : request.input.filename().string();
}

/// Throws where there is nothing to show, with the compiler's own account of why.
TraceRef loadPasses(const Request &request, JobContext &job,
                    std::function<void(const Trace &)> partial = {}) {
  auto trace = std::make_shared<const Trace>(
      load(request, {job.stop(), [&](const Progress &progress) { job.report(progress); },
                     std::move(partial)}));
  if (hasPasses(*trace))
    return trace;
  const Outcome &outcome = trace->run().outcome;
  if (outcome.message.empty())
    throw UserError(fmt::format("{}: there is no function to show", subjectOf(request)));
  throw UserError(std::string(trim(outcome.message + "\n" + outcome.diagnostics)));
}

template <class Id> Id following(Id id) { return idAt<Id>(indexOf(id) + 1); }

} // namespace

bool Document::fromFile() const { return readsFile(request_); }

void Document::open(Request request) { start(std::move(request), Arrival::Opened); }

void Document::rerun(Request request) { start(std::move(request), Arrival::Rerun); }

void Document::start(Request request, Arrival arrival) {
  messages_.dismissError();
  refused_.reset();
  const auto begun = std::make_shared<bool>(false);
  const auto arrive = [this, request, arrival, begun,
                       stamp = stampOf(request.input)](const TraceRef &trace) {
    if (!std::exchange(*begun, true))
      begin(request, arrival, stamp);
    if (arrival == Arrival::Opened && !dirty())
      stops_ = savedStops_ = trace->walkthrough;
    show(trace);
  };
  const std::string title =
      (arrival == Arrival::Opened ? "Opening " : "Rerunning ") + subjectOf(request);
  job_ = jobs_.start(title, [this, request = std::move(request), arrival, arrive](JobContext &job) {
    const auto deliver = [&](const TraceRef &trace) {
      job.post([arrive, trace] { arrive(trace); });
    };
    // A rerun arrives whole, so that the user's place is there to go back to.
    const auto partial = [&](const Trace &trace) {
      if (arrival == Arrival::Opened && hasPasses(trace))
        deliver(std::make_shared<const Trace>(trace));
    };
    try {
      const TraceRef trace = loadPasses(request, job, partial);
      if (arrival == Arrival::Opened || !job.stop().stop_requested())
        deliver(trace);
    } catch (const UserError &) {
      if (job.stop().stop_requested())
        return;
      job.post([this, request] { refused_ = request; });
      throw;
    }
  });
}

void Document::begin(Request request, Arrival arrival, const std::optional<FileStamp> &stamp) {
  request_ = std::move(request);
  generation_ = following(generation_);
  addedRuns_.clear();
  const bool traceFile = isTraceFile(request_);
  stored_ = traceFile || !readsFile(request_);
  if (arrival == Arrival::Rerun)
    return;
  ++opening_;
  tracePath_ = traceFile ? request_.input : std::filesystem::path();
  traceStamp_ = stamp;
  stops_.clear();
  savedStops_.clear();
}

void Document::show(TraceRef trace) {
  trace_ = std::move(trace);
  revision_ = following(revision_);
}

void Document::adopt(Trace trace, Request request) {
  job_ = {};
  refused_.reset();
  const auto stamp = stampOf(request.input);
  begin(std::move(request), Arrival::Opened, stamp);
  stops_ = savedStops_ = trace.walkthrough;
  show(std::make_shared<const Trace>(std::move(trace)));
}

void Document::close() { adopt({}); }

Request Document::requestFor(RunIndex run) const {
  const RunHeader &header = trace().run(run).header;
  const auto added = addedRuns_.find(run);
  Request request = added == addedRuns_.end() ? request_ : added->second;
  if (added == addedRuns_.end() && (stored_ || !header.input.unedited.empty())) {
    request.content = header.input;
    request.input.clear();
  }
  // Only flags that the user typed may load code or write files.
  request.flagsFromFile =
      request.flagsFromFile || !request.flags || (stored_ && *request.flags != header.flags);
  request.flags = header.flags;
  request.runLine.reset();
  request.fix = header.fix;
  request.withOtherModes = false;
  request.emit.reset();
  return request;
}

void Document::addRun(Request request, std::function<void(RunIndex)> done) {
  if (loading())
    throw UserError("wait until the run that is being recorded ends, or cancel it");
  messages_.dismissError();
  const auto append = [this, request, done = std::move(done)](const TraceRef &added) {
    auto both = std::make_shared<Trace>(trace());
    const auto index = idAt<RunIndex>(both->runs.size());
    both->runs.push_back(added->run());
    addedRuns_.emplace(index, request);
    show(std::move(both));
    if (done)
      done(index);
  };
  job_ =
      jobs_.start("Recording another run", [request = std::move(request), append](JobContext &job) {
        const TraceRef added = loadPasses(request, job);
        job.post([append, added] { append(added); });
      });
}

void Document::setStops(std::vector<Stop> stops) { stops_ = std::move(stops); }

Trace Document::withStops() const { return {trace().runs, stops_}; }

bool Document::changedOnDisk(const std::filesystem::path &path) const {
  std::error_code missing;
  return std::filesystem::equivalent(path, tracePath_, missing) && stampOf(path) != traceStamp_;
}

void Document::save(const std::filesystem::path &path, std::function<void()> done) {
  if (saving())
    throw UserError("the last save has not finished; try again in a moment");
  if (!isTraceFile(request_))
    checkOutputs({path}, filesRead(request_));
  const auto saved = [this, path, stops = stops_, opening = opening_,
                      done = std::move(done)](const std::optional<FileStamp> &stamp) {
    if (opening == opening_) {
      savedStops_ = stops;
      tracePath_ = path;
      traceStamp_ = stamp;
    }
    messages_.inform("Saved " + path.string());
    if (done)
      done();
  };
  saveJob_ = jobs_.start("Saving " + path.filename().string(),
                         [trace = withStops(), path, saved](JobContext &job) {
                           saveTrace(trace, path);
                           job.post([saved, stamp = stampOf(path)] { saved(stamp); });
                         });
}

void Document::mergeFromDisk(std::function<void()> done) {
  const auto merge = [this, opening = opening_, stamp = stampOf(tracePath_),
                      done = std::move(done)](const TraceRef &theirs) {
    if (opening != opening_)
      return;
    auto merged = std::make_shared<const Trace>(mergeTraces(withStops(), savedStops_, *theirs));
    stops_ = merged->walkthrough;
    traceStamp_ = stamp;
    show(std::move(merged));
    done();
  };
  job_ = jobs_.start("Reading " + tracePath_.filename().string(),
                     [path = tracePath_, merge](JobContext &job) {
                       auto theirs = std::make_shared<const Trace>(load({.input = path}));
                       job.post([merge, theirs] { merge(theirs); });
                     });
}

} // namespace mirscope::gui
