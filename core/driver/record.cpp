#include "driver/record.h"

#include "driver/flags.h"
#include "driver/frames.h"
#include "driver/messages.h"
#include "fix_catalog/plan.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/text.h"
#include "trace/format/decoder.h"

#include <fmt/format.h>

#include <csignal>

namespace mirscope {
namespace {

using Clock = std::chrono::steady_clock;

/// Lets something happen at most once in an interval.
class Throttle {
public:
  explicit Throttle(std::chrono::milliseconds interval) : interval_(interval) {}

  bool due() {
    const Clock::time_point now = Clock::now();
    if (now < next_)
      return false;
    next_ = now + interval_;
    return true;
  }

private:
  std::chrono::milliseconds interval_;
  Clock::time_point next_;
};

Job makeJob(const Request &request, const Input &input, const LlcFlags &flags) {
  // A RUN line is known to work, and `--emit` asks for whatever llc makes of the flags.
  const bool likeLlc = flags.fromRunLine || request.emit || request.likeLlc;
  const bool viewOnly =
      input.kind == InputKind::Mir && !namesPasses(flags.flags) && !likeLlc && !request.fix;
  const std::string path = request.input.empty() ? input.name : request.input.string();
  return {.header = {.input = input, .flags = flags.flags, .fix = request.fix},
          .path = path == "-" ? "<stdin>" : path,
          .function = request.function,
          .needed = request.needed,
          .verify = request.verify,
          .printsEverything = request.printsEverything,
          .outputOnly = request.outputOnly,
          .viewOnly = viewOnly,
          .refuseSlips = !likeLlc && !viewOnly};
}

/// Follows one worker, and says how it ended.
class WorkerListener {
public:
  WorkerListener(const RecordSink &sink, const Observer &observer)
      : sink_(sink), observer_(observer) {}

  void readOutput(std::string_view bytes) {
    reader_.read(bytes, [this](FrameKind kind, std::string_view payload) { take(kind, payload); });
    if (observer_.progress && !running_.empty() && progressThrottle_.due())
      observer_.progress({Activity::decode(running_).describe()});
  }

  /// `-print-after-all` prints without end, and the cause of a failure comes last.
  void readDiagnostics(std::string_view bytes) {
    constexpr std::size_t kept = 1 << 18;
    if (diagnostics_.append(bytes).size() > 2 * kept)
      diagnostics_.replace(0, diagnostics_.size() - kept, "[earlier output left out]\n");
  }

  void throwIfRejected(const ProcessExit &exit, const Input &input) const {
    if (rejection_)
      throw UserError(rejection_->empty() ? std::string(trim(diagnostics_)) : *rejection_);
    if (begun_ && !hasRead_ && exit.kind == ProcessExit::Kind::Signalled && exit.code != SIGKILL)
      throw UnreadableInput(
          fmt::format("{}: LLVM {} as it read this.", input.name, exit.describe()));
  }

  bool begun() const { return begun_; }
  const std::string &output() const { return output_; }

  Outcome outcome(const ProcessExit &exit, unsigned timeoutSeconds) const {
    if (finished_ && !error_)
      return {.status = Outcome::Status::Done, .diagnostics = diagnostics_};
    const Activity activity = Activity::decode(error_ ? error_->activity : running_);
    Outcome outcome{Outcome::Status::Failed, "", activity.function, activity.pass, diagnostics_};
    if (error_) {
      outcome.message = fmt::format("LLVM failed in {}: {}", activity.describe(), error_->message);
    } else if (exit.kind == ProcessExit::Kind::Stopped) {
      outcome.status = Outcome::Status::Cancelled;
      outcome.message = fmt::format("Cancelled during {}", activity.describe());
      return outcome;
    } else if (exit.kind == ProcessExit::Kind::TimedOut) {
      outcome.status = Outcome::Status::TimedOut;
      outcome.message = fmt::format("LLVM spent over {} s in {}; --timeout allows more",
                                    timeoutSeconds, activity.describe());
    } else {
      const bool killed = exit.kind == ProcessExit::Kind::Signalled && exit.code == SIGKILL;
      outcome.message = fmt::format("LLVM {} in {}{}", exit.describe(), activity.describe(),
                                    killed ? ", as happens when memory runs out" : "");
    }
    if (activity.verifying)
      outcome.message += "; record --no-verify goes on without it";
    else if (!hint_.empty())
      outcome.message += "; " + hint_;
    return outcome;
  }

private:
  static constexpr std::size_t longRecordBytes = 1 << 26;

  struct Error {
    std::string activity;
    std::string message;
  };

  void take(FrameKind kind, std::string_view payload) {
    switch (kind) {
    case FrameKind::Record:
      begun_ = true;
      sink_(record_.empty() ? payload : record_.append(payload));
      record_.clear();
      break;
    case FrameKind::RecordPart:
      // Growing by steps would hold a record twice, and memory that is never written costs nothing.
      record_.reserve(longRecordBytes);
      record_ += payload;
      break;
    case FrameKind::Running:
      running_ = payload;
      hasRead_ = true;
      break;
    case FrameKind::Output:
      output_ = payload;
      break;
    case FrameKind::Rejected:
      rejection_ = payload;
      break;
    case FrameKind::Unreadable:
      throw UnreadableInput(std::string(payload));
    case FrameKind::Error:
      if (!error_)
        error_ = Error{running_, std::string(trim(payload.substr(0, payload.find('\n'))))};
      break;
    case FrameKind::Hint:
      if (!error_)
        hint_ = payload;
      break;
    case FrameKind::Evaluated:
    case FrameKind::Reference:
      break;
    case FrameKind::Finished:
      finished_ = true;
      break;
    }
  }

  const RecordSink &sink_;
  const Observer &observer_;
  FrameReader reader_;
  Throttle progressThrottle_{std::chrono::milliseconds(50)};
  std::string record_;
  std::string running_;
  std::string hint_;
  std::string output_;
  std::string diagnostics_;
  std::optional<Error> error_;
  std::optional<std::string> rejection_;
  bool begun_ = false;
  bool hasRead_ = false;
  bool finished_ = false;
};

bool isNote(std::string_view record) {
  constexpr std::size_t longestNote = 1 << 14;
  return record.size() < longestNote && contains(record, R"("record":"note")");
}

} // namespace

Run streamRecords(const Request &request, const Input &input, const RecordSink &sink,
                  const Observer &observer) {
  LlcFlags flags = resolveFlags(request, input);
  if (request.fix) {
    FixPlan plan = planFixRun(*request.fix, input, flags.flags, request.fixToTheEnd);
    flags.flags = std::move(plan.flags);
    flags.notes.insert(flags.notes.end(), plan.notes.begin(), plan.notes.end());
  }
  Job job = makeJob(request, input, flags);

  Decoder summary;
  Encoder summaryStart([&](std::string_view record) { summary.read(record); });
  summaryStart.beginTrace();
  summaryStart.beginRun({});
  const RecordSink tee = [&](std::string_view record) {
    if (isNote(record))
      summary.read(record);
    sink(record);
  };

  WorkerListener listener(tee, observer);
  const ProcessExit exit =
      runProcess({.program = workerPath(),
                  .arguments = {std::string(task::record)},
                  .input = pack(job),
                  .onOutput = [&](std::string_view bytes) { listener.readOutput(bytes); },
                  .onError = [&](std::string_view bytes) { listener.readDiagnostics(bytes); },
                  .stop = observer.stop,
                  .silenceLimit = std::chrono::seconds(request.passTimeoutSeconds),
                  .isWorker = true});

  listener.throwIfRejected(exit, input);
  Encoder encoder(tee);
  if (!listener.begun()) {
    encoder.beginTrace();
    encoder.beginRun(job.header);
  }
  for (const std::string &note : flags.notes)
    encoder.addNote(note);
  Run run = summary.trace().run();
  run.outcome = listener.outcome(exit, request.passTimeoutSeconds);
  if (run.outcome.status == Outcome::Status::Done) {
    encoder.addOutput(storedOutput(listener.output()));
    if (request.emit)
      writeFile(*request.emit, listener.output());
  }
  encoder.endRun(run.outcome);
  return run;
}

Trace record(const Request &request, const Input &input, const Observer &observer) {
  Decoder decoder({observer.taker});
  Throttle throttle(std::chrono::milliseconds(250));
  const RecordSink sink = [&](std::string_view record) {
    decoder.read(record);
    const std::vector<Run> &runs = decoder.trace().runs;
    const bool hasPass = !runs.empty() && !runs.front().functions.empty() &&
                         !runs.front().functions.back().passes.empty();
    if (observer.partial && hasPass && throttle.due())
      observer.partial(decoder.trace());
  };
  streamRecords(request, input, sink, observer);
  return decoder.trace();
}

} // namespace mirscope
